import { chainFor } from './chain';
import type { Outcome, Step, TryFailure } from './events';
import { questionOf } from './holds';
import { afterGuard, afterTry } from './judging';
import { afterLanding, afterMerge, afterRefusal } from './landing';
import { afterCheck, afterProving } from './proving';
import { onlyMerges } from './pulls/pull';
import { enterStage, firstStageOf, passGate, sendToMend, wrapUp } from './routes';
import type { RunState } from './state';
import type { Task } from './task';
import { ask, backToMerge, fail, finish, inTry, toMerge } from './transitions';
import { worksApart } from './work';

/** Where a task goes when its step has ended. */
export function afterStep(state: RunState, task: Task, step: Step, outcome: Outcome, at: number): Task {
  switch (outcome.type) {
    case 'workspace-ready': {
      const ready = { ...task, ready: true };
      if (outcome.isLost) return redo(state, ready);
      const first = firstStageOf(state, task);
      if (!first || task.tries[first]) return ready;
      // Resolving what a merge of the base leaves uses up no try.
      const entered = enterStage(state, task.mend?.base ? { ...ready, forgiven: { [first]: 1 } } : ready, first);
      return onlyMerges(task) ? toMerge(entered) : entered;
    }
    case 'turn-ended': {
      const ended = outcome.isLost ? { ...task, ready: false } : task;
      if (outcome.result)
        return afterTry(state, outcome.result.document ? { ...ended, documentAt: at } : ended, outcome.result);
      return outcome.failure ? afterFailure(state, ended, outcome.failure, at) : ended;
    }
    case 'check-ended':
      return afterCheck(state, task, step, outcome);
    case 'work-checked':
      return afterProving(state, task);
    case 'baseline-found':
      return worksApart(state, task) ? task : { ...task, hasBaseline: true };
    case 'committed':
      return passGate(state, {
        ...task,
        conflicts: [],
        hasCommitted: task.hasCommitted || Boolean(task.work?.commits.length),
      });
    case 'commit-refused':
      return afterRefusal(state, task, outcome);
    case 'merged':
      return afterMerge(state, task, outcome);
    case 'merge-conflicted':
      return sendToMend(
        state,
        { ...task, conflicts: outcome.files },
        {
          reason: task.mend?.base ? 'It conflicts with newer work' : 'It conflicts with work that landed meanwhile',
          output: outcome.output,
        },
      );
    case 'landed':
      return afterLanding(state, task, outcome.landing);
    case 'dropped':
      return wrapUp(state, { ...task, work: undefined, branch: undefined });
    case 'delivered':
      return finish(task);
    case 'baseline-taken':
      return { ...task, guardSnapshot: outcome.snapshot };
    case 'guarded':
      return afterGuard(state, task, outcome);
    case 'target-moved':
      return backToMerge(task);
    case 'shelved':
      return { ...backToMerge(task), slot: undefined, ready: false, branch: outcome.branch, shelved: outcome.commit };
    case 'step-held':
      return ask(backToMerge(task), questionOf(state, task, outcome.hold));
    case 'step-blocked':
      if ('isWithin' in step) return task;
      // Work that could not be shelved stays where it is, and keeps its slot until the run is resumed.
      if (step.kind === 'shelve') return { ...backToMerge(task), cannotBeShelved: true };
      return ask(backToMerge(task), { kind: 'blocked', text: outcome.message, output: outcome.output });
    case 'setup-ended':
    case 'step-interrupted':
      return task;
  }
}

/** What was said or proven of work that has vanished is void. Doing it again uses up no try. */
function redo(state: RunState, task: Task): Task {
  if (task.phase === 'drop') return task;
  const stage = firstStageOf(state, task) ?? task.stage;
  const tries = { [stage]: (task.tries[stage] ?? 1) - 1 };
  const blank = {
    conflicts: [],
    accounts: [],
    checks: [],
    proof: undefined,
    hasCommitted: undefined,
    frozen: {},
    guardSnapshot: undefined,
  };
  const again = enterStage(state, { ...task, ...blank, tries }, stage);
  return task.phase === 'turn' && task.stage === stage ? { ...again, retries: task.retries } : again;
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
