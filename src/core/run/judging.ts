// Whether a turn and its changes let an item go on.
import { isGuarded, loopOf, stageOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import { withAccount } from './accounts';
import { afterTrackerTurn } from './classic/rounds';
import { blockingFindings } from './deliveries';
import type { AgentResult } from './events';
import { passGate, sendBack, visit } from './routes';
import type { Item, RunState } from './state';
import { ask, toPhase } from './transitions';

export function afterTurn(state: RunState, item: Item, result: AgentResult): Item {
  const loop = loopOf(state.spec.flow, item.loop);
  if (stageOf(state.spec.flow, item).isOpinion) return afterOpinion(state, item);
  if (isGuarded(loop, stageOf(state.spec.flow, item)))
    return { ...item, phase: 'guard', pendingResult: result, merge: undefined };
  return afterResult(state, findsOwnWork(loop) ? afterTrackerTurn(state, item) : item, result);
}

/** Whatever it wrote is put aside, and neither that nor its words reach the agent that does the task. */
function afterOpinion(state: RunState, item: Item): Item {
  const { work } = item;
  const opinion = work && { before: work.start, after: work.files };
  const blank = { work: work && { ...work, files: work.start }, leftOut: [], hasChanged: undefined, ready: false };
  return passGate(state, { ...item, ...blank, opinion });
}

export function afterGuard(
  state: RunState,
  before: Item,
  { changed, reverted }: { changed: string[]; reverted: string[] },
): Item {
  const { stage, pendingResult: result } = before;
  const item = toPhase(before, 'turn');
  if (reverted.length) {
    return visit(state, { ...item, hasChanged: undefined }, stage, {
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
  const item: Item = {
    ...withAccount(before, result),
    attempts: 0,
    lastAttempt: undefined,
    notes: isVerdict ? [...kept, { ...result, stage: before.stage }] : before.notes,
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
