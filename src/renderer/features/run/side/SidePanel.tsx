import { type ReactNode, useState } from 'react';
import type { Activity } from '../../../../core/run/activity';
import { pullsWithWork } from '../../../../core/run/pulls/pull';
import { isActive, type RunState } from '../../../../core/run/state';
import { taskCount } from '../../../../core/run/summary';
import { usePosts } from '../../../store/usePosts';
import { type Tab, Tabs } from '../../../ui/Tabs';
import { ChangesTab } from '../../changes/ChangesTab';
import { PostList } from '../../flows/PostList';
import { BaselineBar } from '../../proof/BaselineBar';
import { PullRequests } from '../../pulls/PullRequests';
import { StuckPulls } from '../../pulls/StuckPulls';
import { useRunContext } from '../context';
import { ActivityFeed } from './ActivityFeed';
import { Checkpoints } from './Checkpoints';
import { ChecksTab } from './ChecksTab';
import { Documents, documentsOf } from './Documents';
import { LimitWait } from './LimitWait';
import { NeedsYou } from './NeedsYou';
import { Summary } from './Summary';
import { TasksTab } from './TasksTab';
import './SidePanel.css';

type SideTab = 'summary' | 'pulls' | 'activity' | 'tasks' | 'checks' | 'changes' | 'documents' | 'posts';

function hasSummary({ status }: RunState): boolean {
  return !isActive(status) && status !== 'waiting';
}

interface SidePanelProps {
  activity: Activity[];
  /** A new object each time that the person opens a task, even the same one. */
  opening: { task?: string };
}

/**
 * A run opens on its activity and ends on its summary. In between, the person's choice stands. One that goes on for
 * its pull requests alone keeps their cards in view.
 */
function useSideTab(state: RunState, opening: SidePanelProps['opening']): [SideTab, (tab: SideTab) => void] {
  const isOver = hasSummary(state);
  const first = isOver ? 'summary' : state.isTending && pullsWithWork(state).length > 0 ? 'pulls' : 'activity';
  const [choice, setChoice] = useState({ isOver, opening, tab: first as SideTab });
  const choose = (tab: SideTab): void => setChoice({ isOver, opening, tab });
  if (choice.isOver !== isOver) choose(first);
  else if (choice.opening !== opening) choose(opening.task === undefined ? choice.tab : 'tasks');
  return [choice.tab, choose];
}

/** It keeps its own tab, so that a click there does not draw the graph and every pane again. */
export function SidePanel({ activity, opening }: SidePanelProps): ReactNode {
  const { state, ref, replay, isReadOnly } = useRunContext();
  const [tab, onTab] = useSideTab(state, opening);
  const posts = usePosts(ref.project).filter(
    (post) => post.app === state.spec.flow.name && (!replay || Date.parse(post.timestamp) <= replay.at),
  );
  const count = taskCount(state).total;
  const tabs: Tab<SideTab>[] = [
    { value: 'activity', title: 'Activity', content: <ActivityFeed activity={activity} /> },
    {
      value: 'tasks',
      title: count === 1 ? 'Task' : 'Tasks',
      count: count > 1 ? count : undefined,
      content: <TasksTab />,
    },
    { value: 'checks', title: 'Checks', content: <ChecksTab /> },
    { value: 'changes', title: 'Changes', content: <ChangesTab /> },
  ];
  const documents = (
    <div className="side-page">
      <Documents />
    </div>
  );
  if (hasSummary(state)) tabs.unshift({ value: 'summary', title: 'Summary', content: <Summary /> });
  else if (documentsOf(state).length > 0) tabs.push({ value: 'documents', title: 'Documents', content: documents });
  const pulls = pullsWithWork(state).length;
  if (!hasSummary(state) && (pulls > 0 || tab === 'pulls')) {
    const content = (
      <div className="side-page">
        <PullRequests />
      </div>
    );
    tabs.push({ value: 'pulls', title: 'Pull requests', count: pulls, content });
  }
  const withPulls = hasSummary(state) ? 'summary' : 'pulls';
  if (posts.length > 0 || tab === 'posts') {
    const content = (
      <div className="side-page">
        <PostList project={ref.project} posts={posts} isReadOnly={isReadOnly} />
      </div>
    );
    tabs.push({ value: 'posts', title: 'Posts', count: posts.length, content });
  }
  return (
    <div className="side column">
      <NeedsYou cards="terminals" />
      {tab !== withPulls && <StuckPulls onShow={() => onTab(withPulls)} />}
      <Checkpoints />
      <LimitWait />
      <BaselineBar />
      <div className="side-tabs card">
        <Tabs label="Details of the run" tabs={tabs} value={tab} onChange={onTab} />
      </div>
    </div>
  );
}
