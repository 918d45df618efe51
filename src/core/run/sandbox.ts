// What a run's sandbox lets through, and when a block becomes a question.
import type { Outcome } from './events';
import { type Block, isAmong, type Permit, permitWords, together } from './permits';
import type { RunState } from './state';
import type { Question, Task } from './task';
import { ask } from './transitions';

/** Those of the project's settings, and those given since the run last started. */
export function permitsOf({ settings, permits }: RunState): Permit[] {
  return together(settings.permits ?? [], permits);
}

/** What would let these through, and has been neither allowed nor refused. */
export function openPermits(state: RunState, blocks: Block[] = []): Permit[] {
  const settled = [...permitsOf(state), ...state.declined];
  return together(blocks.flatMap(({ permit }) => permit ?? [])).filter((permit) => !isAmong(settled, permit));
}

export function sandboxQuestion(lead: string, permits: Permit[], output?: string): Question {
  return {
    kind: 'sandbox',
    text: `${lead} The sandbox kept it from ${permits.map(permitWords).join(', and from ')}.`,
    output,
    permits,
  };
}

/** A block is a question only if the task could not go on after it. `before` is the task as its step left it. */
export function withBlockQuestion(state: RunState, before: Task, after: Task, outcome: Outcome): Task {
  const permits = openPermits(state, before.blocks);
  if (permits.length === 0) return after;
  const asking = (task: Task, lead: string, output?: string): Task => ask(task, sandboxQuestion(lead, permits, output));
  if (outcome.type === 'turn-ended') {
    const { failure, result } = outcome;
    if (failure && ['crash', 'no-result', 'timeout', 'signed-out'].includes(failure.kind) && !outcome.isLost)
      return asking(before, `${failure.message.replace(/\.$/, '')}.`);
    const words = result?.status === 'fail' ? `${result.findings ?? ''}\n${result.summary ?? ''}`.trim() : '';
    if (/sandbox/i.test(words) || permits.some(({ what }) => what && words.includes(what)))
      return asking(before, 'The agent could not do the task.', words);
  }
  if (outcome.type === 'step-blocked' && after.question)
    return asking(after, outcome.message.replace(/(?<=\.) .*/s, ''), outcome.output);
  if (after.status === 'failed') return asking(after, `${after.trouble}.`, after.evidence?.output);
  return after.question?.kind === 'stalled' ? asking(after, 'The checks keep failing.', after.question.output) : after;
}

/** Every process of the run, in all its sittings, ran in the sandbox. */
export function isSandboxed({ settings, wasUnconfined }: RunState): boolean {
  return settings.sandbox === 'on' && !wasUnconfined;
}

export function sandboxNotice({ sandboxLack }: RunState['settings']): string | undefined {
  return sandboxLack && `This run is not sandboxed. ${sandboxLack}`;
}
