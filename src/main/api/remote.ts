import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../core/problem';
import { furnish, isInUse, openCheckout, ownFlags, refreshCheckout, withCheckout } from '../remote/checkout';
import { lookAtRun, packForRun, readPiece, releaseRun, scheduledRuns, settleHere, takeRun } from '../remote/hosting';
import { remoteOf } from '../remote/remote';
import type { Engine } from '../runs/engine';
import { saveSchedule } from '../schedules/manage';
import type { Handler, Handlers } from './base';

const handlers: Handlers<'remote'> = {
  open: openCheckout,
  settle: settleHere,
  take: takeRun,
  look: lookAtRun,
  pack: packForRun,
  read: readPiece,
  release: releaseRun,
  refresh: (engine, { project, kit }) => refreshCheckout(engine, project, kit),
  saveSchedule: async (engine, { project, saving, flags, kit }) => {
    await withCheckout(engine, project, () => {
      // A run that is going keeps the files that it has.
      const files = kit.files.filter(({ path }) => !existsSync(join(project, path)));
      return isInUse(engine, project)
        ? furnish(engine, project, { ...kit, files }, false)
        : furnish(engine, project, kit, true);
    });
    return saveSchedule(engine, { ...saving, project }, ownFlags(flags));
  },
  scheduled: (engine, { project }) => scheduledRuns(engine, project),
};

/** They start whatever they are given, so only the person's own link may call them. */
function onlyLinked(handle: Handler<never, unknown>): Handler<never, unknown> {
  return (engine: Engine, input, call) => {
    if (!call.isLinked) throw new Problem('Only another computer of yours can ask for that.', 'forbidden');
    return handle(engine, input, call);
  };
}

export const remote = Object.fromEntries(
  Object.entries(handlers).map(([name, handle]) => [name, onlyLinked(handle)]),
) as Handlers<'remote'>;

export const away: Handlers<'away'> = {
  reconnect: (engine) => remoteOf(engine).wake(),
  giveUp: (engine, ref) => remoteOf(engine).giveUp(ref),
};
