// Deleted runs wait in the project's trash, from which they come back whole.

import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { DeletedRun, Storage } from '../../core/api/sharing';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { inWorktree } from '../../core/run/task';
import { runMark } from '../engine/driver';
import { projectHome } from '../projects/project';
import { attempt } from '../system/attempt';
import { bytesIn } from '../system/files';
import { entriesIn } from '../system/folders';
import { listRefs, updateRefs } from '../system/git/refs';
import { readStored, writeStored } from '../system/stored';
import { endTree } from '../system/tree';
import { projectCheckout, type RunContext } from '../workspace/places';
import { fetchedRefs } from '../workspace/run-branch';
import { oldWorktrees, removeOldWorktrees } from '../workspace/version-1';
import { stopHalted } from './afterwards';
import { needOfJournal } from './claims';
import type { Engine } from './engine';
import { isReplays } from './replays';

const RECORD = 'deleted.json';
const recordSchema = z.object({ title: z.string().default(''), deletedAt: z.number().default(0) });
const boundariesSchema = z.object({ refs: z.record(z.string(), z.string()).default({}) });

function trashOf({ home }: Engine, project: string): string {
  return join(projectHome(home, project), 'deleted-runs');
}

export async function readStorage(engine: Engine, project: string): Promise<Storage> {
  const [runs, trash] = [engine.runs(project), trashOf(engine, project)];
  const deleted: DeletedRun[] = [];
  for (const { path: id } of entriesIn(trash)) {
    const record = readStored(join(trash, id, RECORD), recordSchema);
    if (Date.now() - record.deletedAt < LIMITS.trashDays * 24 * 3600_000) deleted.push({ id, ...record });
    else if (record.deletedAt) await rm(join(trash, id), { recursive: true, force: true });
  }
  const bytes: Storage['bytes'] = {};
  for (const { path: id } of entriesIn(runs.runsFolder)) bytes[id] = await bytesIn(runs.folderOf(id));
  return { bytes, deleted: deleted.sort((a, b) => b.deletedAt - a.deletedAt), deletedBytes: await bytesIn(trash) };
}

/** Its unfinished work goes to its branches first, and those stay. */
export async function deleteRun(engine: Engine, project: string, run: string): Promise<void> {
  const runs = engine.runs(project);
  const runFolder = runs.locate(run);
  const requireHalted = (): void => {
    if (runs.isLive(run)) throw new Problem('This run is still going. Stop it first.', 'conflict');
  };
  const hasWorktrees = (): boolean => oldWorktrees(runFolder).length > 0;
  await engine.dispatcher.recall(project, run);
  requireHalted();
  let context = await contextIfReadable(engine, project, run);
  const title = context?.state.spec.title ?? run;
  if (isReplays(engine.home, project)) context = undefined;
  else await endTree(runMark(run));

  if (context?.state.tasks.some(inWorktree)) await stopHalted(engine, project, run);
  if (context && hasWorktrees()) {
    const stopped = { ...context, state: runs.load(run) };
    await engine.exclusively(project, () => removeOldWorktrees(stopped), needOfJournal(run));
  }
  if (hasWorktrees()) {
    const where = join(runFolder, 'worktrees');
    throw new Problem(
      `This run may hold work that is saved nowhere else, so it was kept. Look in ${where}.`,
      'conflict',
    );
  }
  const refs = context ? await boundariesOf(context) : {};

  requireHalted();
  for (const { path } of entriesIn(runFolder).filter(({ path }) => path.startsWith('unfinished-merge-')))
    cpSync(join(runFolder, path), join(projectHome(engine.home, project), 'unfinished-merges', run, path));
  writeStored(join(runFolder, RECORD), { title, deletedAt: Date.now() });
  writeStored(join(runFolder, 'boundaries.json'), { refs });
  const kept = join(trashOf(engine, project), run);
  mkdirSync(trashOf(engine, project), { recursive: true });
  if (existsSync(kept)) await rm(kept, { recursive: true });
  renameSync(runFolder, kept);
  const deletions = Object.keys(refs).map((ref): [string] => [ref]);
  if (context) await setBoundaries(context, deletions);
}

export async function restoreRun(engine: Engine, project: string, run: string): Promise<void> {
  const [kept, folder] = [join(trashOf(engine, project), run), engine.runs(project).folderOf(run)];
  if (existsSync(folder)) return;
  if (!existsSync(kept)) throw new Problem('That is no longer in the trash.', 'not-found');
  renameSync(kept, folder);
  const { refs } = readStored(join(folder, 'boundaries.json'), boundariesSchema);
  const context = await contextIfReadable(engine, project, run);
  if (context) await setBoundaries(context, Object.entries(refs));
}

export function emptyRunTrash(engine: Engine, project: string): Promise<void> {
  return rm(trashOf(engine, project), { recursive: true, force: true });
}

/** A run whose record is damaged can be deleted too. */
async function contextIfReadable(engine: Engine, project: string, run: string): Promise<RunContext | undefined> {
  const state = attempt(() => engine.runs(project).load(run));
  return state && { state, runFolder: engine.runs(project).folderOf(run), env: await engine.env };
}

/** The refs that keep commits for it: those before each try under version 1, and what was fetched for pull requests. */
async function boundariesOf(context: RunContext): Promise<Record<string, string>> {
  const { id, repository } = context.state.spec;
  if (!repository) return {};
  return Object.fromEntries(
    await listRefs(projectCheckout(context), [`refs/ralph/${id}/before-*`, fetchedRefs(context.state)], {
      isLenient: true,
    }),
  );
}

/** Git may have collected a boundary meanwhile. The run then only cannot be branched from. */
async function setBoundaries(context: RunContext, refs: [name: string, commit?: string][]): Promise<void> {
  if (refs.length) await updateRefs(projectCheckout(context), refs, { isLenient: true });
}
