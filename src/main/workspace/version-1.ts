// A run that was halted under version 1 of the journal has its work in the person's folder, in worktrees that are linked
// to their repository, or on branches. This finds it there, and moves it into the run's own place.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Change, Fact, Work } from '../../core/run/events';
import type { RunState } from '../../core/run/state';
import { PROJECT_SLOT } from '../../core/run/task';
import type { Version1Task } from '../../core/run/version-1-task';
import { targetOf } from '../../core/run/work';
import { commitTree, mergeBase, publish } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { adminFolder, branchTip, listRefs, removeLinkedWorktree, revision, updateRefs } from '../system/git/refs';
import { covers, status } from '../system/git/status';
import { entriesOnDisk, restoreOnly, snapshot, stage, statsOf } from '../system/git/trees';
import { sortNewFiles } from './file-kinds';
import { branchOf, enginePaths, projectCheckout, type RunContext, repositoryOf, storeCheckout } from './places';
import { readRecord, writeRecord } from './records';
import { runBranchName } from './run-branch';
import { UNFINISHED, workOnBranch } from './shelf';

type TaskContext = RunContext & { task: Version1Task };
type Upgrade = Extract<Fact, { type: 'run-upgraded' }>;

export function isOfVersion1({ version1 }: RunState): boolean {
  return version1 !== undefined;
}

/** Under version 1, the files before each try were kept under this ref. */
export function boundaryRef(state: RunState, session: number): `refs/${string}` {
  const { branchedFrom, id } = state.spec;
  return `refs/ralph/${branchedFrom && session < branchedFrom.session ? branchedFrom.run : id}/before-${session}`;
}

export function oldWorktrees(runFolder: string): string[] {
  const parent = join(runFolder, 'worktrees');
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((name) => /^agent-\d+$/.test(name))
    .map((name) => join(parent, name));
}

/** Where the task has uncommitted work, if anywhere. */
function placeOf(context: TaskContext): Checkout | undefined {
  const { task, runFolder } = context;
  if (task.slot === undefined || !task.base) return undefined;
  const cwd = join(runFolder, 'worktrees', `agent-${task.slot}`);
  if (task.slot === PROJECT_SLOT) return storeCheckout(context);
  return existsSync(join(adminFolder(cwd) ?? cwd, 'index')) ? { ...storeCheckout(context), cwd } : undefined;
}

/** The task's uncommitted work as a snapshot, with the paths that hold it. */
async function uncommitted(
  context: TaskContext,
  checkout: Checkout,
): Promise<{ head: string; files: string; paths: string[] }> {
  const { state, task } = context;
  const { head, dirty } = await status(checkout);
  const copied = state.settings.copyFiles?.map((path) => repositoryOf(state).prefix + path) ?? [];
  const isOthers = covers([...enginePaths(state), ...(task.foreign ?? [])]);
  const isLocal = covers([...copied, ...(state.version1?.setUp[task.slot ?? 0] ?? [])]);
  const isOwn = task.slot === PROJECT_SLOT ? wasAgents(context) : (): boolean => true;
  const own = dirty.filter(
    ({ path, isNew, isSubmodule }) => !isOthers(path) && !(isNew && isLocal(path)) && !isSubmodule && isOwn(path),
  );
  const { committable } = await sortNewFiles(
    checkout,
    head,
    own.filter((each) => each.isNew).map(({ path }) => path),
  );
  const paths = [...own.filter((each) => !each.isNew).map(({ path }) => path), ...committable];
  const files = await snapshot(checkout, head, await entriesOnDisk(checkout, head, paths));
  return {
    head,
    paths,
    files: files === head ? head : await commitTree(checkout, files, { parents: [head], message: UNFINISHED }),
  };
}

/** In the person's folder: what was uncommitted when the run halted or, after a crash, was written before it. */
function wasAgents({ state, runFolder }: RunContext): (path: string) => boolean {
  const { root, prefix } = repositoryOf(state);
  const atHalt = state.status !== 'interrupted' && state.version1?.dirty;
  if (atHalt) return (path) => path.startsWith(prefix) && covers(atHalt)(path);
  const signs = ['journal.jsonl', `sessions/${state.jobs.length}/terminal.cast`].map(
    (name) => statSync(join(runFolder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
  );
  // An agent that was silent for longer would have been ended.
  const latest = Math.max(...signs) + state.settings.idleTimeoutMs;
  return (path) => path.startsWith(prefix) && Number(statsOf(join(root, path))?.mtimeMs ?? 0) <= latest;
}

/** What the task has made and not landed. Nothing is moved. */
export async function oldChange(context: TaskContext): Promise<Change | undefined> {
  const checkout = context.state.discarded ? undefined : placeOf(context);
  if (!checkout) return undefined;
  const { head, files } = await uncommitted(context, checkout);
  const before =
    context.task.slot === PROJECT_SLOT
      ? head
      : await mergeBase(checkout, head, `refs/heads/${targetOf(context.state)}`);
  return { before: before ?? head, after: files };
}

/** The work as it was before a try, for a run that is branched from there. `item` is as it was then. */
export async function workAtBoundary(context: TaskContext, ref: `refs/${string}`): Promise<Work | undefined> {
  const { task } = context;
  const store = storeCheckout(context);
  const files = await revision(store, ref);
  if (!files || task.slot !== PROJECT_SLOT || !task.base) return files ? workOnBranch(context, files) : undefined;
  return {
    base: task.base,
    commits: [],
    start: (task.backup && (await revision(store, task.backup as typeof ref))) || task.base,
    files,
  };
}

/**
 * Puts each task's work on its branch and clears the places that held it. Until the journal has the fact that this gives,
 * a record in the run's folder does, so it is safe to repeat.
 */
export async function upgrade(context: RunContext): Promise<Upgrade> {
  const { state, runFolder } = context;
  if (!state.spec.repository) return { type: 'run-upgraded', branch: state.spec.branch, works: {} };
  const path = join(runFolder, 'upgrade.json');
  const plan = readRecord<Awaited<ReturnType<typeof planUpgrade>>>(path) ?? (await planUpgrade(context));
  writeRecord(path, plan);

  const project = projectCheckout(context);
  const { works } = plan.fact;
  for (const { branch, commit } of Object.values(works))
    if (commit) await publish(storeCheckout(context), [commit], `refs/heads/${branch}`);
  if (plan.inFolder.length) {
    await stage(project, plan.inFolder);
    const left = (await status(project)).dirty.map((each) => each.path).filter(covers(plan.inFolder));
    await restoreOnly(project, left);
    writeRecord(path, { ...plan, inFolder: [] });
  }
  await removeOldWorktrees(context);
  // They stand where the run's own branch has to.
  const old = await listRefs(project, [`refs/heads/ralph/${state.spec.id}/`]);
  await updateRefs(
    project,
    [...old.keys()].map((name) => [name]),
  );
  return plan.fact;
}

async function planUpgrade(context: RunContext): Promise<{ fact: Upgrade; inFolder: string[] }> {
  const store = storeCheckout(context);
  const branch = await runBranchName(store, context.state.spec.id);
  const state = { ...context.state, spec: { ...context.state.spec, branch } };
  const fact: Upgrade = { type: 'run-upgraded', branch, works: {} };
  const inFolder: string[] = [];
  for (const task of state.tasks.filter(({ status }) => status !== 'done')) {
    const each: TaskContext = { ...context, state, task };
    const place = task.conflicts.length ? undefined : placeOf(each);
    const found = place && (await uncommitted(each, place));
    const tip =
      found?.files ??
      (task.conflicts.length ? each.task.head : undefined) ??
      (task.branch && (await branchTip(store, task.branch)));
    if (!tip) continue;
    if (found && task.slot === PROJECT_SLOT) inFolder.push(...found.paths);
    const work =
      found && task.slot === PROJECT_SLOT
        ? { base: found.head, commits: [], start: found.head, files: tip }
        : await workOnBranch(each, tip);
    const commit =
      work.files === work.start
        ? work.start
        : await commitTree(store, work.files, { parents: [work.start], message: UNFINISHED });
    fact.works[task.key] = commit === work.base ? { work } : { work, branch: branchOf(each), commit };
  }
  return { fact, inFolder };
}

/** Whatever is uncommitted in one that no task's work was taken from is saved to a ref first. */
export async function removeOldWorktrees(context: RunContext): Promise<void> {
  const { state, runFolder } = context;
  for (const cwd of oldWorktrees(runFolder)) {
    const slot = Number(cwd.match(/\d+$/)?.[0]);
    const occupant = state.tasks.find((task) => task.slot === slot);
    const task = { ...state.tasks[0], slot, base: 'HEAD', foreign: [] } as Version1Task;
    const place = (!occupant || occupant.conflicts.length > 0) && placeOf({ ...context, task });
    const left = place && (await uncommitted({ ...context, task }, place));
    if (left && left.files !== left.head)
      await publish(
        storeCheckout(context),
        [left.files],
        `refs/ralph/${state.spec.id}/leftovers-${left.files.slice(0, 7)}`,
      );
    await removeLinkedWorktree(projectCheckout(context), cwd);
    await rm(cwd, { recursive: true, force: true });
  }
}
