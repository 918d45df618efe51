import { loopOf } from '../../flow/flow';
import { chainFor } from '../chain';
import type { Landing, Step, TurnFailure } from '../events';
import type { Item, RunState } from '../state';
import { ask, backToMerge, fail, toMerge } from '../transitions';
import type { Outcome } from './events';
import { afterCheck, afterGuard, afterTurn } from './judging';
import { checksFor, finish, passGate, sendToMend, visit, wrapUp } from './routes';

/** Where an item goes when its step has ended. */
export function afterStep(state: RunState, item: Item, step: Step, outcome: Outcome, at: number): Item {
  switch (outcome.type) {
    case 'workspace-ready': {
      const { base, branch, foreign, backup } = outcome;
      const ready = { ...item, ready: true, base, branch, foreign, backup };
      // A worktree that vanished took its uncommitted work along, so what was said or proven of that work is void.
      if (outcome.fresh && item.base) return redo(state, ready);
      const first = loopOf(state.spec.flow, item.loop).stages[0];
      return first && !item.visits[first.name] ? visit(state, ready, first.name) : ready;
    }
    case 'turn-ended':
      if (outcome.result)
        return afterTurn(state, outcome.result.document ? { ...item, documentAt: at } : item, outcome.result);
      return outcome.failure ? afterFailure(state, item, outcome.failure, at) : item;
    case 'check-ended':
      if (step.kind !== 'check') throw new Error('A check ended that had not started');
      return afterCheck(state, item, { ...step.check, session: step.session }, outcome);
    case 'committed': {
      const { head, left, landing } = outcome;
      const committed = { ...item, head, left, conflicts: [] };
      return passGate(state, landing ? withLanding({ ...committed, base: head }, landing) : committed);
    }
    case 'commit-refused': {
      const reason = outcome.cause === 'hook' ? 'Git refused the commit' : 'The merge conflict is not resolved';
      return sendToMend(state, item, { reason, output: outcome.output });
    }
    case 'merged': {
      const merged = {
        ...toMerge(item),
        merge: { head: outcome.head, target: outcome.target },
        phase: 'recheck' as const,
      };
      const isItemVerified = outcome.head === item.head || checksFor(state, merged).length === 0;
      return isItemVerified ? { ...merged, phase: 'land' } : { ...merged, checks: [] };
    }
    case 'merge-conflicted':
      return sendToMend(
        state,
        { ...item, conflicts: outcome.files },
        { reason: 'It conflicts with work that landed meanwhile', output: outcome.output },
      );
    case 'landed':
      return wrapUp(state, withLanding(item, outcome.landing));
    case 'dropped':
      return wrapUp(state, item);
    case 'delivered':
      return finish(item);
    case 'baseline-taken':
      return { ...item, guardSnapshot: outcome.snapshot };
    case 'guarded':
      return afterGuard(state, item, outcome);
    case 'target-moved':
      return backToMerge(item);
    case 'shelved': {
      // Shelving abandons an unfinished merge, so that has to be tried anew.
      const released: Item = {
        ...backToMerge(item),
        slot: undefined,
        ready: false,
        branch: outcome.branch,
        base: undefined,
        foreign: [],
      };
      return item.conflicts.length ? { ...toMerge(released), conflicts: [], evidence: undefined } : released;
    }
    case 'step-blocked':
      // Work that could not be shelved stays where it is, and keeps its slot until the run is resumed.
      if (step.kind === 'shelve') return { ...backToMerge(item), cannotBeShelved: true };
      return ask(backToMerge(item), { kind: 'blocked', text: outcome.message, output: outcome.output });
    case 'setup-ended':
    case 'step-interrupted':
      return item;
  }
}

function redo(state: RunState, item: Item): Item {
  const unmerged = { ...backToMerge(item), conflicts: [], guardSnapshot: undefined };
  if (item.phase === 'drop') return item;
  if (unmerged.phase === 'merge' || item.conflicts.length) return toMerge(unmerged);
  const stages = loopOf(state.spec.flow, item.loop).stages;
  const lastCommitted = stages
    .slice(
      0,
      stages.findIndex((each) => each.name === item.stage),
    )
    .findLastIndex((each) => each.commit);
  const stage = stages[lastCommitted + 1]?.name ?? item.stage;
  return visit(state, { ...unmerged, visits: { ...item.visits, [stage]: (item.visits[stage] ?? 1) - 1 } }, stage);
}

function withLanding(item: Item, landing: Landing): Item {
  return {
    ...item,
    commits: [...item.commits, ...landing.commits],
    changes: [...item.changes, ...landing.changes],
    stat: landing.stat || item.stat,
  };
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
