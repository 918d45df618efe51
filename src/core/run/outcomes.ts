import { loopOf } from '../flow/flow';
import { chainFor } from './chain';
import type { Outcome, Step, TurnFailure } from './events';
import { questionOf } from './holds';
import { afterGuard, afterTurn } from './judging';
import { afterLanding, afterMerge, afterRefusal } from './landing';
import { afterCheck, afterProving } from './proving';
import { passGate, sendToMend, visit, wrapUp } from './routes';
import type { Item, RunState } from './state';
import { ask, backToMerge, fail, finish } from './transitions';
import { worksApart } from './work';

/** Where an item goes when its step has ended. */
export function afterStep(state: RunState, item: Item, step: Step, outcome: Outcome, at: number): Item {
  switch (outcome.type) {
    case 'workspace-ready': {
      const ready = { ...item, ready: true };
      if (outcome.isLost) return redo(state, ready);
      const first = loopOf(state.spec.flow, item.loop).stages[0];
      return first && !item.visits[first.name] ? visit(state, ready, first.name) : ready;
    }
    case 'turn-ended': {
      const ended = outcome.isLost ? { ...item, ready: false } : item;
      if (outcome.result)
        return afterTurn(state, outcome.result.document ? { ...ended, documentAt: at } : ended, outcome.result);
      return outcome.failure ? afterFailure(state, ended, outcome.failure, at) : ended;
    }
    case 'check-ended':
      return afterCheck(state, item, step, outcome);
    case 'work-checked':
      return afterProving(state, item);
    case 'baseline-found':
      return worksApart(state, item) ? item : { ...item, hasBaseline: true };
    case 'committed':
      return passGate(state, {
        ...item,
        conflicts: [],
        hasCommitted: item.hasCommitted || Boolean(item.work?.commits.length),
      });
    case 'commit-refused':
      return afterRefusal(state, item, outcome);
    case 'merged':
      return afterMerge(state, item, outcome);
    case 'merge-conflicted':
      return sendToMend(
        state,
        { ...item, conflicts: outcome.files },
        { reason: 'It conflicts with work that landed meanwhile', output: outcome.output },
      );
    case 'landed':
      return afterLanding(state, item, outcome.landing);
    case 'dropped':
      return wrapUp(state, { ...item, work: undefined, branch: undefined });
    case 'delivered':
      return finish(item);
    case 'baseline-taken':
      return { ...item, guardSnapshot: outcome.snapshot };
    case 'guarded':
      return afterGuard(state, item, outcome);
    case 'target-moved':
      return backToMerge(item);
    case 'shelved':
      return { ...backToMerge(item), slot: undefined, ready: false, branch: outcome.branch, shelved: outcome.commit };
    case 'step-held':
      return ask(backToMerge(item), questionOf(state, item, outcome.hold));
    case 'step-blocked':
      if ('isWithin' in step) return item;
      // Work that could not be shelved stays where it is, and keeps its slot until the run is resumed.
      if (step.kind === 'shelve') return { ...backToMerge(item), cannotBeShelved: true };
      return ask(backToMerge(item), { kind: 'blocked', text: outcome.message, output: outcome.output });
    case 'setup-ended':
    case 'step-interrupted':
      return item;
  }
}

/** What was said or proven of work that has vanished is void. Doing it again uses up no try. */
function redo(state: RunState, item: Item): Item {
  if (item.phase === 'drop') return item;
  const stage = loopOf(state.spec.flow, item.loop).stages[0]?.name ?? item.stage;
  const visits = { [stage]: (item.visits[stage] ?? 1) - 1 };
  const blank = {
    conflicts: [],
    accounts: [],
    checks: [],
    proof: undefined,
    hasCommitted: undefined,
    frozen: {},
    guardSnapshot: undefined,
  };
  const again = visit(state, { ...item, ...blank, visits }, stage);
  return item.phase === 'turn' && item.stage === stage ? { ...again, attempts: item.attempts } : again;
}

function afterFailure(state: RunState, item: Item, failure: TurnFailure, at: number): Item {
  switch (failure.kind) {
    case 'denied':
      return ask(item, { kind: 'permission', text: failure.message, permissions: failure.permissions });
    case 'over-budget':
      return visit(state, item, item.stage, { reason: failure.message, output: '' });
    case 'limited':
    case 'signed-out':
    case 'unpaid':
    case 'missing':
      // The agent's trouble, not the item's: it uses up no attempt.
      return item;
    case 'no-result':
    case 'crash':
    case 'timeout': {
      const { maxRetries, retryDelayMs, backoffMultiplier, maxBackoffMs } = state.settings;
      const failed = { ...item, attempts: item.attempts + 1, lastAttempt: failure.message };
      // However few retries there are, each agent of the chain gets its chance.
      if (failed.attempts > Math.max(maxRetries, chainFor(state, item).length - 1))
        return fail(failed, failure.message);
      return {
        ...failed,
        notBefore:
          at + Math.min(retryDelayMs * backoffMultiplier ** item.attempts, Math.max(maxBackoffMs, retryDelayMs)),
      };
    }
  }
}
