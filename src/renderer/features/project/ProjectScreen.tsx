import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { isActive } from '../../../core/run/state';
import { api } from '../../store/api';
import { useLiveLoad, watchFlows } from '../../store/flowChanges';
import { type ProjectTab, showHome } from '../../store/navigation';
import { useLoad } from '../../store/useLoad';
import { usePosts } from '../../store/usePosts';
import { Button } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { FlowPage } from '../flows/FlowPage';
import { PostsPage } from '../flows/PostsPage';
import { NeedsYouPage, RunsPage } from '../runs/RunsPage';
import { SettingsPage } from '../settings/SettingsPage';
import { TemplatesPage } from '../templates/TemplatesPage';
import { ProjectSaved } from './context';
import { FlowsPage } from './FlowsPage';
import { Sidebar } from './Sidebar';
import './ProjectScreen.css';

const WHILE_RUNNING_MS = 1500;

export function ProjectScreen({ path, tab, flow }: { path: string; tab: ProjectTab; flow?: string }): ReactNode {
  const project = useLoad(
    useCallback(() => api.projects.open({ project: path }), [path]),
    { onFocus: true },
  );
  const [isBusy, setBusy] = useState(false);
  const loadRuns = useCallback(async () => {
    const list = await api.runs.list({ project: path });
    setBusy(list.runs.some((run) => isActive(run.status)));
    return list;
  }, [path]);
  const list = useLiveLoad(loadRuns, undefined, { onFocus: true, everyMs: isBusy ? WHILE_RUNNING_MS : undefined });
  const runs = list.data?.runs ?? [];
  const flows = useLiveLoad(
    useCallback(() => api.flows.list({ project: path }), [path]),
    undefined,
    { onFocus: true },
  );
  const posts = usePosts(path);
  useEffect(() => watchFlows(path), [path]);

  const page = (): ReactNode => {
    if (project.error) {
      return (
        <Failed title="This folder could not be opened" message={project.error} onRetry={project.reload}>
          <Button onClick={showHome}>Home</Button>
        </Failed>
      );
    }
    if (!project.data) return <Loading />;
    if (flow)
      return <FlowPage project={project.data} name={flow} runs={runs} posts={posts} onRecheck={project.reload} />;
    switch (tab) {
      case 'flows':
        return <FlowsPage project={project.data} flows={flows} runs={runs} onRecheck={project.reload} />;
      case 'runs':
        return <RunsPage project={path} list={list} />;
      case 'needs-you':
        return <NeedsYouPage list={list} />;
      case 'posts':
        return <PostsPage project={path} posts={posts} />;
      case 'templates':
        return <TemplatesPage project={path} />;
      case 'settings':
        return <SettingsPage project={project.data} flows={flows.data ?? []} onChange={project.set} />;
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
        <ProjectSaved value={project.set}>{page()}</ProjectSaved>
      </main>
    </div>
  );
}
