import { loopOf } from '../../flow/flow';
import { chainFor } from '../chain';
import type { Landing, Step, TryFailure } from '../events';
import type { RunState } from '../state';
import { ask, backToMerge, fail, inTry, toLand, toMerge } from '../transitions';
import type { Version1Task as Task } from '../version-1-task';
import type { Outcome } from './events';
import { afterCheck, afterGuard, afterTry } from './judging';
import { checksFor, enterStage, finish, passGate, sendToMend, wrapUp } from './routes';

/** Where a task goes when its step has ended. */
export function afterStep(state: RunState, task: Task, step: Step, outcome: Outcome, at: number): Task {
  switch (outcome.type) {
    case 'workspace-ready': {
      const { base, branch, foreign, backup } = outcome;
      const ready = { ...task, ready: true, base, branch, foreign, backup };
      // A worktree that vanished took its uncommitted work along, so what was said or proven of that work is void.
      if (outcome.fresh && task.base) return redo(state, ready);
      const first = loopOf(state.spec.flow, task.loop).stages[0];
      return first && !task.tries[first.name] ? enterStage(state, ready, first.name) : ready;
    }
    case 'turn-ended':
      if (outcome.result)
        return afterTry(state, outcome.result.document ? { ...task, documentAt: at } : task, outcome.result);
      return outcome.failure ? afterFailure(state, task, outcome.failure, at) : task;
    case 'check-ended':
      if (step.kind !== 'check') throw new Error('A check ended that had not started');
      return afterCheck(state, task, { ...step.check, session: step.session }, outcome);
    case 'committed': {
      const { head, left, landing } = outcome;
      const committed = { ...task, head, left, conflicts: [] };
      return passGate(state, landing ? withLanding({ ...committed, base: head }, landing) : committed);
    }
    case 'commit-refused': {
      const reason = outcome.cause === 'hook' ? 'Git refused the commit' : 'The merge conflict is not resolved';
      return sendToMend(state, task, { reason, output: outcome.output });
    }
    case 'merged': {
      const merged = {
        ...toMerge(task),
        merge: { head: outcome.head, target: outcome.target },
        phase: 'recheck' as const,
      };
      const isTaskVerified = outcome.head === task.head || checksFor(state, merged).length === 0;
      return isTaskVerified ? toLand(merged) : { ...merged, checks: [] };
    }
    case 'merge-conflicted':
      return sendToMend(
        state,
        { ...task, conflicts: outcome.files },
        { reason: 'It conflicts with work that landed meanwhile', output: outcome.output },
      );
    case 'landed':
      return wrapUp(state, withLanding(task, outcome.landing));
    case 'dropped':
      return wrapUp(state, task);
    case 'delivered':
      return finish(task);
    case 'baseline-taken':
      return { ...task, guardSnapshot: outcome.snapshot };
    case 'guarded':
      return afterGuard(state, task, outcome);
    case 'target-moved':
      return backToMerge(task);
    case 'shelved': {
      // Shelving abandons an unfinished merge, so that has to be tried anew.
      const released: Task = {
        ...backToMerge(task),
        slot: undefined,
        ready: false,
        branch: outcome.branch,
        base: undefined,
        foreign: [],
      };
      return task.conflicts.length ? { ...toMerge(released), conflicts: [], evidence: undefined } : released;
    }
    case 'step-blocked':
      // Work that could not be shelved stays where it is, and keeps its slot until the run is resumed.
      if (step.kind === 'shelve') return { ...backToMerge(task), cannotBeShelved: true };
      return ask(backToMerge(task), { kind: 'blocked', text: outcome.message, output: outcome.output });
    case 'setup-ended':
    case 'step-interrupted':
      return task;
  }
}

function redo(state: RunState, task: Task): Task {
  const unmerged = { ...backToMerge(task), conflicts: [], guardSnapshot: undefined };
  if (task.phase === 'drop') return task;
  if (unmerged.phase === 'merge' || task.conflicts.length) return toMerge(unmerged);
  const stages = loopOf(state.spec.flow, task.loop).stages;
  const lastCommitted = stages
    .slice(
      0,
      stages.findIndex((each) => each.name === task.stage),
    )
    .findLastIndex((each) => each.commit);
  const stage = stages[lastCommitted + 1]?.name ?? task.stage;
  return enterStage(state, { ...unmerged, tries: { ...task.tries, [stage]: (task.tries[stage] ?? 1) - 1 } }, stage);
}

function withLanding(task: Task, landing: Landing): Task {
  return {
    ...task,
    commits: [...task.commits, ...landing.commits],
    changes: [...task.changes, ...landing.changes],
    stat: landing.stat || task.stat,
  };
}

function afterFailure(state: RunState, task: Task, failure: TryFailure, at: number): Task {
  switch (failure.kind) {
    case 'denied':
      return ask(task, { kind: 'permission', text: failure.message, permissions: failure.permissions });
    case 'over-budget':
      return enterStage(state, task, task.stage, { reason: failure.message, output: '' });
    case 'limited':
    case 'signed-out':
    case 'unpaid':
    case 'missing':
      // The agent's trouble, not the task's: it uses up no retry.
      return task;
    case 'no-result':
    case 'crash':
    case 'timeout': {
      const { maxRetries, retryDelayMs, backoffMultiplier, maxBackoffMs } = state.settings;
      const failed = { ...inTry(task), retries: task.retries + 1, lastFailure: failure.message };
      // However few retries there are, each agent of the chain gets its chance.
      if (failed.retries > Math.max(maxRetries, chainFor(state, task).length - 1)) return fail(failed, failure.message);
      return {
        ...failed,
        notBefore:
          at + Math.min(retryDelayMs * backoffMultiplier ** task.retries, Math.max(maxBackoffMs, retryDelayMs)),
      };
    }
  }
}
