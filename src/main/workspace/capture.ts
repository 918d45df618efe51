// Takes what a try has made out of its worktree: a snapshot of what a commit can hold, and copies of what it cannot.
import { rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LeftOut, Work } from '../../core/run/events';
import { headOf } from '../../core/run/work';
import type { Environment } from '../system/environment';
import { blobSize, commitTree, textAt } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { covers, type Status, status } from '../system/git/status';
import {
  fileAbove,
  indexInfo,
  setEntries,
  stage,
  statsOf,
  statsWithin,
  unaltered,
  writeTree,
} from '../system/git/trees';
import { takeUpWorkPutAway, untrackedByAgent } from './agent-git';
import { copyOver, movedCopies } from './copies';
import { ownCheckout } from './disarm';
import { filesUnder, isAgentsOwn, isLarge, isOutput, LARGE_BYTES, sortNewFiles } from './file-kinds';
import { absorbNestedRepositories, sortSubmodules } from './nested';
import { engineIndex, setEngineHead } from './own-repository';
import { type Seat, seatCheckout } from './places';
import { withCommitsPutBack } from './put-back';
import { madeBySetup } from './set-up';
import { noteFiles, noteOtherHead } from './worktree';

/** More than these in a folder for output were not written by hand. */
const MOST_BY_HAND = 20;

export interface Captured {
  work: Work;
  leftOut: LeftOut[];
  /** Task files to which the agent added lines. Its versions are in the folder for left-out files. */
  grownTaskFiles?: string[];
}

export interface OpenTry extends Captured {
  seat: Seat;
  runFolder: string;
  session: number;
  leftOutFolder: string;
  enginePaths: string[];
  taskFiles: string[];
  /** The person's folder. */
  original: string;
  copies: string[];
}

/** A file that git does not follow is the agent's if it has changed `since`. */
export async function capture(agentTry: OpenTry, since: number, env: Environment): Promise<Captured> {
  const { seat, work } = agentTry;
  const checkout = seatCheckout(seat, agentTry.runFolder, env);
  const own = ownCheckout(seat, { runFolder: agentTry.runFolder, env });
  const isNews = (path: string): boolean => Number(statsOf(join(seat.root, path))?.ctimeMs ?? 0) >= since;
  const isLocal = covers([...agentTry.copies, ...madeBySetup(seat)]);
  rmSync(`${engineIndex(seat)}.lock`, { force: true });
  setEngineHead(seat, work.files);

  let now = await status(checkout);
  const changes = now.dirty.filter(({ path }) => !isLocal(path) && !covers(agentTry.enginePaths)(path));
  if (await takeUpWorkPutAway(own, headOf(work), changes, since)) now = await status(checkout);
  while (await absorbNestedRepositories(seat.root, env, now, isLocal)) now = await status(checkout);
  const sorted = await sortChanges(agentTry, checkout, now);
  const modules = await sortSubmodules(checkout, now, env);
  const untouched = await unaltered(
    checkout,
    work.files,
    sorted.paths.filter((path) => !isNews(path)),
  );
  const unstaged = isNews('.git/index') ? await untrackedByAgent(own, checkout, headOf(work)) : [];
  const untracked = unstaged.filter((path) => !covers(agentTry.enginePaths)(path));
  const paths = [...sorted.paths.filter((path) => !untouched.includes(path)), ...modules.moved, ...untracked];
  const isIdle = paths.length === 0 && work.files === work.start && work.commits.length === 0;
  const found: LeftOut[] = [
    ...[...hiddenWork(agentTry, now, isNews, isIdle), ...untracked].map((path) => ({ path, why: 'ignored' as const })),
    ...sorted.leftOut.filter(({ path }) => !modules.moved.includes(path.slice(0, -1))),
    ...modules.changed
      .filter((path) => isNews(path) || !statsOf(join(seat.root, path)))
      .map((path) => ({ path, why: 'repository' as const })),
  ];
  const taskFiles = agentTry.taskFiles.flatMap((path) => [...filesUnder(seat.root, path)]);
  const grownTaskFiles = await grown(checkout, work.files, taskFiles.filter(isNews));
  for (const path of [...found.map((each) => each.path), ...grownTaskFiles]) {
    // An earlier try's, whose place a folder has taken since.
    const stale = fileAbove(agentTry.leftOutFolder, path);
    if (stale) rmSync(join(agentTry.leftOutFolder, stale));
    await copyOver(seat.root, agentTry.leftOutFolder, path, true);
  }
  const isCommitted = covers(paths);
  const kept = agentTry.leftOut.filter(({ path }) => statsWithin(seat.root, path) && !isCommitted(path));
  const leftOut = [...new Map([...kept, ...found].map((each) => [each.path, each])).values()];

  await stage(checkout, paths);
  await setEntries(checkout, indexInfo(new Map(untracked.map((path) => [path, undefined])), work.files));
  const files = paths.length
    ? await commitTree(checkout, await writeTree(checkout), { parents: [work.start], message: 'The work so far' })
    : work.files;
  setEngineHead(seat, files);
  if (now.dirty.length === sorted.paths.length) noteFiles(seat, files);
  const whole = await withCommitsPutBack(seat, checkout, own, { ...work, files });
  if (whole !== files || untracked.length) noteOtherHead(seat);
  return { work: { ...work, files: whole }, leftOut, grownTaskFiles };
}

/** The changes that a commit can take, and the new files that it must not. */
export async function sortChanges(
  agentTry: OpenTry,
  checkout: Checkout,
  { dirty }: Status,
): Promise<{ paths: string[]; leftOut: LeftOut[] }> {
  const isEngines = covers(agentTry.enginePaths);
  const isLocal = covers([...agentTry.copies, ...madeBySetup(agentTry.seat)]);
  const own = dirty.filter(({ path, isSubmodule }) => !isEngines(path) && !isSubmodule);
  const added = own.filter(({ path, isNew }) => isNew && !isLocal(path)).map(({ path }) => path);
  const { committable, leftOut } = await sortNewFiles(checkout, agentTry.work.files, added);
  const moved = movedCopies(agentTry.original, checkout.cwd, agentTry.copies, committable);
  leftOut.push(...moved.map((path) => ({ path, why: 'ignored' as const })));
  const paths: string[] = [];
  for (const { path } of own.filter(({ isNew }) => !isNew)) {
    if (isLarge(checkout.cwd, path) && (await blobSize(checkout, `${agentTry.work.files}:${path}`)) <= LARGE_BYTES)
      leftOut.push({ path, why: 'large' });
    else paths.push(path);
  }
  return { paths: [...paths, ...committable.filter((path) => !moved.includes(path))], leftOut };
}

/** What the agent wrote where git does not look. If it made nothing else, a few files in `build` or `tmp` may be its work too. */
function hiddenWork(agentTry: OpenTry, now: Status, isNews: (path: string) => boolean, isIdle: boolean): string[] {
  const { root } = agentTry.seat;
  const [isOthers, isCopy] = [covers(agentTry.enginePaths), covers(agentTry.copies)];
  const unseen = [
    ...now.ignored,
    ...now.dirty.filter(({ path, isUntracked }) => isUntracked && isCopy(path)).map(({ path }) => path),
  ];
  const written = (isStrict: boolean): string[] =>
    unseen
      .flatMap((path) => [...filesUnder(root, path, (folder) => isOutput(root, folder, isStrict))])
      .filter((path) => isNews(path) && !isOthers(path) && !isAgentsOwn(path) && !isOutput(root, path, isStrict));
  const doubtful = isIdle ? written(true) : [];
  return doubtful.length && doubtful.length <= MOST_BY_HAND ? doubtful : written(false);
}

/** Agents tick their own boxes, which is dropped in silence. New lines may be worth having. */
async function grown(checkout: Checkout, commit: string, paths: string[]): Promise<string[]> {
  const lines = (text = ''): number => text.trim().split('\n').length;
  const found: string[] = [];
  for (const path of paths.filter((each) => statsOf(join(checkout.cwd, each))?.isFile()))
    if (lines(await readFile(join(checkout.cwd, path), 'utf8')) > lines(await textAt(checkout, commit, path)))
      found.push(path);
  return found;
}
