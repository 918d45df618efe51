// What the sandbox has kept a process from, and what the person lets through.
import type { Outcome } from './events';
import type { Item, Question, RunState } from './state';

export const PERMIT_KINDS = ['host', 'port', 'write', 'read', 'variable', 'sockets', 'network'] as const;

/** `what` is the host, port, path or name. The last two kinds have none. */
export interface Permit {
  kind: (typeof PERMIT_KINDS)[number];
  what: string;
}

export interface Block {
  /** What was tried. */
  tried: Permit;
  /** What would let it through. Absent for what the sandbox is there to keep. */
  permit?: Permit;
}

export function permitWords({ kind, what }: Permit): string {
  switch (kind) {
    case 'host':
      return `reaching ${what}`;
    case 'port':
      return `reaching port ${what} of this computer`;
    case 'write':
      return `writing to ${what}`;
    case 'read':
      return `reading ${what}`;
    case 'variable':
      return `using the variable ${what}`;
    case 'sockets':
      return 'using local sockets';
    case 'network':
      return 'using the whole network';
  }
}

export function isAmong(permits: Permit[], { kind, what }: Permit): boolean {
  return permits.some((each) => each.kind === kind && each.what === what);
}

export function together(...lists: Permit[][]): Permit[] {
  return lists.flat().filter((permit, at, all) => !isAmong(all.slice(0, at), permit));
}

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

/** A block is a question only if the item could not go on after it. `before` is the item as its step left it. */
export function withBlockQuestion(state: RunState, before: Item, after: Item, outcome: Outcome): Item {
  const permits = openPermits(state, before.blocks);
  if (permits.length === 0) return after;
  const asking = (item: Item, lead: string, output?: string): Item => ({
    ...item,
    status: 'waiting',
    question: sandboxQuestion(lead, permits, output),
  });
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
