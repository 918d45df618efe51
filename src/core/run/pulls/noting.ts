// The book-keeping for a fact about a pull request. One that says nothing new gives the same state back.
import type { RunState } from '../state';
import type { PullCommand } from './model';
import { amendPull, pullOf } from './pull';

/** The run's clock is left alone, because these also reach a journal that no engine is driving. */
export function notePull(state: RunState, fact: PullCommand, at: number): RunState {
  switch (fact.type) {
    case 'base-found': {
      const base = { remote: fact.remote, branch: fact.branch, commit: fact.commit };
      return JSON.stringify(base) === JSON.stringify(state.base) ? state : { ...state, base };
    }
    case 'budget-raised': {
      const [{ settings, spec }, { runBudgetUsd }] = [state, fact];
      if (runBudgetUsd <= settings.runBudgetUsd) return state;
      const overrides = { ...spec.overrides, runBudgetUsd };
      return { ...state, settings: { ...settings, runBudgetUsd }, spec: { ...spec, overrides } };
    }
    case 'pull-pushed':
      return withPush(state, fact.pull, fact.commit, at);
    case 'pull-moved':
      return withPush(withPush(state, fact.pull, fact.holds, at), fact.pull, fact.commit, at);
    case 'pull-opened': {
      const { number, url, isDraft, digest: described } = fact;
      const isKnown = pullOf(state, fact.pull).number === number;
      return isKnown ? state : amendPull(state, fact.pull, { number, url, isDraft, described });
    }
    case 'pull-described':
      return amendPull(state, fact.pull, { described: fact.digest, isDraft: fact.isDraft });
    case 'pull-status-set':
      return amendPull(state, fact.pull, { status: { commit: fact.commit, digest: fact.digest } });
    case 'pull-seen': {
      const { head, ci, hasConflict } = fact.seen;
      return amendPull(state, fact.pull, { seen: { state: fact.seen.state, head, ci, hasConflict } });
    }
    case 'pull-troubled':
      return amendPull(state, fact.pull, { trouble: fact.trouble });
    case 'pull-answered':
      return amendPull(state, fact.pull, {
        answered: [...new Set([...pullOf(state, fact.pull).answered, fact.cause])],
      });
    case 'pull-merge-asked':
      return amendPull(state, fact.pull, { isMergeAsked: fact.isAsked || undefined });
    case 'pull-watched':
      return amendPull(state, fact.pull, { isUnwatched: !fact.isWatched || undefined });
    case 'pull-rounds-allowed':
      return amendPull(state, fact.pull, { rounds: fact.rounds });
    case 'mend-requested':
      return state;
  }
}

/** Only a commit that was waiting counts, so word of an earlier push cannot set the record back. */
function withPush(state: RunState, branch: string, commit: string | undefined, at: number): RunState {
  const { unpushed } = pullOf(state, branch);
  const position = unpushed.findIndex((each) => each.commit === commit);
  if (position < 0) return state;
  return amendPull(state, branch, {
    pushed: commit,
    pushedAt: at,
    unpushed: unpushed.slice(position + 1),
    isTheirs: undefined,
    lacksMend: undefined,
  });
}
