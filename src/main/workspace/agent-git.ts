// Work that an agent has done with git alone, and that its files therefore do not show. Its repository may be broken, and
// then there is none.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../system/git/git';
import { trackedYetIgnored } from '../system/git/listings';
import { bringBack, tipsSince } from '../system/git/put-away';
import { revision } from '../system/git/refs';
import { type DirtyPath, hasTrackedChanges } from '../system/git/status';
import { stagedDifferences, statsWithin } from '../system/git/trees';
import { disarmAllNested } from './disarm';

/** Where all of a try's work is in a stash, or on a branch that the agent has left, brings it back to the files. */
export async function takeUpWorkPutAway(
  own: Checkout,
  head: string,
  changes: DirtyPath[],
  since: number,
): Promise<boolean> {
  const folder = join(own.cwd, '.git');
  if (!existsSync(join(folder, 'logs', 'HEAD')) || changes.some((each) => each.isNew)) return false;
  try {
    const isItsOwn = (id: string): boolean => existsSync(join(folder, 'objects', id.slice(0, 2), id.slice(2)));
    const [tip] = (await tipsSince(own, since)).filter(isItsOwn);
    if (!tip || (await revision(own, 'HEAD')) !== head) return false;
    disarmAllNested(own.cwd);
    if (changes.length && (await hasTrackedChanges(own))) return false;
    await bringBack(own, tip);
    return true;
  } catch {
    return false;
  }
}

/** The files that it took out of git and left on disk, where an ignore rule keeps them out from now on. */
export async function untrackedByAgent(own: Checkout, engine: Checkout, head: string): Promise<string[]> {
  const staged = await stagedDifferences(own, head).catch(() => []);
  const gone = staged.filter(({ path, after }) => !after && statsWithin(own.cwd, path)?.isFile());
  if (gone.length === 0) return [];
  const ignored = new Set(await trackedYetIgnored(engine));
  return gone.map(({ path }) => path).filter((path) => ignored.has(path));
}
