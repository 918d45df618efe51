// A worktree's repository is its own. It has the person's history, settings and hooks, but no stash, ref or setting that
// is made in it reaches theirs, as it would from a worktree that git links to them.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quotedValue } from '../system/git/config';
import type { Checkout } from '../system/git/git';
import { commonFolderOf, unfinishedOperation } from '../system/git/refs';
import { readPlain, writePlain } from '../system/plain-files';
import { projectCheckout, type RunContext, type Seat, storeFolder } from './places';
import { readRecord, writeRecord } from './records';
import type { Survey } from './survey';

const SHA1_LENGTH = 40;
const HEAD_BYTES = 4096;
const LAID_REFS = 'refs.json';
const INHERITED = ['info/exclude', 'info/attributes', 'shallow', 'git-crypt'];

function lay(context: RunContext, survey: Survey, folder: string, commit: string): void {
  const theirs = commonFolderOf(projectCheckout(context));
  const isSha1 = commit.length === SHA1_LENGTH;
  const config = [
    '[include]',
    ...survey.config.files.map((path) => `path = ${quotedValue(path)}`),
    `[core]\nrepositoryFormatVersion = ${isSha1 ? 0 : 1}\nbare = false`,
    'sparseCheckout = false\nsplitIndex = false\nignoreStat = false\nfsmonitor =\n[index]\nsparse = false\n[gc]\nauto = 0',
    `[lfs]\nstorage = ${quotedValue(join(theirs, 'lfs'))}`,
    isSha1 ? '' : '[extensions]\nobjectFormat = sha256',
  ];
  mkdirSync(join(folder, 'refs'), { recursive: true });
  writePlain(folder, 'config', `${config.join('\n')}\n`);
  for (const name of INHERITED) {
    rmSync(join(folder, name), { recursive: true, force: true });
    if (existsSync(join(theirs, name)))
      cpSync(join(theirs, name), join(folder, name), { recursive: true, dereference: true });
  }
}

/** The one through which the engine sees the worktree. Its index outlasts runs, and its head names the files last put there. */
export function layEngineRepository(context: RunContext, survey: Survey, { home }: Seat, commit: string): void {
  lay(context, survey, join(home, 'git'), commit);
}

export function setEngineHead({ home }: Seat, commit: string): void {
  const head = join(home, 'git', 'HEAD');
  // In place and at its full length, so that whoever is looking at the worktree never finds it missing or empty.
  writeFileSync(head, `${commit}\n`, { flag: existsSync(head) ? 'r+' : 'w' });
}

export function engineIndex({ home }: Seat): string {
  return join(home, 'git', 'index');
}

/** The one that agents, checks and hooks find, made anew. It still needs a head. */
export function layRepository(context: RunContext, survey: Survey, seat: Seat, anyCommit: string): void {
  const folder = join(seat.root, '.git');
  const theirs = commonFolderOf(projectCheckout(context));
  rmSync(folder, { recursive: true, force: true });
  lay(context, survey, folder, anyCommit);
  writePlain(folder, 'objects/info/alternates', `${storeFolder(context.runFolder)}\n`);
  writePlain(folder, 'packed-refs', [...survey.refs].map(([name, id]) => `${id} ${name}\n`).join(''));
  writeRecord(join(seat.home, LAID_REFS), [...survey.refs]);
  if (existsSync(join(theirs, 'hooks'))) {
    const filter = (path: string): boolean => !path.endsWith('.sample');
    cpSync(join(theirs, 'hooks'), join(folder, 'hooks'), {
      recursive: true,
      dereference: true,
      filter: (path) => filter(path) && existsSync(path),
    });
  }
}

/** The person's refs as that repository was given them, wherever an agent has moved them since. */
export function laidRefs({ home }: Seat): [name: string, commit: string][] {
  return readRecord(join(home, LAID_REFS)) ?? [];
}

/** Puts that repository on `branch`, at `commit`, with the files staged as they are. */
export function setHead(seat: Seat, branch: string, commit: string): void {
  const folder = join(seat.root, '.git');
  writePlain(folder, `refs/heads/${branch}`, `${commit}\n`);
  writePlain(folder, 'HEAD', `ref: refs/heads/${branch}\n`);
  // By an index's own time, git knows which files to look at again.
  cpSync(engineIndex(seat), join(folder, 'index'), { preserveTimestamps: true });
}

/** It has a head, and nothing that was begun in it is half done. */
export function isInOrder(own: Checkout): boolean {
  return (
    existsSync(join(own.cwd, '.git', 'HEAD')) &&
    !unfinishedOperation(own) &&
    !existsSync(join(own.cwd, '.git', 'index.lock'))
  );
}

/** Lets whoever works in this worktree see where a branch of the person's has got to. */
export function mirrorBranch({ root }: Seat, branch: string, commit: string): void {
  try {
    // Not while somebody is committing on it there. Git is not asked, because that process can change its settings.
    if (readPlain(join(root, '.git', 'HEAD'), HEAD_BYTES)?.includes(`refs/heads/${branch}\n`) === false)
      writePlain(root, `.git/refs/heads/${branch}`, `${commit}\n`);
  } catch {
    // It is the agent's repository, to break as it likes.
  }
}
