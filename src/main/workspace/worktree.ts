// Brings a worktree's files to a snapshot, touching only those that differ.
import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Work } from '../../core/run/events';
import { destinationOf, headOf } from '../../core/run/work';
import { amidChanges } from '../system/files';
import type { Checkout } from '../system/git/git';
import { trackedPaths } from '../system/git/listings';
import { branchTip } from '../system/git/refs';
import { covers, status } from '../system/git/status';
import { differences, indexInfo, restore, SUBMODULE_MODE, setEntries, sideOf, statsOf } from '../system/git/trees';
import { copyOver, turnLinksInward } from './copies';
import { ownCheckout } from './disarm';
import { sortNewFiles } from './file-kinds';
import {
  engineIndex,
  isInOrder,
  layEngineRepository,
  layRepository,
  mirrorBranch,
  setEngineHead,
  setHead,
} from './own-repository';
import { branchOf, leftOutFolder, projectCheckout, repositoryOf, type Seat, seatOf, workCheckout } from './places';
import { madeBySetup } from './set-up';
import { fillSubmodules } from './submodules';
import type { WorkContext } from './survey';

/** Compilers know what in these is out of date, and filling them again is slow. So does Cargo, in its `target`. */
const BUILD_CACHE = /(^|\/)(\.gradle|\.mypy_cache)\/$/;

/** What each worktree is known to hold, by its home: its files, unless a process has run there since, and its head. */
const known = new Map<string, { files?: string; head?: string; isVacant?: boolean }>();

export function noteFiles({ home }: Seat, files: string | undefined): void {
  known.set(home, { ...known.get(home), files });
}

/** To be called before any process runs in it. */
export function noteUse(seat: Seat): void {
  noteFiles(seat, undefined);
}

export function noteOtherHead({ home }: Seat): void {
  known.set(home, { ...known.get(home), head: undefined });
}

export function isIntact(seat: Seat): boolean {
  return existsSync(engineIndex(seat)) && Boolean(statsOf(seat.root)?.isDirectory());
}

/** Puts `occupy` off until some work is to be shown there. */
export function leaveVacant({ home }: Seat): void {
  known.set(home, { isVacant: true });
}

export function isVacant({ home }: Seat): boolean {
  return known.get(home)?.isVacant === true;
}

/** Takes a worktree for a task. Nothing of the last one's stays, but for what set-up made. */
export async function occupy(context: WorkContext, work: Work): Promise<void> {
  const [seat, survey] = [seatOf(context), await context.survey()];
  known.delete(seat.home);
  rmSync(`${engineIndex(seat)}.lock`, { force: true });
  if (!isIntact(seat)) await rm(seat.home, { recursive: true, force: true });
  mkdirSync(seat.root, { recursive: true });
  layEngineRepository(context, survey, seat, work.files);

  const { root } = repositoryOf(context.state);
  await setFiles(context, work.files, [...madeBySetup(seat), ...survey.copies], true);
  await fillSubmodules(workCheckout(context), root, context.env);
  await copyLocalFiles(context, survey.copies);
  for (const { path } of context.task.leftOut) await copyOver(leftOutFolder(context), seat.root, path, true);
  await arrange(context, work);
}

export async function copyLocalFiles(context: WorkContext, paths: string[]): Promise<void> {
  const [seat, original] = [seatOf(context), repositoryOf(context.state).root];
  const copied: string[] = [];
  for (const path of paths) if (await amidChanges(() => copyOver(original, seat.root, path))) copied.push(path);
  for (const path of copied) turnLinksInward(original, seat.root, path);
  if (copied.length === 0) return;
  // A folder that was chosen may hold tracked files too, and for those the snapshot counts.
  const checkout = workCheckout(context);
  await restore(checkout, (await trackedPaths(checkout)).filter(covers(copied)));
}

/** Makes an occupied worktree hold exactly this work. Whatever a check, a hook or set-up has left there goes. */
export async function show(context: WorkContext, work: Work): Promise<void> {
  const seat = seatOf(context);
  if (isVacant(seat)) return occupy(context, work);
  await showFiles(context, work.files);
  if (known.get(seat.home)?.head !== headFor(work) || !existsSync(join(seat.root, '.git', 'HEAD')))
    await arrange(context, work);
}

/** The same for the files alone. Where nothing has run since the last time, there is no need to look through them. */
async function showFiles(context: WorkContext, files: string): Promise<void> {
  const [seat, checkout] = [seatOf(context), workCheckout(context)];
  const shown = known.get(seat.home)?.files;
  if (shown === files) return;
  let hasOtherModules: boolean;
  if (shown) {
    const changes = await differences(checkout, shown, files);
    noteUse(seat);
    setEngineHead(seat, files);
    await restore(
      checkout,
      changes.map(({ path }) => path),
    );
    noteFiles(seat, files);
    hasOtherModules = changes.some(({ after }) => after?.startsWith(SUBMODULE_MODE));
  } else {
    const spared = [
      ...madeBySetup(seat),
      ...(await context.survey()).copies,
      ...context.task.leftOut.map(({ path }) => path),
    ];
    hasOtherModules = await setFiles(context, files, spared, false);
  }
  if (hasOtherModules) await fillSubmodules(checkout, repositoryOf(context.state).root, context.env);
}

/** During a conflict the markers are in the head too, so that a reset cannot pass for a resolution. */
function headFor(work: Work): string {
  return work.unmerged?.marked ?? headOf(work);
}

/** As in the person's folder, whatever is not committed is not staged either. */
async function arrange(context: WorkContext, work: Work): Promise<void> {
  const [seat, destination, head] = [seatOf(context), destinationOf(context.state, context.task), headFor(work)];
  if (!known.get(seat.home)?.head || !isInOrder(ownCheckout(seat, context)))
    layRepository(context, await context.survey(), seat, head);
  setHead(seat, branchOf(context), head);
  await unstage(context, work.files, head);
  mirrorBranch(seat, destination, (await branchTip(projectCheckout(context), destination)) ?? work.base);
  known.set(seat.home, { ...known.get(seat.home), head });
}

/** Turns the index that agents see from one snapshot into another, and gives the paths that differ. */
export async function unstage(context: WorkContext, from: string, to: string): Promise<string[]> {
  const entries = sideOf(await differences(workCheckout(context), from, to), 'after');
  if (entries.size) await setEntries(ownCheckout(seatOf(context), context), indexInfo(entries, to));
  return [...entries.keys()];
}

/** True if a submodule's commit has changed. */
async function setFiles(context: WorkContext, files: string, spared: string[], isThorough: boolean): Promise<boolean> {
  const [seat, checkout] = [seatOf(context), workCheckout(context)];
  const wasFilled = existsSync(engineIndex(seat));
  setEngineHead(seat, files);
  const { dirty, ignored } = wasFilled ? await status(checkout) : { dirty: [], ignored: [] };
  const isSpared = covers(spared);
  const untracked = dirty.filter(({ path, isUntracked }) => isUntracked && !isSpared(path)).map(({ path }) => path);
  const isKept = (path: string): boolean =>
    isSpared(path) ||
    BUILD_CACHE.test(path) ||
    existsSync(join(seat.root, path, '.rustc_info.json')) ||
    madeBySetup(seat).some((each) => each.startsWith(path));
  const strays = isThorough
    ? [...untracked, ...ignored.filter((path) => !isKept(path))]
    : await mistakable(checkout, files, untracked);
  for (const path of strays) await remove(seat.root, path);
  const tracked = dirty.filter((each) => !each.isUntracked);
  await restore(checkout, wasFilled ? tracked.map(({ path }) => path) : undefined);
  noteFiles(seat, files);
  return tracked.some((each) => each.isSubmodule && each.isStaged);
}

/** Those that could be taken for the agent's work. An environment or a cache cannot, and the checks may need it. */
async function mistakable(checkout: Checkout, files: string, untracked: string[]): Promise<string[]> {
  const { committable, leftOut } = await sortNewFiles(checkout, files, untracked);
  return [...committable, ...leftOut.map(({ path }) => path)];
}

async function remove(root: string, path: string): Promise<void> {
  await rm(join(root, path), { recursive: true, force: true });
  try {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) rmdirSync(join(root, folder));
  } catch {
    // It holds more.
  }
}
