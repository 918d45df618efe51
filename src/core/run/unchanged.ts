// The level at which an item ends, and the one question about all those in which nothing was changed.
import { loopOf } from '../flow/flow';
import { blankProof } from '../proof/proof';
import type { Resolution } from './events';
import { restarted } from './items';
import { type DoneItem, type Item, inWorktree, type Question, type RunState } from './state';
import { hasChosen, resolvedAs } from './work';

/** `commit` is what has landed. */
export function withFinalProof(state: RunState, item: Item, commit?: string): Item {
  const loop = loopOf(state.spec.flow, item.loop);
  const visited = loop.stages.filter(({ name, isOpinion }) => item.visits[name] && !isOpinion);
  const last = visited.at(-1);
  // One that ends in a report is there to look, and commits only what it has had to mend.
  const wasToChange =
    !(last?.document || last?.findings) &&
    visited.some((stage) => stage.commit) &&
    visited.some(
      ({ agent, readOnly, document, findings, produces }) => agent && !(readOnly || document || findings || produces),
    );
  // In place, only the checks look at the files.
  const isIdle = inWorktree(item) ? !item.hasCommitted && item.commits.length === 0 : item.hasCommitted === false;
  if (isIdle && wasToChange) {
    const level = resolvedAs(item, 'copy').length ? 'unchecked' : 'unchanged';
    return { ...item, proof: { ...blankProof(level), flaky: item.flaky } };
  }
  const proof = item.proof ?? (wasToChange || item.commits.length ? blankProof('unchecked') : undefined);
  return { ...item, proof: proof && { ...proof, commit } };
}

/** It is finished with nothing changed, and the person has not said that this is right. */
export function isUnconfirmed(item: Item): boolean {
  return item.status === 'done' && item.proof?.level === 'unchanged' && !hasChosen(item, 'tick');
}

export function awaitsWord(item: Item): boolean {
  return isUnconfirmed(item) && !hasChosen(item, 'leave-open');
}

export function unchangedQuestion({ items }: RunState): Question {
  const idle = items.filter(awaitsWord);
  const [what, them] = idle.length === 1 ? [`"${idle[0]?.title}"`, 'it'] : [`${idle.length} tasks`, 'them'];
  const option = (
    title: string,
    text: string,
    choice: 'tick' | 'send-back' | 'leave-open',
  ): NonNullable<Question['options']>[number] => ({
    title,
    text,
    tradeoffs: '',
    resolution: { choice },
  });
  return {
    kind: 'unchanged',
    text: `The agent changed nothing for ${what}, so nothing is verified. Was there nothing to do?`,
    output: idle.map(({ title, summary }) => `${title}${summary ? `: ${summary}` : ''}`).join('\n'),
    options: [
      option('Nothing had to be done', `Count ${them} as finished.`, 'tick'),
      option('Try again', `Give ${them} to the agent again.`, 'send-back'),
      option(`Leave ${them} open`, 'End the run, with no box ticked.', 'leave-open'),
    ],
  };
}

export function withWord(state: RunState, resolution: Resolution, text: string): RunState {
  const remark =
    `An earlier try at this task changed nothing, and the person says that there is work to do. ${text}`.trim();
  const answered = (item: DoneItem): Item =>
    resolution.choice === 'send-back'
      ? { ...restarted(state, item), remarks: [...item.remarks, remark] }
      : { ...item, question: undefined, resolutions: [...item.resolutions, resolution] };
  return {
    ...state,
    items: state.items.map((item) => (item.status === 'done' && awaitsWord(item) ? answered(item) : item)),
  };
}
