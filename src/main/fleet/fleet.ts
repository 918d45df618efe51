// The engine's side of a run with workers. The journal, the store, commits and landing all stay here.
import { randomUUID } from 'node:crypto';
import { version } from '../../../package.json';
import { billOf, queueOf } from '../../core/fleet/names';
import { usageSchema } from '../../core/fleet/outcomes';
import { ATTENDED, reasonToStay, rejoining, strandedChecks, UNSHARED, unansweredTry } from '../../core/fleet/placement';
import type { SentStep } from '../../core/fleet/slim-state';
import { loopOf, type Stage, stageOf } from '../../core/flow/flow';
import { messageOf } from '../../core/problem';
import { parseAgent } from '../../core/run/agents';
import type { Fact, Outcome } from '../../core/run/events';
import { findTask, jobOf, type RunState, taskOf } from '../../core/run/state';
import { isSettled } from '../../core/run/task';
import { hasWorktrees } from '../../core/run/work';
import { adapterOf } from '../agents/registry';
import type { Served, StepContext, Workers } from '../engine/context';
import { blockedBy } from '../engine/steps';
import { treeOf } from '../system/git/commits';
import { storeCheckout, workOf } from '../workspace/places';
import { Depot } from './depot';
import { commitsFor, envelopeFor, orderFor } from './order';
import { PassedChecks } from './passed-checks';
import { chargeFor, Garbled, Receiver, type Shared } from './receiver';
import { SentActivity } from './sent-activity';
import { sharedRemote } from './shared-remote';
import { Temporal } from './temporal';
import { Waiting } from './waiting';

const HEARTBEAT_TIMEOUT_S = 20;
/** Besides the time in which a dead worker is noticed: how long a stopped try has to send its work. */
const HANDING_IN_MS = 20_000;
/** Each process of a step has the run's time limit on the worker. This one only ends a step that hangs between them. */
const LIMITS_IN_A_STEP = 20;
const UPKEEP_MS = 5000;
const SWEEP_FROM = 32;

interface Link extends Shared {
  temporal: Temporal;
  waiting: Waiting;
  remote: string;
}

export class Fleet implements Workers {
  private readonly sitting = randomUUID();
  private readonly abandoning = new AbortController();
  private readonly passed = new PassedChecks();
  /** The tasks for which each commit is on the remote. */
  private readonly users = new Map<string, Set<string>>();
  /** Jobs. */
  private readonly followed = new Set<number>();
  private readonly billed = new Set<number>();
  private readonly told = new Set<string>();
  private linking?: Promise<Link>;
  private upkeep?: NodeJS.Timeout;

  constructor(
    private readonly address: string,
    private readonly home: string,
    private readonly run: Served,
  ) {}

  takesAll(context: StepContext): boolean {
    const { state, task } = context;
    return !reasonToStay(state, task) && !loopOf(state.spec.flow, task.loop).stages.some(isAttendedIn(context));
  }

  perform(context: StepContext, step: SentStep): Promise<Outcome> | undefined {
    const { state, task } = context;
    if (jobOf(state, task)?.placement) return this.send(context, step);
    const isAttended =
      step.kind === 'turn' && adapterOf(step.agent).tui && isAttendedIn(context)(stageOf(state.spec.flow, task));
    const reason = reasonToStay(state, task) ?? (isAttended ? ATTENDED : undefined);
    this.warn(reason ?? UNSHARED);
    return reason ? undefined : this.send(context, step);
  }

  stray(state: RunState): Extract<Fact, { type: 'try-rejoined' }> | undefined {
    for (const task of state.tasks) {
      const job = task.status === 'running' && !task.step ? unansweredTry(state, task) : undefined;
      // A run that is halting has waited for it once already.
      if (job && (state.status === 'running' || !this.followed.has(job.id))) return rejoining(state, task, job);
    }
    return undefined;
  }

  async settle(): Promise<void> {
    const { state } = this.run.context();
    if (!hasWorktrees(state) || !(this.linking || state.jobs.some(({ placement }) => placement))) return;
    try {
      const link = await this.link();
      if (!link.temporal.silentSince) await this.collectBills(link);
      if (state.tasks.some((task) => !isSettled(task) && unansweredTry(state, task))) return;
      this.users.clear();
      await link.depot.remove();
    } catch (error) {
      this.warn(`What was shared with the workers was left in their repository: ${messageOf(error)}`);
    }
  }

  abandon(): void {
    this.abandoning.abort();
  }

  async close(): Promise<void> {
    const link = await this.linking?.catch(() => undefined);
    this.abandon();
    clearInterval(this.upkeep);
    await link?.temporal.close();
  }

  private async send(context: StepContext, step: SentStep): Promise<Outcome> {
    const { state, task, signal } = context;
    const earlier = jobOf(state, task)?.placement;
    const placement = earlier ?? { activity: `${state.spec.id}.${randomUUID()}` };
    // Before it is sent, so that no try is going of which the journal knows nothing.
    if (step.kind === 'turn' && !earlier) context.record({ type: 'job-placed', item: task.key, placement });
    const givingUp = new AbortController();
    const over = AbortSignal.any([givingUp.signal, this.abandoning.signal]);
    /** With the work as it is, which tells the run that nothing more will come of this try. */
    const final = (outcome: Outcome): Outcome =>
      step.kind === 'turn' ? { work: taskOf(context.latest(), task.key).work, ...outcome } : outcome;
    let [isSent, receiver, activity] = [
      earlier !== undefined,
      undefined as Receiver | undefined,
      undefined as SentActivity | undefined,
    ];
    let patience: NodeJS.Timeout | undefined;
    // A stopped try hands its work in. Nothing is wanted of a stopped check.
    const stop = (): void => {
      patience ??= setTimeout(() => givingUp.abort(), step.kind === 'turn' ? this.heartbeatMs + HANDING_IN_MS : 0);
      if (step.kind === 'turn') void activity?.cancel(over);
    };
    signal.addEventListener('abort', stop);
    try {
      const link = await this.link();
      receiver = new Receiver(context, step, placement, link);
      activity = new SentActivity(link.temporal, placement.activity, receiver, over);
      const skill = step.kind === 'turn' ? (parseAgent(step.agent).kind ?? 'command') : 'checks';
      // Another task's end must not sweep away what the next delivery of this try has to fetch.
      if (earlier) link.noteUsed(task.key, commitsFor(context));
      else {
        const input = await this.post(context, step, link, receiver, placement.activity);
        if (signal.aborted) return final({ type: 'step-interrupted' });
        isSent = true;
        await activity.start({ ...this.termsOf(context), taskQueue: queueOf(version, skill), args: [input] });
      }
      if (signal.aborted) stop();
      const failure = await activity.follow((description) => link.waiting.seen(skill, description));
      const { work, leftOut } = receiver.outcome ?? {};
      if (failure) return final({ ...blockedBy(failure), ...(work && { work, leftOut }) });
      return final(receiver.outcome ?? { type: 'step-interrupted' });
    } catch (error) {
      const isVoid = !isSent || error instanceof Garbled;
      if (isSent && (isVoid || over.aborted || step.kind === 'prove')) await activity?.cancel();
      const outcome: Outcome = over.aborted ? { type: 'step-interrupted' } : blockedBy(error);
      // Otherwise the try is rejoined when its task goes on.
      return isVoid ? final(outcome) : outcome;
    } finally {
      signal.removeEventListener('abort', stop);
      clearTimeout(patience);
      receiver?.close();
      const job = jobOf(context.latest(), taskOf(context.latest(), task.key));
      if (job) this.followed.add(job.id);
    }
  }

  /** Puts on the remote what a worker will need, and gives the activity's input. */
  private async post(
    context: StepContext,
    step: SentStep,
    link: Link,
    receiver: Receiver,
    activity: string,
  ): Promise<object> {
    const tree = step.kind === 'prove' && (await treeOf(storeCheckout(context), workOf(context).base));
    const order = await orderFor(context, step, tree ? this.passed.on(tree) : []);
    // Without the note, the worker runs those checks itself.
    if (tree) this.passed.sendOn(context, tree, link.temporal, activity).catch(() => undefined);
    receiver.lent = order.leftOut.leftOut;
    link.noteUsed(order.key, order.commits);
    await link.depot.send(order.commits);
    const envelope = await envelopeFor(context, order, { ...link, sitting: this.sitting });
    if (Array.isArray(envelope.order)) link.noteUsed(order.key, envelope.order);
    return envelope;
  }

  private get heartbeatMs(): number {
    const seconds = Number(this.run.context().env.RALPH_STUDIO_WORKERS_TIMEOUT);
    return (seconds >= 3 && seconds <= 3600 ? seconds : HEARTBEAT_TIMEOUT_S) * 1000;
  }

  private termsOf({ state, task }: StepContext): {
    heartbeatTimeout: number;
    startToCloseTimeout: number;
    retry: object;
  } {
    return {
      heartbeatTimeout: this.heartbeatMs,
      startToCloseTimeout: Math.max(task.timeoutMs ?? state.settings.timeoutMs, 3_600_000) * LIMITS_IN_A_STEP,
      retry: { initialInterval: 200, backoffCoefficient: 1.5, maximumInterval: 5000 },
    };
  }

  private link(): Promise<Link> {
    this.linking ??= this.connect().catch((error: unknown) => {
      this.linking = undefined;
      throw error;
    });
    return this.linking;
  }

  private async connect(): Promise<Link> {
    const context = this.run.context();
    const { target, address } = await sharedRemote(context.state, context.env);
    const depot = await Depot.open(storeCheckout(context), target, context.state.spec.id);
    const temporal = await Temporal.open(this.address, this.home);
    const link: Link = {
      temporal,
      depot,
      remote: address,
      waiting: new Waiting(temporal, (message) => this.warn(message, true)),
      jobs: new Map(),
      warn: (message, isPassing) => this.warn(message, isPassing),
      notePassed: (tree, passed) => this.passed.note(tree, passed),
      noteUsed: (task, commits) => {
        for (const commit of commits) this.users.set(commit, (this.users.get(commit) ?? new Set()).add(task));
      },
    };
    // They hold slots for which this sitting's checks would wait. Most have ended by themselves.
    for (const id of strandedChecks(context.state)) {
      const cancel = (): Promise<void> => temporal.client.activity.getHandle(id).cancel('The run checks again');
      temporal.askBriefly(cancel, this.abandoning.signal).catch(() => undefined);
    }
    // What fails here is done again before the run halts.
    this.upkeep = setInterval(() => void this.keepUp(link).catch(() => undefined), UPKEEP_MS);
    return link;
  }

  private async keepUp(link: Link): Promise<void> {
    link.waiting.checkServer();
    const { state } = this.run.context();
    const isOver = (key: string): boolean => {
      const task = findTask(state, key);
      return !task || (isSettled(task) && !task.step);
    };
    // Each push lists all of a remote's refs, so they must not pile up.
    const spare = [...this.users].filter(([, tasks]) => [...tasks].every(isOver)).map(([commit]) => commit);
    if (spare.length >= SWEEP_FROM) {
      for (const commit of spare) this.users.delete(commit);
      await link.depot.remove(spare);
    }
    await this.collectBills(link);
  }

  /** Charges what attempts used after they had been given up on. */
  private async collectBills({ temporal }: Link): Promise<void> {
    const { jobs, spec } = this.run.context().state;
    const open = jobs.filter(
      ({ id, kind, status }) => kind === 'turn' && status === 'interrupted' && !this.billed.has(id),
    );
    await Promise.all(
      open.map(async ({ id, placement: { activity, attempt } = { activity: '' } }) => {
        if (!attempt || !activity.startsWith(`${spec.id}.`)) return;
        const bill = temporal.client.activity.getHandle(billOf(activity, attempt));
        const found = await temporal.once(() => bill.describe({ includeInput: true })).catch(() => undefined);
        const usage = usageSchema.safeParse((await found?.getInput<unknown[]>())?.[0]).data;
        const job = this.run.context().state.jobs[id - 1];
        if (!usage || !job || this.abandoning.signal.aborted) return;
        this.billed.add(id);
        const fact = chargeFor(job, usage);
        if (fact) this.run.record(fact);
      }),
    );
  }

  private warn(message: string, isPassing?: boolean): void {
    if (this.told.has(message) || this.run.context().state.warnings.includes(message)) return;
    this.told.add(message);
    this.run.record({ type: 'warned', message, isPassing });
  }
}

function isAttendedIn({ state, task, person }: StepContext): (stage: Stage) => boolean {
  return (stage) => Boolean(stage.interactive && person?.canAttend(loopOf(state.spec.flow, task.loop)));
}
