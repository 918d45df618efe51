import { type ContenderSummary, contenderOf } from '../best/contender';
import { type Proof, verifies } from '../proof/proof';
import { isOverBudget, needsBudget } from './budget';
import type { Shortage, ToolCounts, ToolKind } from './events';
import { type PullSummary, pullSummariesOf } from './pulls/standing';
import { hasOnlyTendingLeft } from './pulls/tending';
import type { Deliver } from './spec';
import { isActive, type Job, type RunState, type RunStatus, waitOf } from './state';
import { hasPassed, isSettled, type Task, taskKey } from './task';
import { hasQueue } from './work';

export interface Spend {
  /** Undefined when no agent has reported a cost. */
  costUsd?: number;
  /** Some try ended without reporting its cost, so the true figure is higher. */
  partial: boolean;
  /** Some of it comes from a table of prices. */
  estimated?: boolean;
  inputTokens: number;
  outputTokens: number;
}

/** A run in a list. */
export interface RunSummary {
  id: string;
  project: string;
  title: string;
  flow: string;
  /** It runs one of the project's own flows, not a template directly. */
  isFlow: boolean;
  /** The task file that it was started from. */
  taskFile?: string;
  /** The run that it was branched from. */
  branchedFrom?: string;
  /** The schedule that began it. */
  schedule?: string;
  /** The other computer that does its work. */
  host?: string;
  /** In a list: it is there now. With `lostAt`, nothing has been heard of it since. */
  away?: { host: string; lostAt?: number; trouble?: string; isUnsent: boolean };
  /** Its part in a best of several. */
  contender?: ContenderSummary;
  /** In a list: it speaks for its group, in which the person has yet to pick. That is counted in `needsYou`. */
  awaitsPick?: boolean;
  status: RunStatus;
  /** Nothing of it is at work, for want of this. */
  queuedFor?: Shortage;
  verified: boolean;
  /** Verified, and each verified task is proven, not only checked. */
  isProven: boolean;
  /** It only plans, reviews or researches. */
  nothingToVerify: boolean;
  resumable: boolean;
  undone: boolean;
  /** The work that it had not delivered was thrown away. */
  discarded: boolean;
  deliver: Deliver;
  /** Work has landed on the run's own branch, and waits there to be added to the person's. */
  awaitsAdding: boolean;
  /** Those that hold work, opened or not. Absent without any. */
  pulls?: PullSummary[];
  /** Its own tasks are over, and it goes on only for its pull requests. */
  onlyTends?: boolean;
  settled: number;
  total: number;
  /** Open questions, interactive tries that wait for the person, a used-up budget, and pull requests that are stuck. */
  needsYou: number;
  awaitsTyping: boolean;
  spend: Spend;
  /** It cannot go on until its budget is raised. */
  overBudget: boolean;
  startedAt: number;
  elapsedMs: number;
}

export function summarise(state: RunState): RunSummary {
  const { id, project, title, flow, branchedFrom } = state.spec;
  const verified = state.status === 'done' && state.verified;
  // A mend, and a task that only reviewed or that was stored without a proof, counts neither way.
  const levels = state.tasks.flatMap(({ proof, mend }) =>
    proof && !mend && (proof.commit || !proof.tree) ? proof.level : [],
  );
  const pulls = pullSummariesOf(state);
  // A budget that a mend has used up is counted once.
  const stuck = pulls.filter(
    ({ needsYou, standing }) => needsYou && !(standing === 'out-of-budget' && needsBudget(state)),
  );
  return {
    id,
    project,
    title,
    flow: flow.name,
    isFlow: flow.folder !== undefined,
    branchedFrom: branchedFrom?.run,
    taskFile: flow.folder || branchedFrom ? undefined : flow.loops.find((loop) => loop.taskFile)?.taskFile,
    schedule: state.settings.schedule,
    host: state.settings.host || undefined,
    contender: contenderOf(state),
    status: state.status,
    queuedFor: state.status === 'running' && !state.tasks.some((task) => task.step) ? state.shortage : undefined,
    verified,
    isProven: verified && levels.length > 0 && levels.every((level) => level === 'proven'),
    nothingToVerify: flow.loops.every((loop) => loop.scratch),
    resumable: isResumable(state),
    undone: state.undoneBy !== undefined,
    discarded: state.isCleared === true,
    deliver: state.deliver,
    awaitsAdding: state.deliver === 'branch' && !state.discarded && hasQueue(state),
    pulls: pulls.length ? pulls : undefined,
    onlyTends: (state.isTending && hasOnlyTendingLeft(state)) || undefined,
    ...taskCount(state),
    needsYou:
      stuck.length +
      (state.discarded || state.status === 'stopped'
        ? 0
        : state.tasks.filter((task) => task.question || waitOf(state, task)).length + Number(needsBudget(state))),
    awaitsTyping: state.tasks.some((task) => waitOf(state, task)),
    spend: spendOf(state.jobs),
    overBudget: state.status !== 'done' && isOverBudget(state),
    startedAt: state.startedAt,
    elapsedMs: state.elapsedMs,
  };
}

/** A loop with a tracker has its agents for tasks, so its tasks are those of the tracker. */
export function taskCount({ tasks, trackers }: RunState, onlyLoop?: string): Pick<RunSummary, 'settled' | 'total'> {
  const counts = (loop: string): boolean => (onlyLoop ?? loop) === loop;
  const own = tasks.filter(({ loop }) => counts(loop) && !trackers[loop]?.progress);
  const tracked = Object.entries(trackers).flatMap(([loop, { progress }]) => (counts(loop) && progress) || []);
  return {
    settled: tracked.reduce((sum, { completed }) => sum + completed, own.filter(isSettled).length),
    total: tracked.reduce((sum, { total }) => sum + total, own.length),
  };
}

export function isResumable(state: RunState): boolean {
  return !isActive(state.status) && state.status !== 'done' && !state.discarded;
}

/** Without a proof, as in runs of version 1 and for work that is not kept, it is enough that its checks passed. */
export function isTaskVerified(task: Task): boolean {
  if (task.status !== 'done' || task.mark) return false;
  return task.proof ? verifies(task.proof) : task.checks.length > 0 && task.checks.every(hasPassed);
}

/** Done, and all work that was meant to be committed or checked is verified. Planning and reviewing have nothing to prove. */
export function isVerified(state: RunState): boolean {
  const worked = state.tasks.filter(
    (task) => task.status === 'done' && !task.mark && (task.proof || task.commits.length + task.checks.length > 0),
  );
  return state.status === 'done' && worked.length > 0 && worked.every(isTaskVerified);
}

/** What was shown of it, once it is finished. */
export function proofOfTask({ status, proof }: Task): Proof | undefined {
  return status === 'done' ? proof : undefined;
}

export function spendOf(jobs: Job[]): Spend {
  const spend: Spend = { partial: false, inputTokens: 0, outputTokens: 0 };
  for (const { kind, status, usage } of jobs) {
    if (kind !== 'turn' || (status === 'running' && !usage)) continue;
    if (usage?.costUsd === undefined || usage.isPartial) spend.partial = true;
    if (usage?.costUsd !== undefined) spend.costUsd = (spend.costUsd ?? 0) + usage.costUsd;
    if (usage?.isEstimate) spend.estimated = true;
    spend.inputTokens += usage?.inputTokens ?? 0;
    spend.outputTokens += usage?.outputTokens ?? 0;
  }
  return spend;
}

export function toolsOf(jobs: Job[]): ToolCounts {
  const total: ToolCounts = {};
  for (const [kind, count] of jobs.flatMap((job) => Object.entries(job.tools))) {
    total[kind as ToolKind] = (total[kind as ToolKind] ?? 0) + count;
  }
  return total;
}

/** The keys of the tasks that cannot start because something that they need, near or far, has failed. */
export function blockedTasks(state: RunState): Set<string> {
  const dependants = new Map<string, string[]>();
  for (const task of state.tasks.filter((each) => each.status === 'todo')) {
    for (const need of task.needs.map((id) => taskKey(task.loop, id))) {
      const list = dependants.get(need) ?? [];
      list.push(task.key);
      dependants.set(need, list);
    }
  }
  const failed = state.tasks.filter((task) => task.status === 'failed');
  const blocked = new Set(failed.flatMap((task) => dependants.get(task.key) ?? []));
  for (const key of blocked) for (const next of dependants.get(key) ?? []) blocked.add(next);
  return blocked;
}
