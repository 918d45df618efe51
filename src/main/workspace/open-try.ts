// A try is open from before its agent starts until its work is captured. A record in the worktree says how to capture it,
// so that after a crash whoever comes next can.
import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Findings } from '../../core/run/events';
import type { Environment } from '../system/environment';
import { status } from '../system/git/status';
import { entriesOnDisk, snapshot, statsOf } from '../system/git/trees';
import { endTree, treeVariable } from '../system/tree';
import { type Captured, capture, type OpenTry, sortChanges } from './capture';
import {
  enginePaths,
  leftOutFolder,
  repositoryOf,
  type Stepping,
  seatAt,
  seatCheckout,
  seatOf,
  storeFolder,
  type TaskContext,
  taskFilePaths,
  warnOnce,
  workOf,
} from './places';
import { withEditsPutBack } from './put-back';
import { readRecord, writeRecord } from './records';
import { setupAfterTry } from './set-up';
import type { WorkContext } from './survey';
import { copyLocalFiles, isIntact, noteUse, show } from './worktree';

const tryPath = (home: string): string => join(home, 'turn.json');
export const capturedPath = (runFolder: string, session: number): string =>
  join(runFolder, 'sessions', String(session), 'work.json');

export async function openTry(context: WorkContext, session: number): Promise<void> {
  const [seat, work] = [seatOf(context), workOf(context)];
  await show(context, work);
  const path = tryPath(seat.home);
  writeRecord<OpenTry>(path, {
    seat,
    runFolder: context.runFolder,
    session,
    work,
    leftOut: context.task.leftOut,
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

/** Undefined if no try is open in this worktree, or if it has vanished. */
async function closeTry(home: string, env: Environment): Promise<Captured | undefined> {
  const agentTry = readRecord<OpenTry>(tryPath(home));
  if (!agentTry) return undefined;
  const isThere = isIntact(agentTry.seat) && existsSync(storeFolder(agentTry.runFolder));
  const captured = isThere ? await capture(agentTry, statSync(tryPath(home)).ctimeMs, env) : undefined;
  if (captured) writeRecord(capturedPath(agentTry.runFolder, agentTry.session), captured);
  rmSync(tryPath(home), { force: true });
  return captured;
}

/** The id of the run that has a try open in this worktree. */
export function runAtWorkIn(home: string): string | undefined {
  const agentTry = readRecord<OpenTry>(tryPath(home));
  return agentTry && basename(agentTry.runFolder);
}

/** Frees a worktree for somebody else. Files that cannot be taken as a snapshot go to their run as they are. */
export async function vacate(home: string, env: Environment, liveRunFolder?: string): Promise<void> {
  const agentTry = readRecord<OpenTry>(tryPath(home));
  // Just after a crash its agent may still be writing there, and its reaper would end our git too.
  if (agentTry && basename(agentTry.runFolder) !== basename(liveRunFolder ?? ''))
    await endTree(`${treeVariable(basename(agentTry.runFolder))}=`);
  await closeTry(home, env).catch(() => {
    if (agentTry) renameSync(agentTry.seat.root, join(agentTry.runFolder, `unsaved-turn-${agentTry.session}`));
    rmSync(tryPath(home), { force: true });
  });
}

/** Closes the try that has just ended, whose agent may have cleaned away what the checks need. */
export async function closeOwnTry(context: WorkContext & Stepping): Promise<Findings | undefined> {
  const seat = seatOf(context);
  const captured = await closeTry(seat.home, context.env);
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
    setup: setupAfterTry(context),
  };
}

/** What a try had made when the engine died, if the task had one going. */
export async function rescueTry(context: TaskContext): Promise<Captured | undefined> {
  const job = context.state.jobs[(context.task.unsaved ?? 0) - 1];
  if (!job) return undefined;
  const { home } = seatAt(context, job.slot);
  if (openTryOf(context, home)) await closeTry(home, context.env);
  const captured = readRecord<Captured>(capturedPath(context.runFolder, job.id));
  return captured && { work: captured.work, leftOut: captured.leftOut };
}

function openTryOf({ runFolder, task }: TaskContext, home: string): OpenTry | undefined {
  const agentTry = readRecord<OpenTry>(tryPath(home));
  return agentTry?.runFolder === runFolder && agentTry.session === task.unsaved ? agentTry : undefined;
}

/** The task's files just now, also in the middle of a try. The worktree is not disturbed. */
export async function filesSoFar(context: TaskContext): Promise<string> {
  const job = context.state.jobs[(context.task.unsaved ?? 0) - 1];
  const agentTry = job && openTryOf(context, seatAt(context, job.slot).home);
  if (!agentTry || !isIntact(agentTry.seat)) {
    const captured = job && readRecord<Captured>(capturedPath(context.runFolder, job.id));
    return (captured?.work ?? workOf(context)).files;
  }
  const checkout = seatCheckout(agentTry.seat, agentTry.runFolder, context.env);
  const { paths } = await sortChanges(agentTry, checkout, await status(checkout));
  return snapshot(checkout, agentTry.work.files, await entriesOnDisk(checkout, agentTry.work.files, paths));
}
