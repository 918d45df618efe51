import { type ReactNode, useEffect } from 'react';
import type { Project } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import { useLiveQuery, watchFlows } from '../../store/flowChanges';
import { type ProjectTab, showHome } from '../../store/navigation';
import { overwrite, queries, refresh, useSteadyQuery } from '../../store/queries';
import { useBoard } from '../../store/useBoard';
import { usePosts } from '../../store/usePosts';
import { Button } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { FlowPage } from '../flows/FlowPage';
import { PostsPage } from '../flows/PostsPage';
import { NeedsYouPage, RunsPage } from '../runs/RunsPage';
import { SchedulesPage } from '../schedules/SchedulesPage';
import { SettingsPage } from '../settings/SettingsPage';
import { TemplatesPage } from '../templates/TemplatesPage';
import { ProjectSaved } from './context';
import { FlowsPage } from './FlowsPage';
import { Sidebar } from './Sidebar';
import './ProjectScreen.css';

const WHILE_RUNNING_MS = 1500;

export function ProjectScreen({ path, tab, flow }: { path: string; tab: ProjectTab; flow?: string }): ReactNode {
  const input = { project: path };
  const project = useSteadyQuery(queries.projects.open.queryOptions({ input, refetchOnWindowFocus: true }));
  const onSaved = (saved: Project): void => overwrite(queries.projects.open.queryKey({ input }), saved);
  const list = useLiveQuery(
    queries.runs.list.queryOptions({
      input,
      refetchOnWindowFocus: true,
      refetchInterval: ({ state }) => state.data?.runs.some((run) => isActive(run.status)) && WHILE_RUNNING_MS,
    }),
  );
  const runs = list.data?.runs ?? [];
  // A command may begin a run at any moment, and a pull request changes while its run is halted.
  const board = useBoard().data;
  const going = board?.runs.map(({ id, status }) => id + status).join();
  useEffect(() => {
    if (going) refresh(queries.runs.list.key());
  }, [going]);
  const watched = board?.pulls.flatMap((pull) => (pull.project === path ? pull.branch + pull.standing : [])).join();
  useEffect(() => (watched ? () => refresh(queries.runs.list.key()) : undefined), [watched]);
  const flows = useLiveQuery(queries.flows.list.queryOptions({ input, refetchOnWindowFocus: true }));
  const posts = usePosts(path);
  useEffect(() => watchFlows(path), [path]);

  const page = (): ReactNode => {
    if (project.error) {
      return (
        <Failed title="This folder could not be opened" message={project.error.message} onRetry={project.refetch}>
          <Button onClick={showHome}>Home</Button>
        </Failed>
      );
    }
    if (!project.data) return <Loading />;
    if (flow)
      return <FlowPage project={project.data} name={flow} runs={runs} posts={posts} onRecheck={project.refetch} />;
    switch (tab) {
      case 'flows':
        return <FlowsPage project={project.data} flows={flows} runs={runs} onRecheck={project.refetch} />;
      case 'runs':
        return <RunsPage project={path} list={list} />;
      case 'schedules':
        return <SchedulesPage project={project.data} />;
      case 'needs-you':
        return <NeedsYouPage list={list} />;
      case 'posts':
        return <PostsPage project={path} posts={posts} />;
      case 'templates':
        return <TemplatesPage project={path} />;
      case 'settings':
        return <SettingsPage project={project.data} flows={flows.data ?? []} onChange={onSaved} />;
    }
  };

  return (
    <div className="project">
      <Sidebar
        path={path}
        project={project.data}
        tab={tab}
        flow={flow}
        flows={flows.data ?? []}
        runs={runs}
        posts={posts.length}
      />
      <main key={`${tab}/${flow}`} className="project-main card">
        <ProjectSaved value={onSaved}>{page()}</ProjectSaved>
      </main>
    </div>
  );
}
