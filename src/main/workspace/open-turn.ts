// A turn is open from before its agent starts until its work is captured. A record in the worktree says how to capture it,
// so that after a crash whoever comes next can.
import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Findings } from '../../core/run/events';
import type { Environment } from '../system/environment';
import { status } from '../system/git/status';
import { entriesOnDisk, snapshot, statsOf } from '../system/git/trees';
import { endTree, treeVariable } from '../system/tree';
import { type Captured, capture, type OpenTurn, sortChanges } from './capture';
import {
  enginePaths,
  type ItemContext,
  leftOutFolder,
  repositoryOf,
  type Stepping,
  seatAt,
  seatCheckout,
  seatOf,
  storeFolder,
  taskFilePaths,
  warnOnce,
  workOf,
} from './places';
import { withEditsPutBack } from './put-back';
import { readRecord, writeRecord } from './records';
import { setupAfterTurn } from './set-up';
import type { WorkContext } from './survey';
import { copyLocalFiles, isIntact, noteUse, show } from './worktree';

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
    taskFiles: taskFilePaths(context.state),
    original: repositoryOf(context.state).root,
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
  const captured = isThere ? await capture(turn, statSync(turnPath(home)).ctimeMs, env) : undefined;
  if (captured) writeRecord(capturedPath(turn.runFolder, turn.session), captured);
  rmSync(turnPath(home), { force: true });
  return captured;
}

/** The id of the run that has a turn open in this worktree. */
export function runAtWorkIn(home: string): string | undefined {
  const turn = readRecord<OpenTurn>(turnPath(home));
  return turn && basename(turn.runFolder);
}

/** Frees a worktree for somebody else. Files that cannot be taken as a snapshot go to their run as they are. */
export async function vacate(home: string, env: Environment, liveRunFolder?: string): Promise<void> {
  const turn = readRecord<OpenTurn>(turnPath(home));
  // Just after a crash its agent may still be writing there, and its reaper would end our git too.
  if (turn && basename(turn.runFolder) !== basename(liveRunFolder ?? ''))
    await endTree(`${treeVariable(basename(turn.runFolder))}=`);
  await closeTurn(home, env).catch(() => {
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
  for (const path of captured.grownTaskFiles ?? [])
    warnOnce(
      context,
      `The agent added to ${path}, which only you and Ralph Studio change. Its version is kept as ${join(leftOutFolder(context), path)}.`,
    );
  return {
    leftOut: captured.leftOut,
    work: await withEditsPutBack(context, captured.work),
    setup: setupAfterTurn(context),
  };
}

/** What a turn had made when the engine died, if the item had one going. */
export async function rescueTurn(context: ItemContext): Promise<Captured | undefined> {
  const session = context.state.sessions[(context.item.unsaved ?? 0) - 1];
  if (!session) return undefined;
  const { home } = seatAt(context, session.slot);
  if (openTurnOf(context, home)) await closeTurn(home, context.env);
  const captured = readRecord<Captured>(capturedPath(context.runFolder, session.id));
  return captured && { work: captured.work, leftOut: captured.leftOut };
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
