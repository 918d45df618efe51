// Which sittings of a run are held on the other computer, and when the run comes back.
import type { Flow } from '../flow/flow';
import { usesWorkspace } from '../flow/workspace';
import type { Command } from '../run/events';
import { isPullCommand } from '../run/pulls/model';
import { pullSummariesOf } from '../run/pulls/standing';
import { canWake } from '../run/pulls/tending';
import type { Deliver, RunSettings } from '../run/spec';
import type { RunState } from '../run/state';
import { hasQueue } from '../run/work';

export interface Asking {
  command?: Command;
  overrides?: Partial<RunSettings>;
}

export function sendingNotice(host: string): string {
  return `Uncommitted edits, ignored files and credentials stay here. This run works on ${host}, from your last commit, with that computer’s agents and sign-ins.`;
}

export function unfitForSending(flow: Flow, deliver: Deliver, host: string): string | undefined {
  if (usesWorkspace(flow, 'folder'))
    return `A classic loop works in your folder itself, so it cannot run on ${host}. Run it on this computer.`;
  return deliver === 'in-place'
    ? `Work in your folder itself cannot be done on ${host}. Choose another place for the work, or run it on this computer.`
    : undefined;
}

/** Where the person wants the work, if they say so now. */
export function deliveryAsked({ command, overrides }: Asking): Deliver | undefined {
  return command?.type === 'delivery-chosen' ? command.deliver : overrides?.deliver;
}

/** Work is done there. Stopping a halted run, delivering and hearing of a pull request are done here. */
export function hostOfSitting(state: RunState, asking: Asking, owesAdding: boolean): string | undefined {
  const { command, overrides } = asking;
  const host = overrides?.host ?? state.spec.overrides.host;
  if (!host || command?.type === 'halt-requested') return undefined;
  if (isPullCommand(command)) return command.type === 'mend-requested' ? host : undefined;
  if (state.deliver === 'merge' && hasQueue(state)) return undefined;
  if (command) return command.type === 'delivery-chosen' && canWake(state) ? undefined : host;
  const asked = deliveryAsked(asking);
  const isDelivery = (asked === 'merge' || asked === 'pr') && asked !== (owesAdding ? 'merge' : state.deliver);
  return state.status === 'done' || (isDelivery && canWake(state)) ? undefined : host;
}

/** A schedule's run that is not over holds its schedule back there, and its pull requests are looked after there. */
export function staysThere(state: RunState): boolean {
  const isOver = ['done', 'failed', 'stopped'].includes(state.status);
  return !isOver || pullSummariesOf(state).some(({ isWatched }) => isWatched);
}

/** Adding the work of any other would have this computer go on with its tasks. */
export function canBeAddedNow(state: RunState): boolean {
  return state.deliver === 'branch' && state.status !== 'waiting' && canWake(state);
}
