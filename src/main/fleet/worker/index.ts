// A worker: takes tries and checks from a Temporal server, for any run and any project.
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { version } from '../../../../package.json';
import { ACTIVITY, LACKING, queueOf, type Skill } from '../../../core/fleet/names';
import type { TapeEnd } from '../../../core/fleet/tape';
import { messageOf, Problem } from '../../../core/problem';
import type { AgentKind } from '../../../core/run/agents';
import { overridingKeysOf } from '../../agents/billing';
import type { Environment } from '../../system/environment';
import { type Release, takeLock } from '../../system/lock';
import { isSwitchedOff, sandboxLack } from '../../system/sandbox/availability';
import { connectWorker } from '../connect';
import { connectionOptions } from '../connection';
import { envelopeSchema } from '../order';
import { loadSdk } from '../sdk';
import { Temporal } from '../temporal';
import { ALL_KINDS, hasProgram, lackOf } from './agents';
import { Delivery, type Staff } from './delivery';
import { type Premises, Sites } from './site';
import { Slots } from './slots';

const HEARTBEAT_PACE_MS = 500;
/** How long a worker that was told to stop waits for a server that does not answer. */
const LEAVING_MS = 30_000;
const UNUSED = { type: 'fixed-size', numSlots: 2 } as const;

export interface WorkerOptions {
  address: string;
  slots: number;
  name?: string;
  /** Without any, all that it has. */
  agents?: AgentKind[];
  isSandboxed: boolean;
  sandboxWrite: string[];
  home: string;
  env: Environment;
  say(line: string): void;
  /** Tells it to hand its steps over and end. */
  stop: AbortSignal;
}

export async function runWorker(options: WorkerOptions): Promise<void> {
  const { address, home, say, stop } = options;
  const { Runtime, DefaultLogger, Worker, makeTelemetryFilterString } = await loadSdk('worker');
  const filter = makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' });
  Runtime.install({
    logger: new DefaultLogger('ERROR'),
    shutdownSignals: [],
    // Forwarded logs would keep alive a worker that fails before it has connected.
    telemetryOptions: { logging: { filter } },
  });
  const [temporal, { number, release }] = [await Temporal.open(address, home), takeNumber(home)];
  try {
    const [isSandboxed, agents] = await Promise.all([sandboxOf(options), agentsOf(options), temporal.requireAnswer()]);
    const premises = await premisesOf(options, { number, isSandboxed }, agents);
    const closing = new AbortController();
    setMaxListeners(0, closing.signal);
    const staff = { premises, temporal, say, sites: new Sites(premises), closing: closing.signal };
    const reach = connectionOptions(address, home);
    const { namespace } = reach;
    const connection = await connectWorker(reach);
    const slots = new Slots(options.slots);
    const workers = await Promise.all(
      (['checks', ...agents] as const).map((skill) =>
        Worker.create({
          connection,
          namespace,
          identity: premises.name,
          taskQueue: queueOf(version, skill),
          activities: { [ACTIVITY]: (input: unknown) => serve(staff, slots, skill, input) },
          tuner: {
            activityTaskSlotSupplier: slots.supplierFor(skill),
            workflowTaskSlotSupplier: UNUSED,
            localActivityTaskSlotSupplier: UNUSED,
            nexusTaskSlotSupplier: UNUSED,
          },
          maxConcurrentActivityTaskPolls: 1,
          maxHeartbeatThrottleInterval: HEARTBEAT_PACE_MS,
          shutdownForceTime: 2 * LEAVING_MS,
        }),
      ),
    );
    const leave = (): void => {
      setTimeout(() => closing.abort(), LEAVING_MS).unref();
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
    };
    const running = workers.map((worker) => worker.run().finally(leave));
    stop.addEventListener('abort', leave);
    if (stop.aborted) leave();
    const taken = ['checks', ...agents.filter((kind) => kind !== 'scripted')].join(', ');
    const terms = `${options.slots} at once, ${isSandboxed ? 'sandboxed' : 'NOT sandboxed'}`;
    say(
      `The worker ${premises.name} is ready at ${temporal.address}, for Ralph Studio ${version}: ${taken} (${terms})`,
    );
    const ends = await Promise.allSettled(running);
    await staff.sites.close();
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    await connection.close();
  } finally {
    release();
    await temporal.close();
  }
}

async function serve(staff: Staff, slots: Slots, skill: Skill, input: unknown): Promise<TapeEnd> {
  const { Context, ApplicationFailure } = await loadSdk('activity');
  const activity = Context.current();
  const { name, env } = staff.premises;
  const envelope = envelopeSchema.safeParse(input).data;
  if (!envelope) throw ApplicationFailure.nonRetryable(`The worker ${name} was sent something that is not a step.`);
  const free = slots.take(skill);
  if (!free) throw ApplicationFailure.create({ message: 'No slot is free', nextRetryDelay: 1 });
  try {
    if (envelope.program && !(await hasProgram(envelope.program, env))) {
      const message = `The worker ${name} lacks ${envelope.program}, so the try waits for a worker that has it.`;
      throw ApplicationFailure.retryable(message, LACKING);
    }
    const result = await new Delivery(staff, activity, envelope).run().catch((error: unknown) => {
      throw ApplicationFailure.nonRetryable(`${name}: ${messageOf(error)}`);
    });
    if (!result) throw ApplicationFailure.retryable(`The worker ${name} has handed it over.`);
    return result;
  } finally {
    free();
  }
}

/** Workers that share a data folder each have their own worktrees in it, and find them warm after a restart. */
function takeNumber(home: string): { number: number; release: Release } {
  for (let number = 1; ; number += 1) {
    const purpose = String(number);
    const release = takeLock(join(home, 'workers', 'claims'), purpose, (others) =>
      others.find((each) => each.purpose === purpose),
    );
    if (typeof release === 'function') return { number, release };
  }
}

async function sandboxOf({ isSandboxed, env, home }: WorkerOptions): Promise<boolean> {
  if (!isSandboxed || isSwitchedOff(env)) return false;
  const lack = await sandboxLack(env, [home]);
  if (lack) throw new Problem(`${lack} To work without a sandbox, add --no-sandbox.`);
  return true;
}

async function agentsOf({ agents, env, say }: WorkerOptions): Promise<AgentKind[]> {
  const found = (agents ?? ALL_KINDS).map(async (kind) => {
    const lack = await lackOf(kind, env);
    if (lack && agents) throw new Problem(`The agent ${kind} is ${lack} here.`);
    if (lack === 'not signed in')
      say(`The agent ${kind} is not signed in here, so its tries are left to other workers.`);
    return lack ? [] : [kind];
  });
  return (await Promise.all(found)).flat();
}

async function premisesOf(
  { name, home, env, sandboxWrite }: WorkerOptions,
  found: Pick<Premises, 'number' | 'isSandboxed'>,
  agents: AgentKind[],
): Promise<Premises> {
  const listed = env.RALPH_STUDIO_SANDBOX_WRITE?.split(delimiter).filter(Boolean) ?? [];
  return {
    ...found,
    name: name ?? `${hostname()}-${process.pid}`,
    home,
    env,
    sandboxWrite: [...sandboxWrite, ...listed.map((path) => resolve(path))],
    overridingKeys: await overridingKeysOf(agents, env),
  };
}
