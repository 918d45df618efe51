import { Archive, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { showBuilder, showProject, showRun } from '../../store/navigation';
import type { Post } from '../../store/usePosts';
import { useTaskSetup } from '../../store/useTaskSetup';
import { Button } from '../../ui/Button';
import { ConfirmButton } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { type Tab, Tabs } from '../../ui/Tabs';
import { RunOnSelect } from '../away/RunOnSelect';
import { ProjectNotices } from '../project/ProjectNotices';
import { WhatWillRun } from '../project/WhatWillRun';
import { ScheduleButton } from '../schedules/ScheduleButton';
import { offerUndo } from '../templates/trash';
import { Archives } from './Archives';
import { FlowFiles } from './FlowFiles';
import { FlowOverview } from './FlowOverview';
import { inputKey, inputLoops } from './inputs';
import { PostList } from './PostList';
import { type FlowProps, useFlow } from './useFlow';
import { useStart } from './useStart';
import './FlowPage.css';

type FlowTab = 'overview' | 'files' | 'posts' | 'archives';

interface FlowPageProps {
  project: Project;
  name: string;
  runs: RunSummary[];
  posts: Post[];
  onRecheck: () => void;
}

export function FlowPage({ name, ...page }: FlowPageProps): ReactNode {
  const { data, error, refetch } = useFlow(page.project.path, name);
  if (error) {
    return (
      <Failed title="This flow could not be opened" message={error.message} onRetry={refetch}>
        <Button onClick={() => showProject(page.project.path)}>Back to the flows</Button>
      </Failed>
    );
  }
  return data ? <OpenFlow {...page} detail={data} onChange={refetch} /> : <Loading />;
}

function OpenFlow(
  props: Omit<FlowPageProps, 'name'> & Pick<FlowProps, 'detail'> & { onChange: () => void },
): ReactNode {
  const { project, detail, runs, posts, onRecheck, onChange } = props;
  const { name, flow, problem, unfinished } = detail;
  const [wanted, setTab] = useState<FlowTab>(flow ? 'overview' : 'files');
  const setup = useTaskSetup(project.path);
  const terms = <WhatWillRun project={project} flow={flow} setup={setup.data} unfinished={unfinished} />;
  const start = useStart(project, detail, terms, onChange);
  const own = { project: project.path, detail };
  const posted = posts.filter((post) => post.app === name);
  const isGoing = unfinished !== undefined && isActive(unfinished.status);
  const first = flow && inputLoops(flow)[0];
  const [typed] = useDraft(inputKey({ project: project.path, flow: name }, first?.key ?? ''), '');

  const tabs = [
    flow && {
      value: 'overview',
      title: 'Overview',
      content: (
        <FlowOverview
          {...own}
          flow={flow}
          runs={runs.filter((run) => run.isFlow && run.flow === name)}
          onRunLoop={isGoing || start.busy || project.obstacle ? undefined : start.run}
          onChange={onChange}
          terms={terms}
        >
          <ProjectNotices project={project} roles={flow.roles} onRecheck={onRecheck} />
        </FlowOverview>
      ),
    },
    { value: 'files', title: 'Files', content: <FlowFiles {...own} /> },
    posted.length > 0 && {
      value: 'posts',
      title: 'From agents',
      count: posted.length,
      content: (
        <div className="flow-tab column">
          <PostList project={project.path} posts={posted} />
        </div>
      ),
    },
    { value: 'archives', title: 'Archives', content: <Archives project={project.path} flow={name} /> },
  ].filter(Boolean) as Tab<FlowTab>[];

  return (
    <div className="flow-page column">
      <header className="stack">
        <div className="row">
          <h1 className="grow truncate">{name}</h1>
          <Tidying {...own} isGoing={isGoing} onArchived={() => setTab('archives')} />
          <Button
            icon={Pencil}
            aria-label={`Edit ${name}`}
            onClick={() => showBuilder({ project: project.path, kind: 'flow', name })}
          >
            Edit
          </Button>
          <RunOnSelect project={project.path} />
          <ScheduleButton
            project={project}
            request={{ kind: 'flow', flow: name, task: typed, commands: detail.commands }}
            disabled={!flow || project.obstacle !== undefined}
          />
          {unfinished && (isGoing || unfinished.needsYou > 0) ? (
            <Button variant="primary" onClick={() => showRun(project.path, unfinished.id)}>
              {unfinished.needsYou > 0 ? 'Answer in the run' : 'Watch the run'}
            </Button>
          ) : (
            <Button
              variant="primary"
              icon={Play}
              busy={start.busy}
              disabled={!flow || project.obstacle !== undefined}
              onClick={() => start.run()}
            >
              {unfinished ? 'Continue' : 'Run all'}
            </Button>
          )}
        </div>
        {flow?.description && <p className="soft prose">{flow.description}</p>}
        {problem && <Notice tone="bad">{`This flow cannot run until it is mended.\n${problem}`}</Notice>}
        {start.feedback}
      </header>
      <Tabs
        label="Parts of the flow"
        tabs={tabs}
        value={tabs.some((tab) => tab.value === wanted) ? wanted : 'files'}
        onChange={setTab}
      />
    </div>
  );
}

function Tidying({
  project,
  detail,
  isGoing,
  onArchived,
}: FlowProps & { isGoing: boolean; onArchived: () => void }): ReactNode {
  const ref = { project, flow: detail.name };
  const remove = async (): Promise<void> => {
    offerUndo(project, await api.flows.delete(ref));
    showProject(project);
  };
  return (
    <>
      <Button variant="ghost" icon={Trash2} disabled={isGoing} act={remove}>
        Delete
      </Button>
      <ConfirmButton
        label="Archive"
        variant="ghost"
        icon={Archive}
        disabled={isGoing || !detail.flow}
        title="Archive and start afresh?"
        action="Archive"
        onConfirm={() => api.flows.archive(ref).then(onArchived)}
      >
        A copy of the whole flow goes to its archives. Its inputs, trackers and data files are then emptied; its prompts
        and settings stay.{detail.unfinished && ' Its unfinished run cannot be continued afterwards.'}
      </ConfirmButton>
    </>
  );
}
