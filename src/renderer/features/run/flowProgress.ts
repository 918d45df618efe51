import { selectChecks } from '../../../core/flow/checks';
import type { Loop, Stage } from '../../../core/flow/flow';
import { findsOwnWork, runsOnce } from '../../../core/flow/source';
import { TRIAL_WORDS } from '../../../core/proof/words';
import { runCheckWords } from '../../../core/run/command-words';
import { tryLimit } from '../../../core/run/routes';
import type { RunState } from '../../../core/run/state';
import { isTaskVerified } from '../../../core/run/summary';
import { isSettled, type Task, tryNumberOf } from '../../../core/run/task';
import { countWords } from '../../../core/run/words';
import { STATUSES, type Status } from '../../ui/Status';
import { describeStep, type FlowProgress, type StepKind, type StepProgress, stepsOf } from '../graph/steps';
import { tallyWords } from '../proof/tally';
import { lastRound } from './checkRounds';
import { placeWords } from './places';
import { finishedLook, isAskedAbout, shownPhase, taskLook } from './taskLook';

/** The live state of each step of a run's pipeline. */
export function flowProgress(state: RunState): FlowProgress {
  const tasksOf = (loop: Loop): Task[] => state.tasks.filter((task) => task.loop === loop.key);
  return {
    step(loop, stage, kind): StepProgress {
      const tasks = tasksOf(loop);
      const here = tasks.filter((task) => isAt(state, task, loop, stage, kind));
      const latest = tasks.at(-1);
      const found = !runsOnce(loop)
        ? ofMany(state, tasks, here, loop, stage, kind)
        : latest && ofOne(state, latest, here.length > 0, loop, stage, kind);
      const progress = lacking(state, stage, kind) ?? found ?? { status: 'todo', note: describeStep(stage, kind) };
      return kind === 'commit' ? { ...progress, title: 'Save' } : progress;
    },
    returns: (loop, stage) => tasksOf(loop).reduce((sum, { returns }) => sum + (returns[stage.name] ?? 0), 0),
    loopNote(loop): string {
      const tasks = tasksOf(loop);
      if (loop.taskFile) {
        const count = tasks.length > 0 ? `${tasks.filter(isSettled).length} of ${tasks.length}` : 'None yet';
        return loop.maxAgents > 1 ? `${count} · up to ${loop.maxAgents} agents` : count;
      }
      if (findsOwnWork(loop)) {
        const tries = state.jobs.filter((job) => tasks.some(({ key }) => key === job.item));
        return countWords(tries.length, 'try', 'tries');
      }
      const task = tasks.at(-1);
      if (task && task.id !== 'round-1' && task.id.startsWith('round-')) return task.id.replace('-', ' ');
      return task?.tries[task.stage] ? `try ${tryNumberOf(task)} of ${tryLimit(state, task)}` : '';
    },
  };
}

function isAt(state: RunState, task: Task, loop: Loop, stage: Stage, kind: StepKind): boolean {
  if (task.stage !== stage.name || task.status === 'todo' || (isSettled(task) && !isAskedAbout(state, task)))
    return false;
  const steps = stepsOf(loop, stage);
  if (isSettled(task)) return kind === steps[0];
  return kind === (steps.find((step) => step === shownPhase(task)) ?? steps.at(-1));
}

/** A step that this project gives nothing to do. */
function lacking(state: RunState, stage: Stage, kind: StepKind): StepProgress | undefined {
  if (kind === 'check' && stage.check && selectChecks(state.settings.checks, stage.check.run).length === 0) {
    return { status: 'skipped', note: 'None to run' };
  }
  const commits = kind === 'commit' || kind === 'land';
  if (!commits || state.deliver !== 'in-place') return undefined;
  return { status: 'skipped', note: state.spec.repository ? 'Left in your folder' : 'Not possible here' };
}

function ofMany(
  state: RunState,
  tasks: Task[],
  here: Task[],
  loop: Loop,
  stage: Stage,
  kind: StepKind,
): StepProgress | undefined {
  const statuses = here.map((task) => taskLook(state, task).status);
  const status = (['running', 'waiting', 'failed'] as const).find((each) => statuses.includes(each)) ?? statuses[0];
  if (status) {
    const word = status === 'waiting' ? 'waiting for you' : STATUSES[status].word.toLowerCase();
    return { status, note: `${statuses.filter((each) => each === status).length} ${word}` };
  }
  const positionOf = (name: string): number => loop.stages.findIndex((each) => each.name === name);
  const through = tasks.filter(
    (task) => task.tries[stage.name] && (task.status === 'done' || positionOf(task.stage) > positionOf(stage.name)),
  );
  if (through.length === 0) return undefined;
  const note = `${through.length} through`;
  if (!tasks.every(isSettled) || stage.isOpinion) return { status: 'done', note };
  const tally = kind === 'check' && isLastJudge(loop, stage) && tallyWords(through);
  return { status: sharedStatus(through), note: tally || note };
}

/** No better than the least of them. */
function sharedStatus(finished: Task[]): Status {
  const [first = 'done', ...others] = new Set(finished.map((task) => finishedLook(task).status));
  if (others.length === 0) return first;
  return finished.every(isTaskVerified) ? 'checked' : 'done';
}

/** Its check step says what the finished work came to. */
function isLastJudge({ stages }: Loop, stage: Stage, tries?: Task['tries']): boolean {
  return stage === stages.findLast(({ name, check }) => check?.expect === 'pass' && (!tries || tries[name]));
}

function ofOne(
  state: RunState,
  task: Task,
  isHere: boolean,
  loop: Loop,
  stage: Stage,
  kind: StepKind,
): StepProgress | undefined {
  if (isHere) {
    const [look, { step }] = [taskLook(state, task), task];
    if (step?.kind !== 'check' || task.phase === 'turn') return look;
    return { ...look, note: step.trial ? TRIAL_WORDS[step.trial] : runCheckWords(state, step.check.command) };
  }
  const tries = task.tries[stage.name];
  if (!tries) return undefined;
  if (stage.isOpinion) return { status: 'done', note: 'Finished' };
  if (kind === 'turn') return { status: 'done', note: tries === 1 ? 'First try' : `${tries} tries` };
  if (kind === 'check') return lastChecks(state, task, loop, stage);
  if (task.status !== 'done') return undefined;
  if (kind === 'approve') return { status: 'done', note: 'Approved' };
  const commit = task.commits.at(-1);
  if (!commit) return { status: 'skipped', note: 'Nothing changed' };
  const place = placeWords(state, task);
  return {
    status: finishedLook(task).status,
    note: place.replace(/^./, (first) => first.toUpperCase()),
  };
}

function lastChecks(state: RunState, task: Task, loop: Loop, stage: Stage): StepProgress | undefined {
  const round = lastRound(
    state.jobs.filter(
      (each) =>
        each.kind === 'check' &&
        !each.trial &&
        each.item === task.key &&
        each.stage === stage.name &&
        each.status !== 'interrupted',
    ),
  );
  const tryNumber = round[0]?.tryNumber;
  if (tryNumber === undefined) return undefined;
  const finished = task.status === 'done' ? finishedLook(task) : undefined;
  if (finished && task.proof && isLastJudge(loop, stage, task.tries))
    return isTaskVerified(task) ? { ...finished, note: `${finished.note} on try ${tryNumber}` } : finished;

  const hasFailed = round.some(({ status }) => status === 'failed');
  const note = `${hasFailed ? 'Failed' : 'Passed'} on try ${tryNumber}`;
  if (hasFailed !== (stage.check?.expect === 'fail')) return { status: 'failed', note };
  // The earlier tests or a second opinion may have sent the work back all the same.
  const isSentBack = !finished && task.stage === stage.name && task.phase === 'turn';
  return { status: isSentBack || (finished && finished.status !== 'proven') ? 'done' : 'passed', note };
}
