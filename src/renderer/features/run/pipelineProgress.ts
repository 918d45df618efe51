import { selectChecks } from '../../../core/flow/checks';
import type { Loop, Stage } from '../../../core/flow/flow';
import { visitLimit } from '../../../core/run/routes';
import { type Item, isSettled, type RunState, visitOf } from '../../../core/run/state';
import { isItemVerified } from '../../../core/run/summary';
import { countWords } from '../../../core/run/words';
import { isPrivate } from '../../../core/run/work';
import { STATUSES } from '../../ui/Status';
import { describeStep, type PipelineProgress, type StepKind, type StepProgress, stepsOf } from '../graph/steps';
import { itemLook } from './itemLook';
import { placeWords } from './places';

/** The live state of each step of a run's pipeline. */
export function pipelineProgress(state: RunState): PipelineProgress {
  const itemsOf = (loop: Loop): Item[] => state.items.filter((item) => item.loop === loop.key);
  return {
    step(loop, stage, kind): StepProgress {
      const items = itemsOf(loop);
      const here = items.filter((item) => isAt(item, loop, stage, kind));
      const latest = items.at(-1);
      const found =
        loop.taskFile || loop.classic
          ? ofMany(state, items, here, loop, stage)
          : latest && ofOne(state, latest, here.length > 0, stage, kind);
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
      if (loop.classic) {
        const turns = state.sessions.filter((session) => items.some(({ key }) => key === session.item));
        return countWords(turns.length, 'turn');
      }
      const item = items.at(-1);
      if (item && item.id !== 'round-1' && item.id.startsWith('round-')) return item.id.replace('-', ' ');
      return item?.visits[item.stage] ? `try ${visitOf(item)} of ${visitLimit(state, item)}` : '';
    },
  };
}

function isAt(item: Item, loop: Loop, stage: Stage, kind: StepKind): boolean {
  if (item.stage !== stage.name || item.status === 'todo' || isSettled(item)) return false;
  const steps = stepsOf(loop, stage);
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

function ofMany(state: RunState, items: Item[], here: Item[], loop: Loop, stage: Stage): StepProgress | undefined {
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
  return {
    status: items.every(isSettled) && through.every(isItemVerified) ? 'verified' : 'done',
    note: `${through.length} through`,
  };
}

function ofOne(state: RunState, item: Item, isHere: boolean, stage: Stage, kind: StepKind): StepProgress | undefined {
  if (isHere) {
    const look = itemLook(state, item);
    return item.step?.kind === 'check' ? { ...look, note: item.step.check.command } : look;
  }
  const visits = item.visits[stage.name];
  if (!visits) return undefined;
  if (kind === 'turn') return { status: 'done', note: visits === 1 ? 'First try' : `${visits} tries` };
  if (kind === 'check') return lastChecks(state, item, stage);
  if (item.status !== 'done') return undefined;
  if (kind === 'approve') return { status: 'done', note: 'Approved' };
  const commit = item.commits.at(-1);
  if (!commit) return { status: 'skipped', note: isPrivate(state) ? 'Nothing changed' : 'Nothing committed' };
  const place = placeWords(state, item);
  return {
    status: isItemVerified(item) ? 'verified' : 'done',
    note: isPrivate(state) ? place.replace(/^./, (first) => first.toUpperCase()) : `${commit.id.slice(0, 7)} ${place}`,
  };
}

function lastChecks(state: RunState, item: Item, stage: Stage): StepProgress | undefined {
  const ended = state.sessions.filter(
    (each) =>
      each.kind === 'check' && each.item === item.key && each.stage === stage.name && each.status !== 'interrupted',
  );
  const visit = ended.at(-1)?.visit;
  if (visit === undefined) return undefined;
  const hasFailed = ended.some((each) => each.visit === visit && each.status === 'failed');
  const isAsExpected = hasFailed === (stage.check?.expect === 'fail');
  return { status: isAsExpected ? 'verified' : 'failed', note: `${hasFailed ? 'Failed' : 'Passed'} on try ${visit}` };
}
