// Whether a try, its changes and its checks let a task pass its stage.
import { CHECK_TITLES, type Check } from '../../flow/checks';
import { isGuarded, loopOf, stageOf } from '../../flow/flow';
import type { TrackerAgent } from '../classic/agents';
import { blockingFindings } from '../deliveries';
import type { AgentResult } from '../events';
import type { RunState } from '../state';
import type { CheckResult, Evidence, Task } from '../task';
import { ask, inTry, toGuard, toLand } from '../transitions';
import type { Outcome } from './events';
import { checksFor, enterStage, passGate, sendBack, sendToMend } from './routes';

/** What a shell exits with when it could not start the command at all. */
const COULD_NOT_START = [126, 127];
const STALLED_VISITS = 3;
/** What differs between two runs of the same failing test. */
const TIMINGS = /\b\d+(\.\d+)? ?(ms|s|seconds)\b|\b\d+[.:][\d.:]+|\(node:\d+\)/g;

export function afterTry(state: RunState, task: TrackerAgent, result: AgentResult): Task {
  const loop = loopOf(state.spec.flow, task.loop);
  if (isGuarded(loop, stageOf(state.spec.flow, task))) return toGuard(task, result);
  const foundNoTask = loop.classic && task.trackerDigest === state.trackers[task.loop]?.digest;
  const noted: TrackerAgent = { ...task, foundNoTask };
  return afterResult(state, noted, result);
}

export function afterGuard(
  state: RunState,
  before: Task,
  { changed, reverted }: { changed: string[]; reverted: string[] },
): Task {
  const { stage, pendingResult: result } = before;
  const task = inTry(before);
  if (reverted.length) {
    return enterStage(state, task, stage, {
      reason: 'It changed files that this stage may not change, and that was undone',
      output: reverted.join('\n'),
    });
  }
  if (!result) throw new Error('A guard ended with no turn before it');
  if (!loopOf(state.spec.flow, task.loop).stages.some((each) => each.freeze === stage))
    return afterResult(state, task, result);

  const files = [...new Set([...(task.frozen[stage] ?? []), ...changed])];
  if (files.length === 0 && result.status === 'done')
    return enterStage(state, task, stage, { reason: 'It changed no file', output: '' });
  return afterResult(state, { ...task, frozen: { ...task.frozen, [stage]: files } }, result);
}

function afterResult(state: RunState, before: Task, result: AgentResult): Task {
  const isVerdict = result.status === 'done' || result.status === 'fail';
  // A stage's newer verdict replaces its older one, but failures add up: they say what not to try again.
  const kept = before.notes.filter((note) => note.stage !== before.stage || note.status === 'fail');
  const summary = (before.conflicts.length ? before.summary : result.summary) ?? before.summary;
  const task: Task = {
    ...before,
    retries: 0,
    lastFailure: undefined,
    notes: isVerdict ? [...kept, { ...result, stage: before.stage }] : before.notes,
    summary,
    accounts: [{ stage: before.stage, summary, message: result.commit_message ?? before.accounts[0]?.message }],
  };
  const { findings } = stageOf(state.spec.flow, task);
  if (findings && result.review) {
    // The findings decide, not the reviewer's own verdict.
    const blocking = findings.loop ? [] : blockingFindings(result.review, findings.blocking);
    const output = blocking.map(({ severity, title, text }) => `${severity}: ${title}\n${text}`).join('\n\n');
    return output ? sendBack(state, task, { reason: 'The review found problems', output }) : passGate(state, task);
  }
  switch (result.status) {
    case 'done':
      return passGate(state, task);
    case 'continue':
      return enterStage(state, task, task.stage, { reason: 'There was more to do', output: result.summary ?? '' });
    case 'fail':
      return sendBack(state, task, {
        reason: 'The agent reported a failure',
        output: result.findings ?? result.summary ?? '',
      });
    case 'question':
      return ask(task, {
        kind: 'agent',
        text: result.question ?? result.summary ?? 'The agent needs your help to go on.',
      });
  }
}

export function afterCheck(
  state: RunState,
  before: Task,
  started: Check & { session: number },
  { exitCode, output, tree, weakenings = [] }: Extract<Outcome, { type: 'check-ended' }>,
): Task {
  const task = { ...before, checks: [...before.checks, { ...started, exitCode, output, tree }] };
  if (task.checks.length < checksFor(state, task).length) return task;

  const failed = task.checks.filter((check) => check.exitCode !== 0);
  if (task.phase === 'recheck') {
    if (failed.length === 0) return toLand(task);
    return sendToMend(state, task, evidenceOf('It fails together with work that landed meanwhile', failed));
  }
  const { check } = stageOf(state.spec.flow, task);
  if (check?.expect === 'fail') return afterExpectedFailure(state, task, failed, check.shows);
  const [first] = failed;
  if (first)
    return afterFailedChecks(state, task, evidenceOf(`${CHECK_TITLES[first.name]} failed`, failed), first.tree);

  const doubts = weakenings.filter(({ id }) => !state.tolerated.includes(id));
  if (doubts.length === 0) return passGate(state, { ...task, repeatedFailure: undefined });
  return ask(task, {
    kind: 'weakened',
    text: `The checks pass, but the agent has made them easier.\n${doubts.map(({ path, reason }) => `${path}: ${reason}.`).join('\n')}`,
    output: doubts.map(({ patch }) => patch).join('\n'),
    weakenings: doubts.map(({ id }) => id),
  });
}

/** Sends the task back, unless it keeps meeting the same failure with the same files. */
function afterFailedChecks(state: RunState, task: Task, evidence: Evidence, tree: string | undefined): Task {
  const signature = `${task.stage} ${tree} ${evidence.output.replace(TIMINGS, '')}`;
  const count = tree && task.repeatedFailure?.signature === signature ? task.repeatedFailure.count + 1 : 1;
  const sent = sendBack(state, { ...task, repeatedFailure: { signature, count } }, evidence);
  if (count < STALLED_VISITS || sent.status !== 'running' || sent.phase !== 'turn') return sent;
  const text = `${evidence.reason} in the same way ${count} times, and no file has changed in between. How should it go on?`;
  return ask({ ...sent, repeatedFailure: undefined }, { kind: 'stalled', text, output: evidence.output });
}

function afterExpectedFailure(state: RunState, task: Task, failed: CheckResult[], shows?: string): Task {
  const real = failed.filter(hasRun);
  if (real.length === 0)
    return sendBack(state, task, evidenceOf('The check had to run and fail, and did not', task.checks));

  const note = task.notes.at(-1);
  const claimed = (shows && note?.fields?.[shows]) || '';
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  if (!real.some(({ output }) => squeezed(output).includes(squeezed(claimed)))) {
    return sendBack(state, task, evidenceOf(`The check fails, but its output does not show "${claimed}"`, real));
  }
  const expectedFailure = evidenceOf('', real).output;
  const isOwn = note?.stage === task.stage;
  const proof = { ...(isOwn ? note : { stage: task.stage, status: 'done' as const }), expectedFailure };
  return passGate(state, { ...task, notes: [...(isOwn ? task.notes.slice(0, -1) : task.notes), proof] });
}

function evidenceOf(reason: string, checks: CheckResult[]): Evidence {
  const reports = checks.map(({ command, exitCode, output }) => {
    const ending = exitCode === undefined ? 'timed out' : `exit code ${exitCode}`;
    return `$ ${command} (${ending})\n${output}`;
  });
  return { reason, output: reports.join('\n\n') };
}

/** Whether a check started and came to its own end. */
function hasRun({ exitCode }: { exitCode?: number }): boolean {
  return exitCode !== undefined && !COULD_NOT_START.includes(exitCode);
}
