import type { PickedFile } from '../../core/api/desktop';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { toast } from '../ui/Toasts';
import { api, desktop } from './api';

function nameWithin(project: string, path: string): string | undefined {
  const isInside = path.startsWith(project) && /[\\/]/.test(path.charAt(project.length));
  return isInside ? path.slice(project.length + 1).replaceAll('\\', '/') : undefined;
}

export function adoptFolder(project: string, path: string): string {
  const within = nameWithin(project, path);
  if (!within) throw new Problem('Choose a folder inside the project, such as backlog/tasks.');
  return within;
}

/** The name of a picked task file within the project. One from elsewhere is copied in first. */
export async function adoptFile(project: string, { path, name, content }: PickedFile): Promise<string> {
  const within = nameWithin(project, path);
  if (within) return within;
  const copy = await api.tasks.import({ project, name, content });
  toast(`Copied into the project as ${copy}. The original is left as it is.`);
  return copy;
}

export async function readDropped(file: File): Promise<PickedFile> {
  if (file.size > LIMITS.taskFileBytes) throw new Problem(`${file.name} is larger than the 5 MB a task file may be.`);
  return { path: desktop.pathOf(file), name: file.name, content: await file.text() };
}
