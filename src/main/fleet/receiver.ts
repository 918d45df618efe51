// Turns what the workers tell of one step into this run's facts, recordings and files.
import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import type { SentStep } from '../../core/fleet/slim-state';
import { attemptAt, type Entry, entriesSchema, type News, startOfAttempt, tapeSchema } from '../../core/fleet/tape';
import { jsonIn } from '../../core/formats/text';
import { Problem } from '../../core/problem';
import { CENT } from '../../core/run/budget';
import type { Fact, LeftOut, Outcome, Placement, Usage } from '../../core/run/events';
import { type Job, jobOf, taskOf } from '../../core/run/state';
import type { Task } from '../../core/run/task';
import { promptPath, type StepContext } from '../engine/context';
import { maskerOf, maskOutcome } from '../engine/masking';
import { PRIVATE_FILE } from '../system/private-files';
import { leftOutFolder, workOf } from '../workspace/places';
import { putDown } from './carried-files';
import type { Depot } from './depot';
import type { Passed } from './passed-checks';
import { RelayedRecording } from './relayed-recording';

type Of<Type extends News['type']> = Extract<News, { type: Type }>;

/** What the steps of one sitting have in common. */
export interface Shared {
  depot: Depot;
  /** Our number for each job that a worker has numbered. Its cache names them in later steps too. */
  jobs: Map<number, number>;
  notePassed(tree: string, passed: Passed): void;
  /** These are on the remote for this task. */
  noteUsed(task: string, commits: string[]): void;
  warn(message: string, isPassing?: boolean): void;
}

/** A worker has sent what none of ours would. */
export class Garbled extends Problem {}

export class Receiver {
  /** That of the newest attempt, once it has one. */
  outcome?: Outcome;
  /** The left-out files that the workers were given, and answer for. */
  lent: LeftOut[] = [];
  private seen: number;
  private placement: Placement;
  private recording?: RelayedRecording;
  private isInPart = false;

  /** A try that is rejoined is read again from the start of the attempt that its job stands for. */
  constructor(
    private readonly context: StepContext,
    private readonly step: SentStep,
    placement: Placement,
    private readonly shared: Shared,
  ) {
    this.placement = placement;
    this.seen = startOfAttempt(placement.attempt ?? 0);
  }

  /** Safe to repeat, also after it has failed. */
  async read(payload: unknown): Promise<void> {
    const { entries, attempts } = parsed(tapeSchema, payload);
    try {
      await this.catchUp(entries);
    } finally {
      for (const { attempt, usage } of attempts) if (usage) this.charge(attempt, usage);
    }
  }

  close(): void {
    if (this.isInPart) this.endPart({ type: 'step-interrupted' });
    this.recording?.close();
  }

  private get task(): Task {
    return taskOf(this.context.latest(), this.context.task.key);
  }

  private get job(): Job | undefined {
    return jobOf(this.context.latest(), this.task);
  }

  /** Each parcel begins by naming the one before. Only the oldest is held in memory on the way back. */
  private async catchUp(newest: Entry[]): Promise<void> {
    const later: string[][] = [];
    let [entries, parcel] = [newest, undefined as string[] | undefined];
    for (let [first] = entries; first?.news.type === 'earlier' && first.at > this.seen; [first] = entries) {
      if (parcel) later.unshift(parcel);
      parcel = first.news.parcel;
      entries = await this.unpack(parcel);
    }
    await this.takeAll(entries);
    for (const each of later) await this.takeAll(await this.unpack(each));
    await this.takeAll(newest);
  }

  private async unpack(parcel: string[]): Promise<Entry[]> {
    this.shared.noteUsed(this.task.key, parcel);
    return parsed(entriesSchema, jsonIn(await this.shared.depot.unpack(parcel)));
  }

  private async takeAll(entries: Entry[]): Promise<void> {
    for (const { at, news } of entries) {
      if (at <= this.seen) continue;
      await this.take(news, attemptAt(at));
      this.seen = at;
    }
  }

  private async take(news: News, attempt: number): Promise<void> {
    const { context, shared } = this;
    const item = context.task.key;
    switch (news.type) {
      case 'taken':
        return this.begin(news, attempt);
      case 'prompt':
        if (this.recording)
          writeFileSync(promptPath(this.recording.folder), maskerOf(context).text(news.text), PRIVATE_FILE);
        return;
      case 'recorded':
        return this.recording?.add(news.lines);
      case 'warned':
        return shared.warn(news.message, news.isPassing);
      case 'blocked':
        if (!this.task.blocks.some((known) => JSON.stringify(known) === JSON.stringify(news.block)))
          context.record({ type: 'sandbox-blocked', item, block: news.block });
        return;
      case 'part-started':
        return this.startPart(news);
      case 'part-ended':
        return this.endPart(news.outcome);
      case 'passed':
        return shared.notePassed(news.tree, { stamp: news.stamp, result: news.result });
      case 'left-out':
        return putDown(leftOutFolder(context), news.file);
      case 'ended':
        this.outcome = await (this.step.kind === 'turn' ? this.tryOutcome(news) : this.proofOutcome(news));
        return;
      case 'earlier':
        throw new Garbled('A worker has sent the parts of a step out of order.');
    }
  }

  private begin({ worker, isUnconfined }: Of<'taken'>, attempt: number): void {
    const { context, step } = this;
    const [item, earlier] = [context.task.key, this.placement];
    if (earlier.attempt && earlier.attempt < attempt) this.deliverAgain();
    this.placement = { activity: earlier.activity, attempt, worker, isUnconfined: isUnconfined || undefined };
    if (isUnconfined) this.shared.warn(`This run is not sandboxed: the worker ${worker} has no sandbox.`);
    const job = this.job;
    if (step.kind !== 'turn' || !job) return;
    if (job.placement?.attempt !== attempt) context.record({ type: 'job-placed', item, placement: this.placement });
    this.recording = new RelayedRecording(context, job.id);
  }

  /** Each attempt at a try is a job of its own, with its own worker, recording and cost. Checks begin afresh. */
  private deliverAgain(): void {
    const { context, step, outcome, placement } = this;
    const item = context.task.key;
    this.close();
    this.outcome = undefined;
    const what = outcome ? 'was stopped' : 'no longer answered';
    this.shared.warn(`The worker ${placement.worker} ${what}, so what it was doing was given out again.`);
    if (step.kind === 'prove') {
      context.record({ type: 'step-started', item, step });
      return;
    }

    const spentUsd = this.jobsOf().reduce((sum, { usage }) => sum + (usage?.costUsd ?? 0), 0);
    const budgetUsd = step.budgetUsd && Math.max(CENT, step.budgetUsd - spentUsd);
    context.record({ type: 'step-interrupted', item, work: outcome?.work, leftOut: outcome?.leftOut });
    context.record({ type: 'step-started', item, step: { ...step, session: context.nextJob(), budgetUsd } });
  }

  private jobsOf(): Job[] {
    return this.context.latest().jobs.filter(({ placement }) => placement?.activity === this.placement.activity);
  }

  private charge(attempt: number, usage: Usage): void {
    if (this.step.kind !== 'turn') return;
    const job = attempt === this.placement.attempt ? this.job : this.jobsOf().find(isOf(attempt));
    const fact = job && chargeFor(job, usage);
    if (fact) this.context.record(fact);
  }

  private startPart({ part }: Of<'part-started'>): void {
    const { context } = this;
    if (this.step.kind !== 'prove' || this.isInPart) throw new Garbled('A worker has begun a check out of turn.');
    const [item, session] = [context.task.key, context.nextJob()];
    this.shared.jobs.set(part.session, session);
    context.record({ type: 'step-started', item, step: { ...part, session, isWithin: true } });
    context.record({ type: 'job-placed', item, placement: this.placement });
    this.recording = new RelayedRecording(context, session);
    this.isInPart = true;
  }

  private endPart(outcome: Outcome): void {
    const isCheck = this.task.step?.kind === 'check';
    if (!this.isInPart || outcome.type === (isCheck ? 'setup-ended' : 'check-ended'))
      throw new Garbled('A worker has ended a check that it had not begun.');
    this.isInPart = false;
    this.recording?.close();
    this.recording = undefined;
    this.context.record({ ...maskOutcome(this.context, outcome), item: this.context.task.key });
  }

  /** A try changes only the files. What the work builds on stays as this run knows it. */
  private async tryOutcome({ outcome, files, leftOut }: Of<'ended'>): Promise<Outcome> {
    if (!['turn-ended', 'step-interrupted', 'step-blocked'].includes(outcome.type))
      throw new Garbled('A worker has answered a try with the result of a check.');
    const { task } = this;
    const work = workOf({ ...this.context, task });
    if (files && files !== work.files) {
      this.shared.noteUsed(task.key, [files]);
      await this.shared.depot.bring([files], [work.files]);
    }
    const isAnswered = ({ path }: LeftOut): boolean =>
      [...this.lent, ...(leftOut ?? [])].some((each) => each.path === path);
    return {
      ...(outcome as Outcome),
      work: { ...work, files: files ?? work.files },
      leftOut: leftOut && [...task.leftOut.filter((each) => !isAnswered(each)), ...leftOut],
    };
  }

  private proofOutcome({ outcome, leftOut }: Of<'ended'>): Outcome {
    const ours = (jobs: number[] = []): number[] => jobs.flatMap((job) => this.shared.jobs.get(job) ?? []);
    const isBaseline = this.step.kind === 'prove' && this.step.isBaseline;
    if (outcome.type === 'turn-ended' || outcome.type === (isBaseline ? 'work-checked' : 'baseline-found'))
      throw new Garbled('A worker has answered another question than it was asked.');
    if (outcome.type === 'step-interrupted') return { type: outcome.type };
    if (outcome.type === 'baseline-found')
      return { ...outcome, baseline: { ...outcome.baseline, sessions: ours(outcome.baseline.sessions) } };
    const kept = leftOut && this.task.leftOut.filter(({ path }) => leftOut.some((each) => each.path === path));
    if (outcome.type !== 'work-checked') return { ...outcome, leftOut: kept };
    const { failure, proof } = outcome.finding;
    // A proof that still holds is the task's own, with our numbers.
    const isOurs = proof && JSON.stringify(proof.sessions.work) === JSON.stringify(this.task.proof?.sessions.work);
    const sessions = Object.entries(proof?.sessions ?? {}).map(([trial, jobs]) => [trial, ours(jobs)]);
    const finding = {
      ...outcome.finding,
      failure: failure && { ...failure, logs: ours(failure.logs) },
      proof: proof && { ...proof, sessions: (isOurs && this.task.proof?.sessions) || Object.fromEntries(sessions) },
    };
    return { ...outcome, finding, leftOut: kept };
  }
}

function isOf(attempt: number): (job: Job) => boolean {
  return ({ placement }) => placement?.attempt === attempt;
}

/** Undefined if the job has been charged as much already. Reports of one attempt may arrive in any order. */
export function chargeFor(job: Job, usage: Usage): Fact | undefined {
  const tokensOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;
  const more = job.usage ? tokensOf(usage) - tokensOf(job.usage) || (usage.costUsd ?? 0) - (job.usage.costUsd ?? 0) : 1;
  if (more <= 0) return undefined;
  return job.status === 'running'
    ? { type: 'turn-metered', item: job.item, usage }
    : { type: 'job-charged', session: job.id, usage };
}

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error)
    throw new Garbled(`A worker has sent something that cannot be taken. ${z.prettifyError(error).slice(0, 500)}`);
  return data;
}
