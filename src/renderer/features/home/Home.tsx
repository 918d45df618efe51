import { FolderDown, FolderOpen, FolderPlus, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { pickProject, trySample } from '../../store/projects';
import { queries, useSteadyQuery } from '../../store/queries';
import { Button } from '../../ui/Button';
import { Logo } from '../../ui/Logo';
import { Badge } from '../../ui/Status';
import { OpenedReplays } from '../sharing/OpenedReplays';
import { ThemeSwitch } from '../theme/ThemeSwitch';
import { showClone } from './cloning';
import { InterruptedRuns } from './InterruptedRuns';
import { showNewProject } from './NewProjectDialog';
import { ReadinessCard } from './ReadinessCard';
import { RecentProjects } from './RecentProjects';
import { RunBoard } from './RunBoard';
import './Home.css';

export function Home(): ReactNode {
  const overview = useSteadyQuery(queries.app.overview.queryOptions({ refetchOnWindowFocus: true }));
  return (
    <main className="home">
      <div className="home-content column">
        <header className="home-title row">
          <Logo size={46} />
          <div>
            <h1>Ralph Studio</h1>
            <p className="soft">Coding agents that keep going until your checks pass.</p>
          </div>
          <span className="grow" />
          <ThemeSwitch />
        </header>

        <InterruptedRuns runs={overview.data?.interrupted ?? []} onChange={overview.refetch} />

        <RunBoard />

        <OpenedReplays />

        <div className="home-columns">
          <section className="home-start card column" aria-label="Your own project">
            <h2>Work on your project</h2>
            <p className="soft">
              Begin one from a name, or choose a folder or drop it on this window. Nothing in it runs until you say so.
            </p>
            <div className="wrap">
              <Button variant="primary" size="large" icon={FolderPlus} onClick={showNewProject}>
                New project
              </Button>
              <Button size="large" icon={FolderOpen} act={pickProject}>
                Open a folder
              </Button>
              <Button size="large" icon={FolderDown} onClick={showClone}>
                Clone a repository
              </Button>
            </div>
          </section>
          <section className="home-start card column" aria-label="The sample">
            <h2 className="row">
              See how it works <Badge>Scripted agent</Badge>
            </h2>
            <p className="soft">
              A scripted agent gets a small fix wrong, is caught by real tests, and mends it. No account or network
              needed.
            </p>
            <Button size="large" icon={Play} act={trySample}>
              Try the sample
            </Button>
          </section>
          <RecentProjects overview={overview} />
          {/* It starts every agent's program, which would hold up the rest of the screen. */}
          {(overview.data || overview.error) && <ReadinessCard />}
        </div>
      </div>
    </main>
  );
}
