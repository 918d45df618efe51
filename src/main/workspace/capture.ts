// Takes what a turn has made out of its worktree. A record there says how, so that after a crash whoever comes next can.
import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Findings } from '../../core/run/events';
import type { LeftOut, Work } from '../../core/run/work';
import type { Environment } from '../system/environment';
import { commitTree } from '../system/git/commits';
import { type Checkout, git } from '../system/git/git';
import { covers, type Status, status } from '../system/git/status';
import { filesOf, hasRemote, isHeadPublic, submodulePaths } from '../system/git/submodules';
import { entriesAt, entriesOnDisk, snapshot, stage, statsOf, unaltered, writeTree } from '../system/git/trees';
import { copyOver } from './copies';
import { filesUnder, isLarge, isOutput, LARGE_BYTES, sortNewFiles } from './file-kinds';
import { engineIndex, setEngineHead } from './own-repository';
import {
  enginePaths,
  type ItemContext,
  leftOutFolder,
  type Seat,
  type Stepping,
  seatAt,
  seatCheckout,
  seatOf,
  storeFolder,
  workOf,
} from './places';
import { withCommitsPutBack, withEditsPutBack } from './put-back';
import { readRecord, writeRecord } from './records';
import { madeBySetup, setupAfterTurn } from './set-up';
import type { WorkContext } from './survey';
import { copyLocalFiles, isIntact, noteFiles, noteOtherHead, noteUse, show } from './worktree';

export interface Captured {
  work: Work;
  leftOut: LeftOut[];
}

interface OpenTurn extends Captured {
  seat: Seat;
  runFolder: string;
  session: number;
  leftOutFolder: string;
  enginePaths: string[];
  copies: string[];
}

const turnPath = (home: string): string => join(home, 'turn.json');
const capturedPath = (runFolder: string, session: number): string =>
  join(runFolder, 'sessions', String(session), 'work.json');

export async function openTurn(context: WorkContext, session: number): Promise<void> {
  const [seat, work] = [seatOf(context), workOf(context)];
  await show(context, work);
  const path = turnPath(seat.home);
  writeRecord<OpenTurn>(path, {
    seat,
    runFolder: context.runFolder,
    session,
    work,
    leftOut: context.item.leftOut,
    leftOutFolder: leftOutFolder(context),
    enginePaths: enginePaths(context.state),
    copies: (await context.survey()).copies,
  });
  // A file that git does not follow is the agent's if it is no older than this record. The disk's clock moves in ticks.
  for (
    const before = statSync(path).ctimeMs;
    statSync(path).ctimeMs === before;
    utimesSync(path, new Date(), new Date())
  )
    await sleep(1);
  noteUse(seat);
}

/** Undefined if no turn is open in this worktree, or if it has vanished. */
async function closeTurn(home: string, env: Environment): Promise<Captured | undefined> {
  const turn = readRecord<OpenTurn>(turnPath(home));
  if (!turn) return undefined;
  const isThere = isIntact(turn.seat) && existsSync(storeFolder(turn.runFolder));
  const captured = isThere ? await capture(turn, env) : undefined;
  if (captured) writeRecord(capturedPath(turn.runFolder, turn.session), captured);
  rmSync(turnPath(home), { force: true });
  return captured;
}

/** Frees a worktree for somebody else. Files that cannot be taken as a snapshot go to their run as they are. */
export async function vacate(home: string, env: Environment): Promise<void> {
  await closeTurn(home, env).catch(() => {
    const turn = readRecord<OpenTurn>(turnPath(home));
    if (turn) renameSync(turn.seat.root, join(turn.runFolder, `unsaved-turn-${turn.session}`));
    rmSync(turnPath(home), { force: true });
  });
}

/** Closes the turn that has just ended, whose agent may have cleaned away what the checks need. */
export async function closeOwnTurn(context: WorkContext & Stepping): Promise<Findings | undefined> {
  const seat = seatOf(context);
  const captured = await closeTurn(seat.home, context.env);
  if (!captured) return undefined;
  const missing = (await context.survey()).copies.filter((path) => !statsOf(join(seat.root, path)));
  await copyLocalFiles(context, missing);
  return { ...captured, work: await withEditsPutBack(context, captured.work), setup: setupAfterTurn(context) };
}

/** What a turn had made when the engine died, if the item had one going. */
export async function rescueTurn(context: ItemContext): Promise<Captured | undefined> {
  const session = context.state.sessions[(context.item.unsaved ?? 0) - 1];
  if (!session) return undefined;
  const { home } = seatAt(context, session.slot);
  if (openTurnOf(context, home)) await closeTurn(home, context.env);
  return readRecord(capturedPath(context.runFolder, session.id));
}

function openTurnOf({ runFolder, item }: ItemContext, home: string): OpenTurn | undefined {
  const turn = readRecord<OpenTurn>(turnPath(home));
  return turn?.runFolder === runFolder && turn.session === item.unsaved ? turn : undefined;
}

/** The item's files just now, also in the middle of a turn. The worktree is not disturbed. */
export async function filesSoFar(context: ItemContext): Promise<string> {
  const session = context.state.sessions[(context.item.unsaved ?? 0) - 1];
  const turn = session && openTurnOf(context, seatAt(context, session.slot).home);
  if (!turn || !isIntact(turn.seat)) {
    const captured = session && readRecord<Captured>(capturedPath(context.runFolder, session.id));
    return (captured?.work ?? workOf(context)).files;
  }
  const checkout = seatCheckout(turn.seat, turn.runFolder, context.env);
  const { paths } = await sortChanges(turn, checkout, await status(checkout));
  return snapshot(checkout, turn.work.files, await entriesOnDisk(checkout, turn.work.files, paths));
}

async function capture(turn: OpenTurn, env: Environment): Promise<Captured> {
  const { seat, work } = turn;
  const checkout = seatCheckout(seat, turn.runFolder, env);
  const since = statSync(turnPath(seat.home)).ctimeMs;
  const isNews = (path: string): boolean => Number(statsOf(join(seat.root, path))?.ctimeMs ?? 0) >= since;
  rmSync(`${engineIndex(seat)}.lock`, { force: true });
  setEngineHead(seat, work.files);

  let now = await status(checkout);
  while (await absorbNestedRepositories(turn, checkout, now, env)) now = await status(checkout);
  const sorted = await sortChanges(turn, checkout, now);
  const modules = await sortSubmodules(checkout, now, env);
  const untouched = await unaltered(
    checkout,
    work.files,
    sorted.paths.filter((path) => !isNews(path)),
  );
  const paths = [...sorted.paths.filter((path) => !untouched.includes(path)), ...modules.moved];
  const isEngines = covers(turn.enginePaths);
  const isCopy = covers(turn.copies);
  const hidden = [
    ...now.ignored,
    ...now.dirty.filter(({ path, isUntracked }) => isUntracked && isCopy(path)).map(({ path }) => path),
  ]
    .flatMap((path) => [...filesUnder(seat.root, path, (folder) => isOutput(seat.root, folder))])
    .filter((path) => isNews(path) && !isEngines(path) && !isOutput(seat.root, path));
  const found: LeftOut[] = [
    ...hidden.map((path) => ({ path, why: 'ignored' as const })),
    ...sorted.leftOut.filter(({ path }) => !modules.moved.includes(path.slice(0, -1))),
    ...modules.changed
      .filter((path) => isNews(path) || !statsOf(join(seat.root, path)))
      .map((path) => ({ path, why: 'repository' as const })),
  ];
  for (const { path } of found) await copyOver(join(seat.root, path), join(turn.leftOutFolder, path), true);
  const isCommitted = covers(paths);
  const kept = turn.leftOut.filter(({ path }) => statsOf(join(seat.root, path)) && !isCommitted(path));
  const leftOut = [...new Map([...kept, ...found].map((each) => [each.path, each])).values()];

  await stage(checkout, paths);
  const files = paths.length
    ? await commitTree(checkout, await writeTree(checkout), { parents: [work.start], message: 'The work so far' })
    : work.files;
  setEngineHead(seat, files);
  if (now.dirty.length === sorted.paths.length) noteFiles(seat, files);
  const whole = await withCommitsPutBack(checkout, env, { ...work, files });
  if (whole !== files) noteOtherHead(seat);
  return { work: { ...work, files: whole }, leftOut };
}

/** The changes that a commit can take, and the new files that it must not. */
async function sortChanges(
  turn: OpenTurn,
  checkout: Checkout,
  { dirty }: Status,
): Promise<{ paths: string[]; leftOut: LeftOut[] }> {
  const isEngines = covers(turn.enginePaths);
  const isLocal = covers([...turn.copies, ...madeBySetup(turn.seat)]);
  const own = dirty.filter(({ path, isSubmodule }) => !isEngines(path) && !isSubmodule);
  const added = own.filter(({ path, isNew }) => isNew && !isLocal(path)).map(({ path }) => path);
  const { committable, leftOut } = await sortNewFiles(checkout, turn.work.files, added);
  const paths: string[] = [];
  for (const { path } of own.filter(({ isNew }) => !isNew)) {
    const size =
      isLarge(checkout.cwd, path) && (await git(checkout, ['cat-file', '-s', `${turn.work.files}:${path}`])).stdout;
    if (size && Number(size) <= LARGE_BYTES) leftOut.push({ path, why: 'large' });
    else paths.push(path);
  }
  return { paths: [...paths, ...committable], leftOut };
}

/** A scaffolder makes a repository of each new folder, whose files are plainly meant. A clone of another project's are not. */
async function absorbNestedRepositories(
  turn: OpenTurn,
  checkout: Checkout,
  { dirty }: Status,
  env: Environment,
): Promise<boolean> {
  const isLocal = covers([...turn.copies, ...madeBySetup(turn.seat)]);
  const nested = dirty
    .filter(({ path }) => path.endsWith('/') && !isLocal(path))
    .map(({ path }) => join(checkout.cwd, path));
  let hasAbsorbed = false;
  for (const cwd of nested) {
    if (await hasRemote({ cwd, env })) continue;
    await rm(join(cwd, '.git'), { recursive: true });
    hasAbsorbed = true;
  }
  return hasAbsorbed;
}

/** The submodules that are now at another commit which others can fetch, and the files in them that no such commit holds. */
async function sortSubmodules(
  checkout: Checkout,
  { dirty }: Status,
  env: Environment,
): Promise<{ moved: string[]; changed: string[] }> {
  const nested = dirty.filter(({ path }) => path.endsWith('/')).map(({ path }) => path.slice(0, -1));
  const added = nested.length ? (await submodulePaths(checkout)).filter((path) => nested.includes(path)) : [];
  const touched = [...dirty.filter((each) => each.isSubmodule).map(({ path }) => path), ...added];
  const sorted = { moved: [] as string[], changed: [] as string[] };
  for (const [path, entry] of await entriesAt(checkout, 'HEAD', touched)) {
    const module = { cwd: join(checkout.cwd, path), env };
    const isGone = !existsSync(join(module.cwd, '.git'));
    const isPublic = isGone || (await isHeadPublic(module));
    if (isPublic) sorted.moved.push(path);
    const since = isPublic ? 'HEAD' : entry?.split(' ')[1];
    if (!isGone && since) sorted.changed.push(...(await filesOf(module, since)).map((file) => `${path}/${file}`));
  }
  return sorted;
}
