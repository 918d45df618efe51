// What happens to a pull request, as lines of the run's progress.
import type { RunState } from '../state';
import { budgetWords, countWords } from '../words';
import { mendLimitOf, roundsOf } from './limits';
import type { Cause, Pull, PullCommand, Seen } from './model';
import { pullOf } from './pull';
import { PULL_WORDS, TROUBLE_WORDS, titleOfPull } from './standing';

interface Line {
  tone: 'info' | 'good' | 'bad' | 'attention';
  text: string;
  detail?: string;
  particulars?: string;
}

export function pullLines(fact: PullCommand, before: RunState, after: RunState): Line[] {
  if (fact.type === 'base-found') {
    const particulars = `${fact.remote}/${fact.branch} at ${fact.commit.slice(0, 7)}`;
    return before.base ? [] : [{ tone: 'info', text: 'The work starts from what your team has shared', particulars }];
  }
  if (fact.type === 'budget-raised')
    return [{ tone: 'info', text: `You raised the budget to ${budgetWords(after.settings.runBudgetUsd)}` }];
  const [was, pull] = [pullOf(before, fact.pull), pullOf(after, fact.pull)];
  const name =
    pull.number === undefined ? `The pull request for "${titleOfPull(after, pull)}"` : `Pull request #${pull.number}`;
  const isRound = after.tasks.length > before.tasks.length;
  const line = was !== pull || isRound ? lineOf(fact, was, pull, after, isRound) : undefined;
  return line ? [{ ...line, text: `${name}: ${line.text}` }] : [];
}

function lineOf(fact: PullCommand, was: Pull, pull: Pull, state: RunState, isRound: boolean): Line | undefined {
  switch (fact.type) {
    case 'pull-pushed':
    case 'pull-moved': {
      const particulars = `${fact.commit.slice(0, 7)} on ${pull.branch}`;
      const text = pull.isTheirs ? 'somebody else changed it, and the run builds on that' : 'its work was sent';
      return { tone: 'info', text, particulars };
    }
    case 'pull-opened':
      return { tone: 'good', text: fact.isDraft ? 'opened as a draft' : 'opened', detail: fact.url };
    case 'pull-described':
      if (was.isDraft === pull.isDraft) return undefined;
      return { tone: 'info', text: pull.isDraft ? 'it is a draft again' : 'it is ready for review' };
    case 'pull-seen':
      return seenLine(was.seen, fact.seen);
    case 'pull-troubled':
      if (was.trouble?.kind === pull.trouble?.kind) return undefined;
      return pull.trouble
        ? { tone: 'attention', text: lowered(TROUBLE_WORDS[pull.trouble.kind]), detail: pull.trouble.message }
        : { tone: 'info', text: 'nothing is in its way any more' };
    case 'pull-answered':
      return { tone: 'info', text: 'an answer was posted' };
    case 'pull-merge-asked':
      return { tone: 'info', text: fact.isAsked ? 'you asked for it to be merged' : 'you no longer want it merged' };
    case 'pull-watched':
      return { tone: 'info', text: fact.isWatched ? 'it is watched again' : 'you stopped watching it' };
    case 'pull-rounds-allowed':
      return { tone: 'info', text: `you allowed ${countWords(fact.rounds, 'round')} of mending in all` };
    case 'mend-requested': {
      const [{ used, limit }, detail] = [roundsOf(state, pull), fact.causes.map(causeWords).join('\n')];
      if (isRound) return { tone: 'info', text: `mending it, round ${used} of ${limit}`, detail };
      if (!pull.lacksMend) return undefined;
      return { tone: 'attention', text: lowered(PULL_WORDS[`out-of-${mendLimitOf(state, pull) ?? 'rounds'}`]), detail };
    }
    default:
      return undefined;
  }
}

function seenLine(was: Seen | undefined, { state, head, ci, hasConflict }: Seen): Line | undefined {
  if (state !== (was?.state ?? 'open'))
    return {
      tone: state === 'merged' ? 'good' : 'info',
      text: state === 'open' ? 'opened again' : lowered(PULL_WORDS[state]),
    };
  if (hasConflict && !was?.hasConflict) return { tone: 'attention', text: lowered(PULL_WORDS.conflict) };
  if (ci === was?.ci && head === was.head) return undefined;
  if (ci === 'failed') return { tone: 'bad', text: 'its checks failed' };
  return ci === 'passed' ? { tone: 'good', text: 'its checks pass' } : undefined;
}

function causeWords(cause: Cause): string {
  if (cause.kind === 'ci') return `${cause.name} failed`;
  return cause.kind === 'remark' ? `${cause.author}: ${cause.text}` : PULL_WORDS.conflict;
}

function lowered(words: string): string {
  return words.replace(/^./, (first) => first.toLowerCase());
}
