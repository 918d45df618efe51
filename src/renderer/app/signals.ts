import type { DesktopSignal } from '../../core/api/desktop';
import { isReplayFile } from '../../core/formats/shared-files';
import { showClone } from '../features/home/cloning';
import { showNewProject } from '../features/home/NewProjectDialog';
import { openReplay, pickReplay } from '../features/sharing/open';
import { noticeTheme } from '../features/theme/ThemeSwitch';
import { api, desktop } from '../store/api';
import {
  currentProject,
  type Place,
  type ProjectTab,
  showHome,
  showProject,
  showRun,
  useNavigation,
} from '../store/navigation';
import { setPaletteOpen } from '../store/palette';
import { openProject, pickProject, trySample } from '../store/projects';
import { attempt } from '../store/useAction';
import { dismissFailures, toast } from '../ui/Toasts';

async function openGivenFolder(): Promise<void> {
  const folder = await desktop.takeFolder();
  if (folder) await (isReplayFile(folder) ? openReplay : openProject)(folder);
}

async function copyDiagnostics(): Promise<void> {
  toast('Gathering diagnostics…');
  await desktop.copy(await api.setup.diagnostics());
  toast('Diagnostics copied, without secrets');
}

function showTab(tab: ProjectTab): void {
  const project = currentProject();
  if (project) showProject(project, tab);
  else toast('Open a project folder first.');
}

const RESPONSES: Record<DesktopSignal, () => unknown> = {
  'folder-given': openGivenFolder,
  'theme-chosen': noticeTheme,
  'new-project': showNewProject,
  clone: showClone,
  'open-folder': pickProject,
  'open-replay': pickReplay,
  sample: trySample,
  home: showHome,
  'new-run': () => showTab('flows'),
  runs: () => showTab('runs'),
  templates: () => showTab('templates'),
  settings: () => showTab('settings'),
  diagnostics: copyDiagnostics,
  palette: () => setPaletteOpen(true),
};

export function respondTo(signal: DesktopSignal): void {
  void attempt(async () => RESPONSES[signal]());
}

function report({ place }: { place: Place }): void {
  void desktop.showing(place.screen === 'run' ? place.run : undefined);
}

/** Follows the native menu and notifications, and opens the folder that the app was started with. */
export function listenToDesktop(): () => void {
  respondTo('folder-given');
  report(useNavigation.getState());
  const stops = [
    desktop.onSignal(respondTo),
    desktop.onRunWanted(({ project, run }) => showRun(project, run)),
    useNavigation.subscribe(report),
    // A failure belongs to the screen on which it happened.
    useNavigation.subscribe(dismissFailures),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
