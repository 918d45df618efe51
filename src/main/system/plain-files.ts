// For folders that a process of a run can write to. A link there may lead anywhere, and a pipe waits for ever.
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, sep } from 'node:path';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;
const OWNER_ALL = 0o700;

/** Undefined for what is missing, too large or no plain file, even if it is swapped just now. */
export function readPlain(path: string, maxBytes: number): Buffer | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const stats = fstatSync(file);
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Throws at a link on the way from `root`. On Linux each folder is held open, so one cannot be swapped in meanwhile either. */
export function writePlain(root: string, path: string, text: string): void {
  const held: number[] = [];
  const enter = (folder: string): string => {
    if (!lstatSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    if (process.platform !== 'linux') return folder;
    held.push(openSync(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    return `/proc/self/fd/${held.at(-1)}`;
  };
  try {
    let place = root;
    for (const name of path.split('/')) {
      if (place !== root && !lstatSync(place, { throwIfNoEntry: false })) mkdirSync(place);
      place = join(enter(place), name);
    }
    // Some file systems sync a file that is written over.
    if (lstatSync(place, { throwIfNoEntry: false })) unlinkSync(place);
    writeFileSync(place, text, { flag: 'wx' });
  } finally {
    for (const folder of held) closeSync(folder);
  }
}

/** Leaves only folders and plain files at and under a path. No process may be working there. */
export function keepPlain(path: string | Buffer): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isFile()) return;
  if (stats.isDirectory()) {
    // A folder that cannot be listed can still be passed through.
    if ((stats.mode & OWNER_ALL) !== OWNER_ALL) chmodSync(path, stats.mode | OWNER_ALL);
    // As bytes, because a name need not be text.
    for (const name of readdirSync(path, 'buffer'))
      keepPlain(Buffer.concat([Buffer.from(path), Buffer.from(sep), name]));
  } else unlinkSync(path);
}
