// The engine that another computer's window or command works with. It outlives their connections.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../core/problem';
import { ownBuild } from '../computers/build';
import { WindowPerson } from '../engine/window-person';
import { watchedRuns } from '../pulls/watched';
import { hasScheduleOn } from '../schedules/store';
import { takeLock, tokenOf } from '../system/lock';
import { dataHome } from '../system/paths';
import { openHost } from './host';
import type { ServerControls } from './server-controls';
import { residentsIn } from './socket/address';
import { serveSocket } from './socket/serve';

const IDLE_SECONDS = 600;
const LOOKS_WHILE_IDLE = 20;

/** Until `stop`, or until it has had nothing to do for a while. It returns at once if this build's is up already. */
export async function reside(stop: AbortSignal, log: (line: string) => void): Promise<void> {
  const [home, build, since] = [dataHome(), ownBuild(), Date.now()];
  const purpose = tokenOf(build);
  const release = takeLock(join(home, 'resident'), purpose, (others) =>
    others.find((each) => each.purpose === purpose),
  );
  if (typeof release !== 'function') return;
  process.chdir(homedir());
  const host = openHost({ loginShell: true, person: new WindowPerson() }, (context) => {
    const server = withoutPort(context.server);
    return serveSocket({ ...context, server }, { build, since });
  });
  const socket = await host.serve();
  host.stayUp(log);

  // After an update, the newer engine takes over the schedules and pull requests.
  const isRelieved = (): boolean => residentsIn(home).some(({ resident }) => resident.since > since);
  const isNeeded = (): boolean =>
    host.engine.busy || socket.hasClients() || (!isRelieved() && (hasScheduleOn(home) || watchedRuns(home).length > 0));
  const idleMs = (Number(process.env.RALPH_STUDIO_IDLE_SECONDS) || IDLE_SECONDS) * 1000;
  for (let idleLooks = 0; idleLooks < LOOKS_WHILE_IDLE && !stop.aborted; ) {
    await sleep(idleMs / LOOKS_WHILE_IDLE, undefined, { signal: stop }).catch(() => undefined);
    idleLooks = isNeeded() ? 0 : idleLooks + 1;
  }
  // First, so that whoever connects now starts another.
  socket.close();
  release();
  await host.close();
}

/** A server has other users, who could reach a port. */
function withoutPort(server: ServerControls): ServerControls {
  return {
    token: server.token,
    watch: (signal) => server.watch(signal),
    show: async () => (await server.watch().next()).value,
    configure: () => Promise.reject(new Problem('The REST API is not served for another computer.', 'forbidden')),
  };
}
