// Whether a turn, its changes and its checks let an item pass its stage.
import { CHECK_TITLES, type Check } from '../../flow/checks';
import { isGuarded, loopOf, stageOf } from '../../flow/flow';
import { blockingFindings } from '../deliveries';
import type { AgentResult } from '../events';
import type { CheckResult, Evidence, Item, RunState } from '../state';
import { ask, toPhase } from '../transitions';
import type { Outcome } from './events';
import { checksFor, passGate, sendBack, sendToMend, visit } from './routes';

/** What a shell exits with when it could not start the command at all. */
const COULD_NOT_START = [126, 127];
const STALLED_VISITS = 3;
/** What differs between two runs of the same failing test. */
const TIMINGS = /\b\d+(\.\d+)? ?(ms|s|seconds)\b|\b\d+[.:][\d.:]+|\(node:\d+\)/g;

export function afterTurn(state: RunState, item: Item, result: AgentResult): Item {
  const loop = loopOf(state.spec.flow, item.loop);
  if (isGuarded(loop, stageOf(state.spec.flow, item)))
    return { ...item, phase: 'guard', pendingResult: result, merge: undefined };
  const foundNoTask = loop.classic && item.trackerDigest === state.trackers[item.loop]?.digest;
  return afterResult(state, { ...item, foundNoTask }, result);
}

export function afterGuard(
  state: RunState,
  before: Item,
  { changed, reverted }: { changed: string[]; reverted: string[] },
): Item {
  const { stage, pendingResult: result } = before;
  const item = toPhase(before, 'turn');
  if (reverted.length) {
    return visit(state, item, stage, {
      reason: 'It changed files that this stage may not change, and that was undone',
      output: reverted.join('\n'),
    });
  }
  if (!result) throw new Error('A guard ended with no turn before it');
  if (!loopOf(state.spec.flow, item.loop).stages.some((each) => each.freeze === stage))
    return afterResult(state, item, result);

  const files = [...new Set([...(item.frozen[stage] ?? []), ...changed])];
  if (files.length === 0 && result.status === 'done')
    return visit(state, item, stage, { reason: 'It changed no file', output: '' });
  return afterResult(state, { ...item, frozen: { ...item.frozen, [stage]: files } }, result);
}

function afterResult(state: RunState, before: Item, result: AgentResult): Item {
  const isVerdict = result.status === 'done' || result.status === 'fail';
  // A stage's newer verdict replaces its older one, but failures add up: they say what not to try again.
  const kept = before.notes.filter((note) => note.stage !== before.stage || note.status === 'fail');
  const summary = (before.conflicts.length ? before.summary : result.summary) ?? before.summary;
  const item: Item = {
    ...before,
    attempts: 0,
    lastAttempt: undefined,
    notes: isVerdict ? [...kept, { ...result, stage: before.stage }] : before.notes,
    summary,
    accounts: [{ stage: before.stage, summary, message: result.commit_message ?? before.accounts[0]?.message }],
  };
  const { findings } = stageOf(state.spec.flow, item);
  if (findings && result.review) {
    // The findings decide, not the reviewer's own verdict.
    const blocking = findings.loop ? [] : blockingFindings(result.review, findings.blocking);
    const output = blocking.map(({ severity, title, text }) => `${severity}: ${title}\n${text}`).join('\n\n');
    return output ? sendBack(state, item, { reason: 'The review found problems', output }) : passGate(state, item);
  }
  switch (result.status) {
    case 'done':
      return passGate(state, item);
    case 'continue':
      return visit(state, item, item.stage, { reason: 'There was more to do', output: result.summary ?? '' });
    case 'fail':
      return sendBack(state, item, {
        reason: 'The agent reported a failure',
        output: result.findings ?? result.summary ?? '',
      });
    case 'question':
      return ask(item, {
        kind: 'agent',
        text: result.question ?? result.summary ?? 'The agent needs your help to go on.',
      });
  }
}

export function afterCheck(
  state: RunState,
  before: Item,
  started: Check & { session: number },
  { exitCode, output, tree, weakenings = [] }: Extract<Outcome, { type: 'check-ended' }>,
): Item {
  const item = { ...before, checks: [...before.checks, { ...started, exitCode, output, tree }] };
  if (item.checks.length < checksFor(state, item).length) return item;

  const failed = item.checks.filter((check) => check.exitCode !== 0);
  if (item.phase === 'recheck') {
    if (failed.length === 0) return { ...item, phase: 'land' };
    return sendToMend(state, item, evidenceOf('It fails together with work that landed meanwhile', failed));
  }
  const { check } = stageOf(state.spec.flow, item);
  if (check?.expect === 'fail') return afterExpectedFailure(state, item, failed, check.shows);
  const [first] = failed;
  if (first)
    return afterFailedChecks(state, item, evidenceOf(`${CHECK_TITLES[first.name]} failed`, failed), first.tree);

  const doubts = weakenings.filter(({ id }) => !state.tolerated.includes(id));
  if (doubts.length === 0) return passGate(state, { ...item, repeatedFailure: undefined });
  return ask(item, {
    kind: 'weakened',
    text: `The checks pass, but the agent has made them easier.\n${doubts.map(({ path, reason }) => `${path}: ${reason}.`).join('\n')}`,
    output: doubts.map(({ patch }) => patch).join('\n'),
    weakenings: doubts.map(({ id }) => id),
  });
}

/** Sends the item back, unless it keeps meeting the same failure with the same files. */
function afterFailedChecks(state: RunState, item: Item, evidence: Evidence, tree: string | undefined): Item {
  const signature = `${item.stage} ${tree} ${evidence.output.replace(TIMINGS, '')}`;
  const count = tree && item.repeatedFailure?.signature === signature ? item.repeatedFailure.count + 1 : 1;
  const sent = sendBack(state, { ...item, repeatedFailure: { signature, count } }, evidence);
  if (count < STALLED_VISITS || sent.status !== 'running' || sent.phase !== 'turn') return sent;
  const text = `${evidence.reason} in the same way ${count} times, and no file has changed in between. How should it go on?`;
  return ask({ ...sent, repeatedFailure: undefined }, { kind: 'stalled', text, output: evidence.output });
}

function afterExpectedFailure(state: RunState, item: Item, failed: CheckResult[], shows?: string): Item {
  const real = failed.filter(hasRun);
  if (real.length === 0)
    return sendBack(state, item, evidenceOf('The check had to run and fail, and did not', item.checks));

  const note = item.notes.at(-1);
  const claimed = (shows && note?.fields?.[shows]) || '';
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  if (!real.some(({ output }) => squeezed(output).includes(squeezed(claimed)))) {
    return sendBack(state, item, evidenceOf(`The check fails, but its output does not show "${claimed}"`, real));
  }
  const expectedFailure = evidenceOf('', real).output;
  const isOwn = note?.stage === item.stage;
  const proof = { ...(isOwn ? note : { stage: item.stage, status: 'done' as const }), expectedFailure };
  return passGate(state, { ...item, notes: [...(isOwn ? item.notes.slice(0, -1) : item.notes), proof] });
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
