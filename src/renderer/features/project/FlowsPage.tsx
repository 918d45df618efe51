import { LayoutTemplate, ListChecks, Network, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FlowEntry } from '../../../core/api/flows';
import type { Project } from '../../../core/api/models';
import type { RunSummary } from '../../../core/run/summary';
import { type How, useHow } from '../../store/composer';
import { showProject } from '../../store/navigation';
import type { Queried } from '../../store/queries';
import { QuietButton } from '../../ui/Button';
import { Choice, type Option } from '../../ui/Choice';
import { Page, Section } from '../../ui/Page';
import { FlowList } from '../flows/FlowList';
import { ReadyPlans } from '../proposals/plans';
import { oneForEachGroup, RunOrGroupRow } from '../runs/GroupRow';
import { TaskFileSetup } from '../tasks/TaskFileSetup';
import { TemplateGallery } from '../templates/TemplateGallery';
import { RecentlyDeleted } from '../templates/trash';
import { WorkflowComposer } from '../workflow/WorkflowComposer';
import { Composer } from './Composer';
import { NoChecksNotice, ProjectNotices } from './ProjectNotices';

const LATEST_RUNS = 3;
const WAYS: Option<How>[] = [
  {
    value: 'verify',
    icon: Repeat,
    title: 'Keep trying until checks pass',
    description: 'One task, in your own words.',
  },
  {
    value: 'workflow',
    icon: ListChecks,
    title: 'Plan, build and review',
    description: 'A larger change, from a plan that you approve.',
  },
  {
    value: 'task-file',
    icon: Network,
    title: 'A task file',
    description: 'Many tasks, with agents working in parallel.',
  },
  {
    value: 'template',
    icon: LayoutTemplate,
    title: 'A template',
    description: 'Design, research, debug or review, in stages.',
  },
];

interface FlowsPageProps {
  project: Project;
  flows: Queried<FlowEntry[]>;
  runs: RunSummary[];
  onRecheck: () => void;
}

export function FlowsPage({ project, flows, runs, onRecheck }: FlowsPageProps): ReactNode {
  const [how, setHow] = useHow(project.path);
  const all = <QuietButton onClick={() => showProject(project.path, 'runs')}>See all</QuietButton>;
  return (
    <Page title="What should be done?" layout={how === 'verify' || how === 'workflow' ? undefined : 'wide'}>
      <Choice label="How it should be done" options={WAYS} value={how} onChange={setHow} />
      <ReadyPlans runs={runs} />
      <ProjectNotices project={project} onRecheck={onRecheck} />
      {(how === 'verify' || how === 'workflow') && <NoChecksNotice project={project} onRecheck={onRecheck} />}
      {how === 'verify' && <Composer project={project} />}
      {how === 'workflow' && <WorkflowComposer project={project} />}
      {how === 'task-file' && <TaskFileSetup project={project} />}
      {how !== 'task-file' && <FlowList project={project.path} flows={flows} />}
      {how === 'template' && <TemplateGallery project={project.path} />}
      {how === 'verify' && runs.length > 0 && (
        <Section title="Latest runs" extra={all}>
          <div className="card rows">
            {oneForEachGroup(runs)
              .slice(0, LATEST_RUNS)
              .map((run) => (
                <RunOrGroupRow key={run.id} run={run} among={runs} />
              ))}
          </div>
        </Section>
      )}
      {how !== 'task-file' && <RecentlyDeleted project={project.path} kind="flow" />}
    </Page>
  );
}
