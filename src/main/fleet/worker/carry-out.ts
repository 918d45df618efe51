// Does one step with the engine's own code, in a worktree of the worker's, and writes what happens on the tape.
import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { holdsOnWorkers } from '../../../core/fleet/placement';
import type { News } from '../../../core/fleet/tape';
import { Problem } from '../../../core/problem';
import type { CheckRun } from '../../../core/proof/proof';
import { CENT } from '../../../core/run/budget';
import type { Fact, LeftOut, Outcome } from '../../../core/run/events';
import { taskOf, withTask } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { install } from '../../engine/commands';
import { jobFolder, type StepContext } from '../../engine/context';
import { maskerOf, maskOutcome } from '../../engine/masking';
import { screenshotsFolder } from '../../engine/prompts/screenshots';
import { runProof } from '../../engine/proving';
import { blockedBy } from '../../engine/steps';
import { takeTry } from '../../engine/try';
import type { TryStep } from '../../engine/try-terms';
import { recall, remember } from '../../proof/cache';
import { treeOf } from '../../system/git/commits';
import { runInPty } from '../../system/pty';
import { inSandbox } from '../../system/sandbox/runner';
import { leftOutFolder, seatOf, storeCheckout, workOf } from '../../workspace/places';
import { setupDue } from '../../workspace/set-up';
import { leaveVacant, occupy } from '../../workspace/worktree';
import { carriedLeftOut, putDown } from '../carried-files';
import type { Order } from '../order';
import { ownState } from './own-state';
import type { Premises, Visit } from './site';
import type { TapeWriter } from './tape-writer';

/** A report that is longer is quicker made again than sent. */
const SHARED_REPORT_LENGTH = 2 ** 20;

export type Ending = Omit<Extract<News, { type: 'ended' }>, 'outcome'> & { outcome: Outcome };

export interface Assignment {
  order: Order;
  visit: Visit;
  premises: Premises;
  tape: TapeWriter;
  signal: AbortSignal;
  /** The folders of its jobs, which can go once the tape has been sent. */
  folders: string[];
  /** Nothing, if the engine's note has not come in this time. */
  passedBelow(patienceMs: number): Promise<Order['passed']>;
}

export async function carryOut(assignment: Assignment): Promise<Ending> {
  const { order, visit, tape } = assignment;
  const { step, key } = order;
  const sent = order.state.tasks.find((each) => each.key === key);
  if (!sent?.work) throw new Problem('It was sent a step without its task.');
  const work = { ...sent.work, files: tape.inherited.handed ?? sent.work.files };
  await visit.depot.bring([...order.commits, work.files], [visit.newest]);
  visit.newest = work.base;

  const seat = visit.site.takeSeat(step.kind === 'turn' ? step.resume : undefined);
  const leftOut = step.kind === 'turn' ? order.leftOut.leftOut : sent.leftOut;
  const context = contextFor(assignment, { ...sent, work, leftOut, slot: seat.slot });
  let outcome: Outcome | undefined;
  try {
    for (const file of order.leftOut.files) putDown(leftOutFolder(context), file);
    // What a try has cost so far is not lent a second time.
    const spentUsd = tape.inherited.attempts.reduce((sum, { usage }) => sum + (usage?.costUsd ?? 0), 0);
    outcome = await (step.kind === 'prove'
      ? proveHere(assignment, context, step.isBaseline)
      : tryHere(assignment, context, {
          kind: 'turn',
          agent: step.agent,
          session: 0,
          resume: seat.hasConversation ? step.resume : undefined,
          budgetUsd: step.budgetUsd && Math.max(Math.min(CENT, step.budgetUsd), step.budgetUsd - spentUsd),
        })
    ).catch(blockedBy);
    if ('usage' in outcome && outcome.usage) tape.meter(outcome.usage);
    const { work: made, leftOut: left, setup: _, ...said } = maskOutcome(context, outcome);
    const isTry = step.kind === 'turn';
    return {
      type: 'ended',
      outcome: said as Outcome,
      files: isTry ? (made ?? work).files : undefined,
      leftOut: isTry && left ? handIn(assignment, context, left) : left,
    };
  } finally {
    seat.leave(outcome && 'conversation' in outcome ? outcome.conversation : undefined);
  }
}

function contextFor(assignment: Assignment, task: Task): StepContext {
  const { order, visit, premises, tape, signal, folders } = assignment;
  const { runFolder, sandbox } = visit;
  const state = ownState(order, task, visit, premises);
  let latest = state;
  const record = (fact: Fact): void => {
    if (fact.type === 'warned') {
      latest = { ...latest, warnings: [...latest.warnings, fact.message] };
      tape.interject({ type: 'warned', message: fact.message });
    } else if (fact.type === 'turn-metered') {
      latest = { ...latest, spentUsd: state.spentUsd + (fact.usage.costUsd ?? 0) };
      tape.meter(fact.usage);
    } else if (fact.type === 'sandbox-blocked') {
      const { tried, permit } = fact.block;
      latest = withTask(latest, { ...task, blocks: [...taskOf(latest, task.key).blocks, fact.block] });
      tape.interject({
        type: 'blocked',
        block: { tried, permit: permit && holdsOnWorkers(permit) ? permit : undefined },
      });
    } else if (fact.type === 'step-started' && (fact.step.kind === 'check' || fact.step.kind === 'setup')) {
      tape.add({ type: 'part-started', part: fact.step });
      follow(assignment, context, fact.step.session);
    } else if (PART_ENDS.some((type) => type === fact.type)) {
      tape.add({ type: 'part-ended', outcome: fact as PartOutcome });
    }
  };
  const context: StepContext = {
    state,
    task,
    runFolder,
    env: premises.env,
    isOnWorker: true,
    brief: order.brief,
    survey: async () => visit.survey,
    envFiles: [],
    runner: sandbox ? inSandbox(sandbox, runInPty) : runInPty,
    sandbox,
    restPort: () => undefined,
    record,
    // No other worker has the same, and none of the engine's is so high.
    nextJob: () => {
      const job = randomInt(2 ** 32, 2 ** 47);
      folders.push(jobFolder(runFolder, job));
      return job;
    },
    latest: () => latest,
    signal,
    inBackground: (work) => void work.catch(() => undefined),
  };
  return context;
}

type PartOutcome = Extract<News, { type: 'part-ended' }>['outcome'];
const PART_ENDS: PartOutcome['type'][] = ['check-ended', 'setup-ended', 'step-blocked', 'step-interrupted'];

function follow({ tape }: Assignment, context: StepContext, job: number): number {
  tape.follow(jobFolder(context.runFolder, job), (text) => maskerOf(context).text(text));
  return job;
}

async function tryHere(assignment: Assignment, context: StepContext, step: TryStep): Promise<Outcome> {
  const { order, visit } = assignment;
  for (const file of order.screenshots) putDown(screenshotsFolder(visit.site.home), file);
  await occupy(context, workOf(context));
  const command = setupDue(context);
  const setUp = command && (await install(context, follow(assignment, context, context.nextJob()), command));
  if (setUp && setUp.type !== 'setup-ended') return setUp;
  if (context.signal.aborted) return { type: 'step-interrupted' };
  return takeTry(context, { ...step, session: follow(assignment, context, context.nextJob()) });
}

function proveHere(assignment: Assignment, context: StepContext, isBaseline?: boolean): Promise<Outcome> {
  const { order, visit, tape } = assignment;
  leaveVacant(seatOf(context));
  for (const file of order.scripts) putDown(visit.site.clone.cwd, file);
  const learn = (passed: Order['passed']): void => {
    for (const { stamp, result } of passed)
      if (!recall(context, stamp)) remember(context, stamp, { result: JSON.parse(result), run: visit.id, sitting: '' });
  };
  learn(order.passed);
  const began = Date.now();
  // The step below may be queued for this very slot. So this one waits only about as long as its checks would take.
  const wait = async (): Promise<void> => learn(await assignment.passedBelow(Date.now() - began));
  // A failure may be this computer's alone, and would then make another's pass look like a fix.
  const cached = async (commit: string, stamp: string, run: CheckRun): Promise<void> => {
    const result = JSON.stringify(run);
    if (run.exitCode === 0 && result.length <= SHARED_REPORT_LENGTH)
      tape.interject({ type: 'passed', tree: await treeOf(storeCheckout(context), commit), stamp, result });
  };
  return runProof({ ...context, cached, below: { coming: order.coming, wait } }, { kind: 'prove', isBaseline });
}

/** Gives those of the try's left-out files that the engine gets. */
function handIn({ tape, premises }: Assignment, context: StepContext, made: LeftOut[]): LeftOut[] {
  const folder = leftOutFolder(context);
  const { leftOut, files } = carriedLeftOut(folder, made);
  for (const file of files) tape.add({ type: 'left-out', file });
  for (const { path } of leftOut) rmSync(join(folder, path), { recursive: true, force: true });
  for (const { path } of made.filter((each) => !leftOut.includes(each))) {
    const message = `The agent made ${path}, which no commit holds. It may be secret, or is too large or a link, so it stays on the worker ${premises.name}, as ${join(folder, path)}.`;
    tape.add({ type: 'warned', message });
  }
  return leftOut;
}
