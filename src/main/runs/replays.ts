// Opened files are runs of a project of their own, in which nothing can be started.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../core/problem';
import { makePrivateFolder } from '../system/private-files';

const FOLDER = 'Opened replays';

export function replaysProject(home: string): string {
  makePrivateFolder(join(home, FOLDER));
  return realpathSync(join(home, FOLDER));
}

export function isReplays(home: string, project: string): boolean {
  const own = join(home, FOLDER);
  return existsSync(own) && existsSync(project) && realpathSync(project) === realpathSync(own);
}

export function refuseReplays(home: string, project: string): void {
  if (isReplays(home, project))
    throw new Problem('This replay was opened from a file, so it can only be watched.', 'forbidden');
}
