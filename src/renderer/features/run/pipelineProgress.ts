import { selectChecks } from '../../../core/flow/checks';
import type { Loop, Stage } from '../../../core/flow/flow';
import { findsOwnWork, runsOnce } from '../../../core/flow/source';
import { TRIAL_WORDS } from '../../../core/proof/words';
import { visitLimit } from '../../../core/run/routes';
import { type Item, isSettled, type RunState, visitOf } from '../../../core/run/state';
import { isItemVerified } from '../../../core/run/summary';
import { countWords } from '../../../core/run/words';
import { isPrivate } from '../../../core/run/work';
import { STATUSES, type Status } from '../../ui/Status';
import { describeStep, type PipelineProgress, type StepKind, type StepProgress, stepsOf } from '../graph/steps';
import { tallyWords } from '../proof/tally';
import { lastRound } from './checkRounds';
import { finishedLook, isAskedAbout, itemLook } from './itemLook';
import { placeWords } from './places';

/** The live state of each step of a run's pipeline. */
export function pipelineProgress(state: RunState): PipelineProgress {
  const itemsOf = (loop: Loop): Item[] => state.items.filter((item) => item.loop === loop.key);
  return {
    step(loop, stage, kind): StepProgress {
      const items = itemsOf(loop);
      const here = items.filter((item) => isAt(state, item, loop, stage, kind));
      const latest = items.at(-1);
      const found = !runsOnce(loop)
        ? ofMany(state, items, here, loop, stage, kind)
        : latest && ofOne(state, latest, here.length > 0, loop, stage, kind);
      const progress = lacking(state, stage, kind) ?? found ?? { status: 'todo', note: describeStep(stage, kind) };
      return kind === 'commit' && isPrivate(state) ? { ...progress, title: 'Save' } : progress;
    },
    returns: (loop, stage) => itemsOf(loop).reduce((sum, { returns }) => sum + (returns?.[stage.name] ?? 0), 0),
    loopNote(loop): string {
      const items = itemsOf(loop);
      if (loop.taskFile) {
        const count = items.length > 0 ? `${items.filter(isSettled).length} of ${items.length}` : 'None yet';
        return loop.maxAgents > 1 ? `${count} · up to ${loop.maxAgents} agents` : count;
      }
      if (findsOwnWork(loop)) {
        const turns = state.sessions.filter((session) => items.some(({ key }) => key === session.item));
        return countWords(turns.length, 'turn');
      }
      const item = items.at(-1);
      if (item && item.id !== 'round-1' && item.id.startsWith('round-')) return item.id.replace('-', ' ');
      return item?.visits[item.stage] ? `try ${visitOf(item)} of ${visitLimit(state, item)}` : '';
    },
  };
}

function isAt(state: RunState, item: Item, loop: Loop, stage: Stage, kind: StepKind): boolean {
  if (item.stage !== stage.name || item.status === 'todo' || (isSettled(item) && !isAskedAbout(state, item)))
    return false;
  const steps = stepsOf(loop, stage);
  if (isSettled(item)) return kind === steps[0];
  return kind === (steps.find((step) => step === item.phase) ?? steps.at(-1));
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
  items: Item[],
  here: Item[],
  loop: Loop,
  stage: Stage,
  kind: StepKind,
): StepProgress | undefined {
  const statuses = here.map((item) => itemLook(state, item).status);
  const status = (['running', 'waiting', 'failed'] as const).find((each) => statuses.includes(each)) ?? statuses[0];
  if (status) {
    const word = status === 'waiting' ? 'waiting for you' : STATUSES[status].word.toLowerCase();
    return { status, note: `${statuses.filter((each) => each === status).length} ${word}` };
  }
  const positionOf = (name: string): number => loop.stages.findIndex((each) => each.name === name);
  const through = items.filter(
    (item) => item.visits[stage.name] && (item.status === 'done' || positionOf(item.stage) > positionOf(stage.name)),
  );
  if (through.length === 0) return undefined;
  const note = `${through.length} through`;
  if (!items.every(isSettled) || stage.isOpinion) return { status: 'done', note };
  const tally = kind === 'check' && isLastJudge(loop, stage) && tallyWords(through);
  return { status: sharedStatus(through), note: tally || note };
}

/** No better than the least of them. */
function sharedStatus(finished: Item[]): Status {
  const [first = 'done', ...others] = new Set(finished.map((item) => finishedLook(item).status));
  if (others.length === 0) return first;
  return finished.every(isItemVerified) ? 'checked' : 'done';
}

/** Its check step says what the finished work came to. */
function isLastJudge({ stages }: Loop, stage: Stage, visits?: Item['visits']): boolean {
  return stage === stages.findLast(({ name, check }) => check?.expect === 'pass' && (!visits || visits[name]));
}

function ofOne(
  state: RunState,
  item: Item,
  isHere: boolean,
  loop: Loop,
  stage: Stage,
  kind: StepKind,
): StepProgress | undefined {
  if (isHere) {
    const [look, { step }] = [itemLook(state, item), item];
    if (step?.kind !== 'check' || item.phase === 'turn') return look;
    return { ...look, note: step.trial ? TRIAL_WORDS[step.trial] : step.check.command };
  }
  const visits = item.visits[stage.name];
  if (!visits) return undefined;
  if (stage.isOpinion) return { status: 'done', note: 'Finished' };
  if (kind === 'turn') return { status: 'done', note: visits === 1 ? 'First try' : `${visits} tries` };
  if (kind === 'check') return lastChecks(state, item, loop, stage);
  if (item.status !== 'done') return undefined;
  if (kind === 'approve') return { status: 'done', note: 'Approved' };
  const commit = item.commits.at(-1);
  if (!commit) return { status: 'skipped', note: isPrivate(state) ? 'Nothing changed' : 'Nothing committed' };
  const place = placeWords(state, item);
  return {
    status: finishedLook(item).status,
    note: isPrivate(state) ? place.replace(/^./, (first) => first.toUpperCase()) : `${commit.id.slice(0, 7)} ${place}`,
  };
}

function lastChecks(state: RunState, item: Item, loop: Loop, stage: Stage): StepProgress | undefined {
  const round = lastRound(
    state.sessions.filter(
      (each) =>
        each.kind === 'check' &&
        !each.trial &&
        each.item === item.key &&
        each.stage === stage.name &&
        each.status !== 'interrupted',
    ),
  );
  const visit = round[0]?.visit;
  if (visit === undefined) return undefined;
  const finished = item.status === 'done' ? finishedLook(item) : undefined;
  if (finished && item.proof && isLastJudge(loop, stage, item.visits))
    return isItemVerified(item) ? { ...finished, note: `${finished.note} on try ${visit}` } : finished;

  const hasFailed = round.some(({ status }) => status === 'failed');
  const note = `${hasFailed ? 'Failed' : 'Passed'} on try ${visit}`;
  if (hasFailed !== (stage.check?.expect === 'fail')) return { status: 'failed', note };
  // The earlier tests or a second opinion may have sent the work back all the same.
  const isSentBack = !finished && item.stage === stage.name && item.phase === 'turn';
  return { status: isSentBack || (finished && finished.status !== 'proven') ? 'done' : 'passed', note };
}
