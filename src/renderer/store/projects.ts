import { api, desktop } from './api';
import { showProject, watchRun } from './navigation';

export async function openProject(folder: string): Promise<void> {
  const { path } = await api.projects.open({ project: folder });
  showProject(path);
}

export async function pickProject(): Promise<void> {
  const folder = await desktop.pickFolder();
  if (folder) await openProject(folder);
}

/** Makes the sample and runs it. If it cannot run, its project screen says why. */
export async function trySample(): Promise<void> {
  const { path, suggestedTask, obstacle } = await api.projects.sample();
  if (obstacle || !suggestedTask) showProject(path);
  else watchRun(path, await api.runs.start({ project: path, task: suggestedTask }));
}
