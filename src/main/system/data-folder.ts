import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataHome } from './paths';
import { PRIVATE_FOLDER, restrict } from './private-files';

const OUR_ENTRY =
  /^(projects|samples|rehearsals|programs|bin|window|Opened replays|\.DS_Store|(recent|window|programs|server|secrets)\.json.*)$/;
const PROJECT_ID = /^[\da-f]{16}$/;
const STICKY = 0o1000;

/**
 * Keeps other users out of a data folder that was made open, such as by an earlier release. `RALPH_STUDIO_HOME` may name a
 * folder that has other uses, and then only our records of each project are closed.
 */
export function restrictDataFolder(): void {
  const home = dataHome();
  try {
    if (!process.env.RALPH_STUDIO_HOME || isOursAlone(home)) restrict(home, PRIVATE_FOLDER);
    for (const name of readdirSync(join(home, 'projects')))
      if (PROJECT_ID.test(name)) restrict(join(home, 'projects', name), PRIVATE_FOLDER);
  } catch {
    // It holds no records yet, and those are made private.
  }
}

function isOursAlone(folder: string): boolean {
  const isShared = (statSync(folder).mode & STICKY) !== 0 || [folder, realpathSync(folder)].includes(homedir());
  return !isShared && readdirSync(folder).every((name) => OUR_ENTRY.test(name));
}
