import {
  Bell,
  CalendarClock,
  CircleAlert,
  FolderSearch,
  GitBranch,
  Hand,
  History,
  House,
  LayoutTemplate,
  type LucideIcon,
  PencilRuler,
  Search,
  Settings,
  Workflow,
} from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { FlowEntry } from '../../../core/api/flows';
import type { Project } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { desktop } from '../../store/api';
import { type ProjectTab, showBuilder, showFlow, showHome, showProject, showRunOrGroup } from '../../store/navigation';
import { setPaletteOpen } from '../../store/palette';
import { attempt } from '../../store/useAction';
import { Logo } from '../../ui/Logo';
import { Badge, StatusIcon } from '../../ui/Status';
import { folderName } from '../../ui/words';

const TABS: [ProjectTab, string, LucideIcon][] = [
  ['flows', 'Flows', Workflow],
  ['runs', 'Runs', History],
  ['schedules', 'Schedules', CalendarClock],
  ['needs-you', 'Needs you', Hand],
  ['posts', 'From agents', Bell],
  ['templates', 'Templates', LayoutTemplate],
  ['settings', 'Settings', Settings],
];

interface SidebarProps {
  path: string;
  project?: Project;
  tab: ProjectTab;
  /** The flow that is open. */
  flow?: string;
  flows: FlowEntry[];
  runs: RunSummary[];
  /** How many decisions and notifications wait to be read. */
  posts: number;
}

export function Sidebar({ path, project, tab, flow, flows, runs, posts }: SidebarProps): ReactNode {
  const needsYou = runs.reduce((sum, run) => sum + run.needsYou, 0);
  const going = runs.filter((run) => isActive(run.status));
  return (
    <nav className="sidebar column" aria-label="Project">
      <div className="sidebar-title row">
        <Logo size={30} />
        <div className="grow">
          <strong className="truncate" title={path}>
            {project?.name ?? folderName(path)}
          </strong>
          {project?.branch && (
            <span className="faint row">
              <GitBranch />
              <span className="truncate">{project.branch}</span>
            </span>
          )}
        </div>
      </div>

      {TABS.filter(([value]) => value !== 'posts' || posts > 0 || tab === value).map(([value, title, Icon]) => (
        <Fragment key={value}>
          <button
            type="button"
            aria-current={value === tab && !flow && 'page'}
            onClick={() => showProject(path, value)}
          >
            <Icon />
            <span className="grow">{title}</span>
            {value === 'needs-you' && needsYou > 0 && <Badge tone="attention">{needsYou}</Badge>}
            {value === 'posts' && posts > 0 && <Badge tone="info">{posts}</Badge>}
          </button>
          {value === 'flows' &&
            flows.map(({ name, problem }) => (
              <button
                key={name}
                type="button"
                className="sidebar-flow"
                aria-current={name === flow && 'page'}
                onClick={() => showFlow(path, name)}
              >
                <span className="grow truncate">{name}</span>
                {problem && <CircleAlert role="img" aria-label="Broken" />}
              </button>
            ))}
          {value === 'templates' && (
            <button type="button" onClick={() => showBuilder({ project: path, kind: 'template' })}>
              <PencilRuler />
              Builder
            </button>
          )}
        </Fragment>
      ))}

      {going.length > 0 && <p className="caption">Running now</p>}
      {going.map((run) => (
        <button key={run.id} type="button" onClick={() => showRunOrGroup(run)}>
          <StatusIcon status="running" />
          <span className="truncate">{run.title}</span>
        </button>
      ))}

      <span className="grow" />
      <button type="button" onClick={() => setPaletteOpen(true)}>
        <Search />
        <span className="grow">Search</span>
        <kbd>{desktop.platform === 'darwin' ? '⌘K' : 'Ctrl K'}</kbd>
      </button>
      <button type="button" onClick={() => attempt(() => desktop.showFolder(path))}>
        <FolderSearch />
        Show the folder
      </button>
      <button type="button" onClick={showHome}>
        <House />
        Home
      </button>
    </nav>
  );
}
