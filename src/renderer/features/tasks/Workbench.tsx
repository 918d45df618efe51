import { ArrowLeftRight, CircleDot, FileText, RefreshCw, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Project, TaskPreview } from '../../../core/api/models';
import { issueQueryOf, queryWords } from '../../../core/formats/tasks/issues/query';
import { countWords } from '../../../core/run/words';
import { desktop } from '../../store/api';
import { attempt } from '../../store/useAction';
import { Button, QuietButton } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { FileActions } from '../files/FileActions';
import { PlanRequest } from './PlanRequest';
import { PlanView } from './PlanView';
import { ReadingOptions } from './ReadingOptions';
import { ResetButton } from './ResetButton';
import { RunBar } from './RunBar';
import { TrackerSignIn } from './TrackerSignIn';
import { useTaskPlan } from './useTaskPlan';

interface WorkbenchProps {
  project: Project;
  file: string;
  onClose: () => void;
}

export function Workbench({ project, file, onClose }: WorkbenchProps): ReactNode {
  const open = useTaskPlan(project.path, file);
  const { error, data, refetch } = open.plan;
  // A plan that the file no longer gives must not be run or edited.
  const plan = error ? undefined : data;
  const query = issueQueryOf(file);

  return (
    <section className="workbench card column" aria-label="Task file">
      <header className="row">
        {query ? <CircleDot className="faint" /> : <FileText className="faint" />}
        <h2 className="truncate" title={file}>
          {query ? queryWords(query) : (plan?.request && plan.objective) || file}
        </h2>
        {!query && <FileActions path={file} />}
        <span className="faint grow truncate">{plan && factsOf(plan)}</span>
        {plan?.request && <PlanRequest project={project.path} request={plan.request} />}
        {plan?.canUndo && (
          <QuietButton icon={Undo2} act={open.undo}>
            Undo edit
          </QuietButton>
        )}
        {query && (
          <QuietButton icon={RefreshCw} act={() => refetch()}>
            Refresh
          </QuietButton>
        )}
        {plan && <ResetButton plan={plan} open={open} />}
        <QuietButton icon={ArrowLeftRight} onClick={onClose}>
          {query ? 'Other tasks' : 'Another file'}
        </QuietButton>
      </header>
      <ReadingOptions plan={plan} open={open} />
      {error && query && (
        <>
          <Failed title="The issues could not be read" message={error.message} onRetry={refetch} />
          <div className="tracker-sign-in">
            <TrackerSignIn project={project.path} kind={query.kind} onChange={refetch} />
          </div>
        </>
      )}
      {error && !query && (
        <Failed title="This file could not be read" message={error.message} onRetry={refetch}>
          <Button onClick={() => attempt(() => desktop.showFolder(project.path))}>Show the folder</Button>
        </Failed>
      )}
      {!error && !plan && <Loading>Reading {query ? 'the issues' : file}…</Loading>}
      {plan && <PlanView plan={plan} open={open} />}
      {plan && <RunBar project={project} plan={plan} open={open} />}
    </section>
  );
}

function factsOf({ tasks, batches, objective, request }: TaskPreview): string {
  const done = tasks.filter((task) => task.status === 'done').length;
  const facts = [
    countWords(tasks.length, 'task'),
    done > 0 && `${done} done`,
    batches.length > 0 && `${batches.length} ${batches.length === 1 ? 'batch' : 'batches'}`,
    !request && objective,
  ];
  return facts.filter(Boolean).join(' · ');
}
