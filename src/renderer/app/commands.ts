import {
  CalendarClock,
  Film,
  Folder,
  FolderDown,
  FolderOpen,
  FolderPlus,
  FolderSearch,
  History,
  House,
  LayoutTemplate,
  type LucideIcon,
  Pause,
  Pencil,
  Play,
  Plus,
  Server,
  Settings,
  Sparkles,
  Square,
  Stethoscope,
  Workflow,
} from 'lucide-react';
import type { MenuCommand } from '../../core/api/desktop';
import { THEME_TITLES, THEMES } from '../../core/api/theme';
import { isActive } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { statusWords } from '../../core/run/words';
import { showAddComputer } from '../features/computers/adding';
import { takenBackWord } from '../features/runs/runStatus';
import { THEME_ICONS } from '../features/theme/ThemeSwitch';
import { api, desktop } from '../store/api';
import { currentProject, type Place, showBuilder, showProject, showRun } from '../store/navigation';
import { openProject } from '../store/projects';
import { respondTo } from './signals';

const LISTED_RUNS = 20;

export interface PaletteCommand {
  title: string;
  icon: LucideIcon;
  hint?: string;
  act: () => unknown;
}

export type CommandGroups = Record<string, PaletteCommand[]>;

function fromMenu(command: MenuCommand, title: string, icon: LucideIcon): PaletteCommand {
  return { title, icon, act: () => respondTo(command) };
}

/** Everything that can be done from this place. A list that cannot be read is left out. */
export async function commandsAt(place: Place): Promise<CommandGroups> {
  const project = currentProject();
  const [overview, list] = await Promise.all([
    api.app.overview().catch(() => undefined),
    project === undefined ? undefined : api.runs.list({ project }).catch(() => undefined),
  ]);
  const runs = list?.runs ?? [];
  const shown = runs.find(({ id }) => place.screen === 'run' && id === place.run);
  return {
    'This run': shown ? runCommands(shown) : [],
    'This flow': place.screen === 'project' && place.flow ? [editCommand(place.project, place.flow)] : [],
    'This project': project === undefined ? [] : projectCommands(project),
    Anywhere: [
      fromMenu('new-project', 'New project…', FolderPlus),
      fromMenu('open-folder', 'Open a folder…', FolderOpen),
      fromMenu('clone', 'Clone a repository…', FolderDown),
      fromMenu('open-replay', 'Open a replay…', Film),
      { title: 'Add a computer…', icon: Server, act: () => showAddComputer() },
      fromMenu('sample', 'Try the sample', Sparkles),
      fromMenu('home', 'Home', House),
      fromMenu('diagnostics', 'Copy diagnostics', Stethoscope),
    ],
    Appearance: THEMES.map((theme) => ({
      title: `${THEME_TITLES[theme]} theme`,
      icon: THEME_ICONS[theme],
      act: () => desktop.chooseTheme(theme),
    })),
    'Recent runs': runs.slice(0, LISTED_RUNS).map((run) => ({
      title: run.title,
      icon: History,
      hint: takenBackWord(run) ?? statusWords(run),
      act: () => showRun(run.project, run.id),
    })),
    'Recent projects': (overview?.recent ?? [])
      .filter(({ path }) => path !== project)
      .map(({ name, path }) => ({ title: name, icon: Folder, hint: path, act: () => openProject(path) })),
  };
}

function projectCommands(project: string): PaletteCommand[] {
  return [
    fromMenu('new-run', 'New run', Plus),
    fromMenu('runs', 'Runs', History),
    { title: 'Schedules', icon: CalendarClock, act: () => showProject(project, 'schedules') },
    fromMenu('templates', 'Templates', LayoutTemplate),
    { title: 'Create Template', icon: Workflow, act: () => showBuilder({ project, kind: 'template' }) },
    fromMenu('settings', 'Settings', Settings),
    { title: 'Show the folder', icon: FolderSearch, act: () => desktop.showFolder(project) },
  ];
}

function editCommand(project: string, name: string): PaletteCommand {
  return { title: `Edit ${name}`, icon: Pencil, act: () => showBuilder({ project, kind: 'flow', name }) };
}

function runCommands({ project, id: run, status, resumable }: RunSummary): PaletteCommand[] {
  return [
    status === 'running' && { title: 'Pause', icon: Pause, act: () => api.runs.pause({ project, run }) },
    isActive(status) && { title: 'Stop', icon: Square, act: () => api.runs.stop({ project, run }) },
    resumable && { title: 'Resume', icon: Play, act: () => api.runs.resume({ project, run }) },
  ].filter((command) => command !== false);
}
