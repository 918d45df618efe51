// Where a run's work is: the person's repository, the run's own store of objects, and the project's worktrees.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { safeName } from '../../core/flow/names';
import { markedFileOf } from '../../core/flow/source';
import { viewPaths } from '../../core/flow/view-paths';
import type { Fact, Work } from '../../core/run/events';
import type { Repository } from '../../core/run/spec';
import type { RunState } from '../../core/run/state';
import { inWorktree, type Task, tryNumberOf } from '../../core/run/task';
import type { Environment } from '../system/environment';
import { stagingPath } from '../system/files';
import { type Checkout, withEnv } from '../system/git/git';
import { commonFolderOf } from '../system/git/refs';
import { PRIVATE_FILE } from '../system/private-files';
import { treeVariable } from '../system/tree';
import { type SetupPlaces, worktreeEnvironment } from './setup';

export interface RunContext {
  state: RunState;
  runFolder: string;
  env: Environment;
}

export interface TaskContext extends RunContext {
  task: Task;
  /** It is about the clean copy in which the task's work is checked, not about the agent's. */
  isClean?: boolean;
  /** A copy outside the project's pool, in place of the one that the task's slot names. */
  seat?: Seat;
  /** The step is done for an engine on another computer, which keeps its recordings and prepares the next. */
  isOnWorker?: boolean;
}

export interface Stepping {
  /** Journals what happens while the step lasts. */
  record(fact: Fact): void;
  /** Lets work that nobody waits for finish before the run lets go. */
  inBackground(work: Promise<void>): void;
}

export function warnOnce({ state, record }: RunContext & Stepping, message: string): void {
  if (!state.warnings.includes(message)) record({ type: 'warned', message });
}

export const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: 'Ralph Studio',
  GIT_AUTHOR_EMAIL: 'ralph-studio@localhost',
  GIT_COMMITTER_NAME: 'Ralph Studio',
  GIT_COMMITTER_EMAIL: 'ralph-studio@localhost',
};

export function repositoryOf(state: RunState): Repository {
  if (!state.spec.repository) throw new Error('This run has no git repository');
  return state.spec.repository;
}

export function workOf({ task }: TaskContext): Work {
  if (!task.work) throw new Error(`"${task.title}" has no work in a copy of the project`);
  return task.work;
}

function withIdentity(repository: Repository | undefined, env: Environment): Environment {
  return repository?.hasIdentity === false ? { ...FALLBACK_IDENTITY, ...env } : env;
}

/**
 * Git never puts this file beside a repository's own settings, and would read others in their place. A process that works
 * in place can, and may still be running, or have outlived its engine.
 */
function dropCommondir(folder: string): void {
  if (existsSync(join(folder, 'commondir')) && existsSync(join(folder, 'config')))
    rmSync(join(folder, 'commondir'), { recursive: true, force: true });
}

export function checkoutOfRepository(repository: Repository, env: Environment): Checkout {
  const { root, gitDir } = repository;
  dropCommondir(join(root, '.git'));
  return {
    cwd: root,
    env: { ...withIdentity(repository, env), ...(gitDir && { GIT_DIR: gitDir, GIT_WORK_TREE: root }) },
  };
}

/** The person's checkout. Its git is not marked as part of the run's tree: a crash lets it finish, not stop halfway. */
export function projectCheckout({ state, env }: RunContext): Checkout {
  return checkoutOfRepository(repositoryOf(state), env);
}

/** The objects that a run has made. They borrow from the person's repository, which gets only what is published. */
export function storeFolder(runFolder: string): string {
  return join(runFolder, 'objects');
}

/** The person's repository, but writing to the run's store. */
export function storeCheckout(context: RunContext): Checkout {
  return makeStore(context.runFolder, projectCheckout(context));
}

export function makeStore(runFolder: string, project: Checkout): Checkout {
  const store = storeFolder(runFolder);
  const alternates = join(store, 'info', 'alternates');
  if (!existsSync(alternates)) {
    for (const name of ['info', 'pack']) mkdirSync(join(store, name), { recursive: true, mode: 0o700 });
    writeFileSync(alternates, `${join(commonFolderOf(project), 'objects')}\n`, PRIVATE_FILE);
  }
  return withEnv(project, { GIT_OBJECT_DIRECTORY: store });
}

/** Holds a folder for each of the project's worktrees, named after its slot, and another for that slot's checks. */
export function poolFolder(projectHome: string): string {
  return join(projectHome, 'worktrees');
}

/** What package managers in the sandbox have fetched for the project. It is kept and cleared as a worktree is. */
export function cachesFolder(projectHome: string): string {
  return join(poolFolder(projectHome), 'caches');
}

/** A worktree's files, and our records beside them. Runs take turns in it. */
export interface Seat {
  home: string;
  /** Named as the person's folder is, which some tools go by. */
  root: string;
}

/** The worktrees of pool 2 are numbered from 2001. */
export const POOL_SIZE = 1000;

export function seatAt({ state, runFolder }: RunContext, slot: number, isClean = false): Seat {
  const home = join(
    poolFolder(join(runFolder, '..', '..')),
    `${state.pool * POOL_SIZE + slot}${isClean ? '-checks' : ''}`,
  );
  return { home, root: join(home, 'files', basename(repositoryOf(state).root) || 'project') };
}

export function seatOf(context: TaskContext): Seat {
  return context.seat ?? seatAt(context, context.task.slot ?? 0, context.isClean);
}

/** The engine looks at a worktree through a repository of its own, so nothing that an agent does with git misleads it. */
export function seatCheckout({ home, root }: Seat, runFolder: string, env: Environment): Checkout {
  const places = { GIT_DIR: join(home, 'git'), GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: storeFolder(runFolder) };
  return { cwd: root, env: { ...FALLBACK_IDENTITY, ...env, ...places, [treeVariable(basename(runFolder))]: 'git' } };
}

export function workCheckout(context: TaskContext): Checkout {
  return seatCheckout(seatOf(context), context.runFolder, context.env);
}

export function setupPlaces(context: TaskContext): SetupPlaces {
  const { root: original, prefix } = repositoryOf(context.state);
  return { root: seatOf(context).root, prefix, original };
}

/** Where the task's agent and checks run. */
export function workFolder(context: TaskContext): string {
  const { state, task } = context;
  return inWorktree(task) ? join(seatOf(context).root, repositoryOf(state).prefix, '.') : state.spec.project;
}

export function taskEnvironment(context: TaskContext): Environment {
  const { state, task } = context;
  const env = withIdentity(state.spec.repository, context.env);
  return {
    ...(inWorktree(task) ? worktreeEnvironment(setupPlaces(context), env) : env),
    RALPH_ITEM: task.id,
    RALPH_STAGE: task.stage,
    RALPH_VISIT: String(tryNumberOf(task)),
    RALPHFLOW_APP: state.spec.flow.name,
    RALPHFLOW_LOOP: task.loop,
  };
}

/** Keeps the task's work while it cannot land. */
export function branchOf({ state, task }: Pick<TaskContext, 'state' | 'task'>): string {
  const { branch, flow } = state.spec;
  return [branch, ...(flow.loops.length > 1 ? [safeName(task.loop)] : []), safeName(task.id)].join('-');
}

/** Holds copies of the task's files that no commit takes. */
export function leftOutFolder({ runFolder, task }: Pick<TaskContext, 'runFolder' | 'task'>): string {
  return join(runFolder, 'left-out', safeName(task.loop), safeName(task.id));
}

/** What the engine itself writes in the project, from the repository's root. An agent's changes to it are dropped. */
export function enginePaths(state: RunState): string[] {
  const { flow } = state.spec;
  const own = [...viewPaths(flow), ...(flow.folder ? [flow.folder] : [])].map(
    (path) => repositoryOf(state).prefix + path,
  );
  return [...own, ...taskFilePaths(state)].flatMap((path) => [path, stagingPath(path)]);
}

/** The task files that lie among the project's own, from the repository's root. */
export function taskFilePaths(state: RunState): string[] {
  const { folder, loops } = state.spec.flow;
  return folder
    ? []
    : loops.flatMap((loop) => markedFileOf(loop) ?? []).map((file) => repositoryOf(state).prefix + file);
}
