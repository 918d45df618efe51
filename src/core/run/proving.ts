// What follows once a task's work has been checked: it goes on, goes back to its agent, or is put to the person.
import { stageOf } from '../flow/flow';
import { paragraphs } from '../formats/markdown';
import { digestOf } from '../formats/text';
import { reportsOf } from '../proof/failure';
import { type Doubts, type Failure, labelOf, type Proof } from '../proof/proof';
import { hasRun } from '../proof/runs';
import { sealed } from '../proof/trailer';
import { doubtsText } from '../proof/words';
import type { Outcome, Step } from './events';
import { questionOf } from './holds';
import { passGate, sendBack, sendToMend, toLanding } from './routes';
import type { RunState } from './state';
import { type Evidence, hasPassed, type Question, type Task } from './task';
import { ask, backToMerge, choice, running, toPhase, withJudging } from './transitions';
import { asVersion1 } from './version-1-task';
import { countWords } from './words';
import { hasChosen, openLeftOut } from './work';

const STALLED_VISITS = 3;
const REMEMBERED_FAILURES = 40;
/** What differs between two runs of the same failing test. */
const TIMINGS = /\b\d+(\.\d+)? ?(ms|s|seconds)\b|\b\d+[.:][\d.:]+|\(node:\d+\)/g;
const FAILED_TESTS = /^Failed: .*/gm;
const DOUBTED = 'The checks pass, but the tests as they were do not hold';
const HOW_TO_STAND =
  'If the code is at fault, mend it, and put the tests and their settings back. If the task really calls for this, leave it, and say why in your summary: the person will see each test and decide.';

/** Notes a failure, or that a check now passes on the very files on which it failed. */
export function afterCheck(
  state: RunState,
  task: Task,
  step: Step,
  outcome: Extract<Outcome, { type: 'check-ended' }>,
): Task {
  const { stamp, exitCode, failed = [] } = outcome;
  if (!stamp || step.kind !== 'check' || (exitCode !== undefined && !hasRun(outcome))) return task;
  const { failures, flaky } = task;
  const [tests, earlier] = [failed.map(labelOf), failures.filter((each) => each.stamp === stamp)];
  const isPassed = hasPassed(outcome);
  const turned = earlier
    .flatMap((each) => (each.tests.length ? each.tests : isPassed ? step.check.command : []))
    .filter((name) => isPassed && !tests.includes(name) && !state.excused.includes(name));
  if (turned.length)
    return withJudging({ ...task, flaky: [...new Set([...flaky, ...turned])] }, { passedByChance: true });
  if (isPassed || earlier.some((each) => each.tests.join() === tests.join())) return task;
  return { ...task, failures: [...failures, { stamp, tests }].slice(-REMEMBERED_FAILURES) };
}

/** Judges `task.finding`, also once more when the person has answered a question about it. */
export function afterProving(state: RunState, task: Task): Task {
  const { check } = stageOf(state.spec.flow, task);
  const { failure, neededEdits, doubts, proof, tree, isUnchanged } = task.finding ?? {};
  const judged: Task = { ...task, finding: undefined, proof: undefined };
  if (task.phase === 'check' && check?.expect === 'fail') return afterExpectedFailure(state, judged, check.shows);
  if (failure) return afterFailure(state, judged, failure, tree);

  const isWaived = hasChosen(task, 'unverified');
  const put = (question: Question): Task => ask(backToMerge({ ...task, proof: undefined }), question);
  if (neededEdits && !isWaived) return put(editsQuestion(neededEdits));
  if (doubts && !asVersion1(task).isAllowed && !state.tolerated.includes(doubts.id)) {
    const told = goBack(state, { ...judged, wasToldOfDoubts: true }, doubtEvidence(DOUBTED, doubts, HOW_TO_STAND));
    return !task.wasToldOfDoubts && isAtWork(told) ? told : put(doubtQuestion(task, doubts));
  }
  const isIdle = isUnchanged ?? (task.work?.files === task.work?.start && task.work?.commits.length === 0);
  if (task.passedByChance && !isWaived && !isIdle) return put(flakyQuestion(task.flaky));

  const passed: Task = {
    ...judged,
    repeatedFailure: undefined,
    hasCommitted: isUnchanged === undefined ? task.hasCommitted : !isUnchanged,
    proof: proof && {
      ...proof,
      level: isWaived && task.flaky.length ? 'unchecked' : proof.level,
      allowed: doubts?.list.map(labelOf) ?? [],
      flaky: task.flaky,
    },
  };
  if (passed.phase !== 'recheck') return passGate(state, passed);
  // It keeps its turn to land while its message is brought up to date, and its place in the stack until that turn comes.
  return !passed.stacked && isSealed(passed, passed.proof) ? toLanding(state, passed) : { ...passed, phase: 'merge' };
}

function isSealed({ work }: Task, proof: Proof | undefined): boolean {
  const last = work?.commits.at(-1);
  return !last?.stages.length || sealed(last.message, proof) === last.message;
}

function goBack(state: RunState, task: Task, evidence: Evidence): Task {
  return task.phase === 'check' ? sendBack(state, task, evidence) : sendToMend(state, task, evidence);
}

function isAtWork({ status, phase }: Task): boolean {
  return status === 'running' && phase === 'turn';
}

/** Sends the task back, unless another try would only meet the same failure. */
function afterFailure(state: RunState, task: Task, failure: Failure, tree: string | undefined): Task {
  const { output, logs, oldTests, hasProgress } = failure;
  const reason = task.phase === 'recheck' ? 'It fails together with work that landed meanwhile' : failure.reason;
  // A digest keeps a second copy of the output out of the journal.
  const signature = `${task.stage} ${tree} ${digestOf(output.match(FAILED_TESTS)?.join() ?? output.replace(TIMINGS, ''))}`;
  const count = tree && task.repeatedFailure?.signature === signature ? task.repeatedFailure.count + 1 : 1;
  const sent = goBack(state, { ...task, repeatedFailure: { signature, count } }, { reason, output, logs });
  if (count === 1 || !isAtWork(sent)) return sent;

  // The agent has been told, and has left it so.
  const [calm, files] = [backToMerge({ ...task, repeatedFailure: undefined }), openLeftOut(task, false)];
  if (files.length) return ask(calm, questionOf(state, task, { kind: 'left-out', files }));
  if (oldTests && (hasProgress || count >= STALLED_VISITS))
    return ask(withJudging(calm, { finding: { failure } }), failingQuestion(oldTests, output));
  if (count < STALLED_VISITS) return sent;
  const text = `${reason} in the same way ${count} times, and no file has changed in between. How should it go on?`;
  return ask({ ...sent, repeatedFailure: undefined }, { kind: 'stalled', text, output });
}

function afterExpectedFailure(state: RunState, task: Task, shows?: string): Task {
  const real = task.checks.filter((check) => !hasPassed(check) && hasRun(check));
  if (real.length === 0)
    return sendBack(state, task, {
      reason: 'The check had to run and fail, and did not',
      output: reportsOf(task.checks),
    });

  const [note, output] = [task.notes.at(-1), reportsOf(real)];
  const claimed = (shows && note?.fields?.[shows]) || '';
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  if (!real.some((check) => squeezed(check.output).includes(squeezed(claimed))))
    return sendBack(state, task, { reason: `The check fails, but its output does not show "${claimed}"`, output });
  const isOwn = note?.stage === task.stage;
  const noted = { ...(isOwn ? note : { stage: task.stage, status: 'done' as const }), expectedFailure: output };
  return passGate(state, { ...task, notes: [...(isOwn ? task.notes.slice(0, -1) : task.notes), noted] });
}

function doubtEvidence(reason: string, { list, patch }: Doubts, advice: string): Evidence {
  const isOpinion = list.every(({ why }) => why === 'opinion');
  return {
    reason: isOpinion && reason === DOUBTED ? 'Tests that another agent wrote from the task fail' : reason,
    output: paragraphs([doubtsText(list), patch, advice]),
  };
}

function doubtQuestion({ notes, summary }: Task, { id, list, patch }: Doubts): Question {
  const reason = notes.at(-1)?.summary ?? summary;
  const isOpinion = list.every(({ why }) => why === 'opinion');
  return {
    kind: 'weakened',
    text: isOpinion
      ? 'The checks pass, but tests that another agent wrote from the task fail. The agent stands by its work.'
      : `${DOUBTED}. The agent stands by its change.`,
    output: paragraphs([`The agent says: ${reason ?? 'nothing.'}`, doubtsText(list), patch]),
    weakenings: [id],
    doubts: list,
    reason,
    patch,
  };
}

const UNVERIFIED = choice('Add it, not verified', 'The task lands, and is shown as not checked.', {
  choice: 'unverified',
});

function editsQuestion(files: string[]): Question {
  return {
    kind: 'needs-edits',
    text: 'The checks pass only together with your own changes, which are not in the project’s history yet. Should those go in too?',
    output: files.join('\n'),
    options: [
      choice('Save my changes, then the task', 'Your changes to these files go into the history in your name.', {
        choice: 'commit-edits',
        files,
      }),
      choice('Send it back', 'The agent has to make it pass without them.', { choice: 'send-back' }),
      UNVERIFIED,
    ],
  };
}

function flakyQuestion(flaky: string[]): Question {
  return {
    kind: 'flaky',
    text: `A check is flaky: ${flaky.slice(0, 3).join(', ')} failed and then passed with the same files, so its passing shows nothing.`,
    output: flaky.join('\n'),
    options: [
      UNVERIFIED,
      choice('Send it back', 'The agent has to find why it fails at times.', { choice: 'send-back' }),
      choice('I mended the cause', 'It failed for a reason outside the project. It is checked afresh.', {
        choice: 'mended',
      }),
    ],
  };
}

function failingQuestion(tests: string[], output: string): Question {
  return {
    kind: 'failing',
    text: `Only ${countWords(tests.length, 'test')} that failed before the task still ${tests.length === 1 ? 'fails' : 'fail'}. May that stay so?`,
    output,
    options: [
      choice('These may go on failing', 'For the rest of this run, and no other test.', { choice: 'excuse', tests }),
      choice('Send it back', 'The agent has to make them pass.', { choice: 'send-back' }),
    ],
  };
}

const SENT_BACK: Partial<Record<Question['kind'], string>> = {
  weakened: 'The person did not allow this. Put the tests back as they were, and mend the code instead',
  'needs-edits':
    "It passes only together with the person's uncommitted changes to these files. Make it pass without them",
  flaky: 'A check failed and then passed with the same files. Find the cause and mend it',
  failing: 'The person wants these tests to pass',
};

/** The task once the person has answered one of these questions. `state` has what they allowed. */
export function afterAnswer(
  state: RunState,
  task: Task,
  question: Question,
  chosen: Task['resolutions'][number],
  text: string,
): Task {
  const resolved = { ...task, resolutions: [...task.resolutions, chosen] };
  if (chosen.choice === 'go-on') {
    const allowed = { ...task, isAllowed: question.doubts ? undefined : true };
    return task.phase === 'check' && task.finding ? afterProving(state, allowed) : allowed;
  }
  switch (chosen.choice) {
    case 'send-back':
      return goBack(
        state,
        { ...task, finding: undefined },
        {
          reason: SENT_BACK[question.kind] ?? '',
          output: paragraphs([text, question.output]),
          logs: task.finding?.failure?.logs,
        },
      );
    case 'commit-edits':
      return task.phase === 'check' ? resolved : toPhase(resolved, 'commit');
    case 'mended':
      return { ...task, failures: [], flaky: [] };
    case 'excuse':
      return task;
    default:
      // Whatever lands is checked again if its files are not those of the proof.
      return task.phase === 'check' && task.finding ? afterProving(state, resolved) : resolved;
  }
}

/** Work that only these tests held up is checked again, with no further try. */
export function withExcused(state: RunState, tests: string[]): RunState {
  const excused = [...new Set([...state.excused, ...tests])];
  const isFreed = (task: Task): boolean => {
    const held = task.failures.at(-1)?.tests ?? [];
    const isHalted = task.status === 'failed' || ['failing', 'stalled', 'limit'].includes(task.question?.kind ?? '');
    return isHalted && held.length > 0 && held.every((test) => excused.includes(test));
  };
  const freed = (task: Task): Task => {
    const wasSentBack = task.phase === 'turn' && task.evidence?.logs && stageOf(state.spec.flow, task).check;
    return running(wasSentBack ? toPhase(task, 'check') : task);
  };
  return { ...state, excused, tasks: state.tasks.map((task) => (isFreed(task) ? freed(task) : task)) };
}
