import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileText } from '../../../core/api/flows';
import type { Project } from '../../../core/api/models';
import type { Workflow } from '../../../core/api/workflow';
import { LIMITS } from '../../../core/limits';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { watchRun } from '../../store/navigation';
import { overwrite, queries, useSteadyQuery } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { useRunOn } from '../../store/useRunOn';
import { useTaskSetup } from '../../store/useTaskSetup';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { RunOnSelect } from '../away/RunOnSelect';
import { FileActions } from '../files/FileActions';
import { WhatWillRun } from '../project/WhatWillRun';
import { RunRow } from '../runs/RunRow';
import { ScheduleButton } from '../schedules/ScheduleButton';
import { ScreenshotTray } from '../screenshots/ScreenshotTray';
import { useScreenshots } from '../screenshots/useScreenshots';

const FOLLOW_MS = 1000;

/** The project's PROMPT.md, to be planned, built, reviewed and committed. */
export function WorkflowComposer({ project }: { project: Project }): ReactNode {
  const workflow = queries.workflow.read.queryOptions({ input: { project: project.path }, refetchInterval: FOLLOW_MS });
  const { data, error, refetch } = useSteadyQuery(workflow);
  if (error) return <Failed title="This cannot be run as it is" message={error.message} onRetry={refetch} />;
  return data ? (
    <Editor project={project} workflow={data} onRead={(prompt) => overwrite(workflow.queryKey, { ...data, prompt })} />
  ) : (
    <Loading />
  );
}

interface EditorProps {
  project: Project;
  workflow: Workflow;
  onRead: (prompt: FileText) => void;
}

function Editor({ project, workflow: { prompt, config, flow, unfinished }, onRead }: EditorProps): ReactNode {
  const { path } = project;
  const [edit, setEdit] = useDraft<Omit<FileText, 'path'> | undefined>(`prompt-file:${path}`, undefined);
  const [approvePlan, setApprovePlan] = useDraft(`approve-plan:${path}`, true);
  const setup = useTaskSetup(path);
  const { host } = useRunOn(path);
  const content = edit?.content ?? prompt.content;
  const asked = useScreenshots(path, content, (text) =>
    setEdit({ content: text, version: edit?.version ?? prompt.version }),
  );

  const act = useFormAction(async (andRun: boolean, version: string | undefined = edit?.version) => {
    const outcome = version === undefined ? undefined : await api.workflow.save({ project: path, content, version });
    if (outcome) onRead(outcome.saved ? outcome.file : outcome.onDisk);
    if (outcome?.saved === false) return;
    setEdit(undefined);
    if (andRun) watchRun(path, await api.workflow.run({ project: path, approvePlan, host }));
  });
  const isOutdated = edit !== undefined && edit.version !== prompt.version && !act.busy;
  const canRun = asked.words.trim() !== '' && !asked.isAdding && !isOutdated && !project.obstacle;
  const takeTheirs = (): void => {
    setEdit(undefined);
    toast('Your edit was discarded.', 'info', { label: 'Undo', act: () => setEdit(edit) });
  };
  const choices = (
    <>
      <Button size="small" onClick={takeTheirs}>
        Take the new text
      </Button>
      <Button size="small" onClick={() => act.run(false, prompt.version)}>
        Overwrite with mine
      </Button>
    </>
  );

  return (
    <>
      {unfinished && (
        <div className="card rows">
          <RunRow run={unfinished} />
        </div>
      )}
      <div className="composer card" {...asked.target}>
        <textarea
          aria-label="PROMPT.md"
          placeholder="Describe what should be built, and how you will know that it is right. This is saved in your project as PROMPT.md."
          maxLength={LIMITS.promptBytes}
          readOnly={act.busy}
          value={asked.words}
          onChange={({ target }) => asked.setWords(target.value)}
        />
        <ScreenshotTray of={asked} />
        {isOutdated && (
          <Notice tone="attention" action={choices}>
            PROMPT.md changed while you were editing.
          </Notice>
        )}
        {act.refusal && <Notice tone="bad">{act.refusal}</Notice>}
        <WhatWillRun project={project} setup={setup.data} flow={flow} checks={project.checks}>
          <dt>Limits</dt>
          <dd>
            {countWords(config.continuations + 1, 'try', 'tries')} to build,{' '}
            {config.reviews ? countWords(config.reviews, 'review') : 'no review'}
            {config.files.length > 0 && <span className="faint">from {config.files.join(' and ')}</span>}
            {config.files.map((file) => (
              <FileActions key={file} path={file} />
            ))}
          </dd>
        </WhatWillRun>
        <div className="composer-footer wrap">
          <Checkbox label="Show me the plan first" checked={approvePlan} onChange={setApprovePlan} />
          <span className="grow" />
          <Button disabled={!edit || isOutdated || act.busy} onClick={() => act.run(false)}>
            Save PROMPT.md
          </Button>
          <RunOnSelect project={path} />
          <ScheduleButton
            project={project}
            request={{ kind: 'workflow', approvePlan }}
            disabled={!canRun}
            onOpen={() => edit && act.run(false)}
          />
          <Button
            variant="primary"
            size="large"
            icon={Play}
            disabled={!canRun}
            busy={act.busy}
            onClick={() => act.run(true)}
          >
            Run
          </Button>
        </div>
      </div>
    </>
  );
}
