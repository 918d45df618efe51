// What an item's tries said of their work, and the commit message that comes of it.
import { loopOf, stageOf } from '../flow/flow';
import { conventional, wrapped } from '../formats/commit-message';
import { paragraphs } from '../formats/markdown';
import type { AgentResult } from './events';
import type { Account, Item, RunState } from './state';

/** The first try says what the task came to. Of the rest, the last few are enough. */
const LATER_ACCOUNTS = 4;

/** A try that changed nothing, or only mended a merge, does not replace the account of the work itself. */
export function withAccount(item: Item, { status, summary, commit_message: message }: AgentResult): Item {
  const { stage, hasChanged, evidence } = item;
  const earlier = item.accounts.filter((each) => each.stage === stage);
  const isMend = item.conflicts.length > 0 || (earlier.length > 0 && item.work !== undefined && !hasChanged);
  const told = { ...item, hasChanged: undefined, summary: (isMend ? item.summary : summary) ?? item.summary };
  if (evidence?.isAboutMessage && message) {
    const accounts = item.accounts.map((each) => (each === earlier[0] ? { ...each, message, isExact: true } : each));
    return { ...told, accounts, isConventional: undefined };
  }
  if (isMend || (status !== 'done' && !hasChanged)) return told;
  const surplus = earlier.length > LATER_ACCOUNTS ? earlier[1] : undefined;
  const accounts = [...item.accounts.filter((each) => each !== surplus), { stage, summary, message, hasChanged }];
  return { ...told, accounts };
}

/** The message of the item's next commit. It is about all that the commit holds, whichever try came last. */
export function commitMessageOf(state: RunState, item: Item): string {
  const { flow } = state.spec;
  const committed = item.work?.commits.flatMap((commit) => commit.stages) ?? [];
  const open = item.accounts.filter(({ stage }) => stage === item.stage || !committed.includes(stage));
  const first = open.find(({ stage }) => stage === item.stage) ?? open.findLast(({ message }) => message);
  if (first?.isExact && first.message) return first.message;

  const hasSeveral = loopOf(flow, item.loop).stages.filter((stage) => stage.commit).length > 1;
  const subject = first?.message ?? (hasSeveral ? `${item.title} (${item.stage})` : item.title);
  const isConventional = item.isConventional || stageOf(flow, item).commitStyle === 'conventional';
  const body = paragraphs([...new Set(tellersOf(open, first).map(({ summary }) => summary))]);
  return paragraphs([isConventional ? conventional(subject) : subject, wrapped(body)]);
}

/** A stage that changes nothing and gives a message is there to describe the whole. Else those that did the work do. */
function tellersOf(open: Account[], first: Account | undefined): Account[] {
  const workers = open.filter(({ hasChanged }) => hasChanged);
  const isScribe = first?.message && !workers.some(({ stage }) => stage === first.stage);
  return first && (isScribe || workers.length === 0) ? [first] : workers;
}
