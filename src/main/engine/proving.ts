// The step that checks work. Each command that it needs is a step within it, with a terminal of its own.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { paragraphs } from '../../core/formats/markdown';
import { failureLines, withTestsFirst } from '../../core/proof/failure';
import { type CheckRun, labelOf, named } from '../../core/proof/proof';
import type { Report } from '../../core/proof/report';
import { failingIn, passes, runsTests } from '../../core/proof/runs';
import type { Outcome, Step } from '../../core/run/events';
import { inWorktree } from '../../core/run/task';
import { takeFirstLook } from '../proof/baseline';
import { type ProofContext, SetupFailure, type WantedCheck } from '../proof/context';
import { proveInPlace, takeFirstLookInPlace } from '../proof/in-place';
import { prove } from '../proof/prove';
import { watchTests } from '../proof/runners';
import { outputOf } from '../system/program';
import { seatOf, taskEnvironment, workFolder } from '../workspace/places';
import { install, runCommand, setupHold, UNATTENDED } from './commands';
import { jobFolder, type StepContext } from './context';
import { Excerpt } from './excerpt';
import { maskerOf, maskOutcome } from './masking';
import { linesOf } from './playback';
import { confine } from './sandbox/confinement';

const NO_REPORT: Report = { tests: [], ran: [], watched: [], exits: [] };

class Stopped extends Error {}

export async function runProof(
  context: StepContext & Pick<ProofContext, 'cached' | 'below'>,
  { isBaseline }: Extract<Step, { kind: 'prove' }>,
): Promise<Outcome> {
  const clean = { ...context, isClean: true };
  const proving: ProofContext = {
    ...context,
    check: (check, how) => runCheck(clean, check, how),
    setUp: (command) => setUp(clean, command),
    outputOf: (command, options) => confinedOutput(clean, command, options),
  };
  const [first, later] = inWorktree(context.task) ? [takeFirstLook, prove] : [takeFirstLookInPlace, proveInPlace];
  try {
    return await (isBaseline ? first : later)(proving);
  } catch (error) {
    if (error instanceof Stopped) return { type: 'step-interrupted' };
    if (error instanceof SetupFailure) return setupHold(error.command, error.output);
    throw error;
  }
}

async function confinedOutput(
  context: StepContext,
  ...[command, options]: Parameters<typeof outputOf>
): Promise<string> {
  if (!context.sandbox) return outputOf(command, options);
  const { env, reach } = confine(context, command.env, {});
  const { release, ...enclosed } = await context.sandbox.enclose({ ...command, env }, String(options.cwd), reach);
  return outputOf(enclosed, options).finally(release);
}

/** However `work` ends, so does the step. */
async function within<T>(
  context: StepContext,
  stepOf: (session: number) => Step,
  work: (session: number) => Promise<[Outcome, T]>,
): Promise<T> {
  if (context.signal.aborted) throw new Stopped();
  const [session, item] = [context.nextJob(), context.task.key];
  context.record({ type: 'step-started', item, step: stepOf(session) });
  let outcome: Outcome = { type: 'step-interrupted' };
  try {
    const [ended, value] = await work(session);
    outcome = ended;
    return value;
  } finally {
    context.record({ ...maskOutcome(context, outcome), item });
  }
}

async function setUp(context: StepContext, command: string): Promise<void> {
  const failure = await within(
    context,
    (session) => ({ kind: 'setup', session, command, isWithin: true }),
    async (session) => {
      const outcome = await install(context, session, command);
      if (outcome.type === 'step-interrupted') throw new Stopped();
      return [outcome, outcome.type === 'step-blocked' && new SetupFailure(command, outcome.output ?? '')];
    },
  );
  if (failure) throw failure;
}

function runCheck(
  context: StepContext,
  wanted: WantedCheck,
  { trial, stamp, probesPorts }: Parameters<ProofContext['check']>[1],
): Promise<CheckRun> {
  const check = { name: wanted.name, command: wanted.command };
  return within(
    context,
    (session) => ({ kind: 'check', session, check, trial, isWithin: true }),
    async (session) => {
      const run = { ...wanted, session, ...(await watched(context, session, wanted, probesPorts)) };
      const [failed, isPassed] = [failingIn([run]), passes(run, context.state.excused)];
      const { output, failedLines } = await failureFirst(context, run);
      const ended: Outcome = {
        type: 'check-ended',
        exitCode: run.exitCode,
        // The journal has a trial's output only where it says something.
        output: trial && isPassed ? '' : output,
        stamp,
        failedLines,
        failed: failed.length ? named(failed) : undefined,
        isPassed: isPassed === (run.exitCode === 0) ? undefined : isPassed,
      };
      return [ended, { ...run, output }];
    },
  );
}

async function watched(
  context: StepContext,
  session: number,
  check: WantedCheck,
  probesPorts?: boolean,
): Promise<Omit<CheckRun, keyof WantedCheck>> {
  const { state, task } = context;
  const [cwd, env] = [workFolder(context), { ...taskEnvironment(context), ...UNATTENDED }];
  const root = inWorktree(task) ? seatOf(context).root : (state.spec.repository?.root ?? cwd);
  const folder = runsTests(check) ? mkdtempSync(join(tmpdir(), 'ralph-tests-')) : undefined;
  try {
    const watch = folder
      ? watchTests({ root, cwd, folder, env, command: check.command, junit: check.junit })
      : undefined;
    const request = { env: watch?.env ?? env, wants: { writable: folder ? [folder] : [], probesPorts } };
    const { cause, exitCode, excerpt, ...blocked } = await runCommand(context, session, check.command, request);
    if (cause === 'stop') throw new Stopped();
    const report = (await watch?.read()) ?? NO_REPORT;
    const tests = report.tests.length ? JSON.parse(maskerOf({ ...context, env }).json(report.tests)) : [];
    // A check that we had to end has not passed, even if it exits with 0 when told to go.
    return {
      exitCode: cause === 'exit' ? exitCode : undefined,
      output: excerpt,
      report: { ...report, tests },
      ...blocked,
    };
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

async function failureFirst(
  context: StepContext,
  run: CheckRun & { session: number },
): Promise<{ output: string; failedLines?: string }> {
  const failed = failingIn([run]).filter((test) => !context.state.excused.includes(labelOf(test)));
  if (failed.length) return { output: withTestsFirst(failed, run.output) };
  const isLost = run.exitCode !== 0 && Excerpt.isCut(run.output);
  const failedLines = isLost && (await failureLines(linesOf(jobFolder(context.runFolder, run.session))));
  if (!failedLines) return { output: run.output };
  return {
    output: paragraphs([`Failed: these lines of the output say so.\n${failedLines}`, 'The output:', run.output]),
    failedLines,
  };
}
