// Whether a try and its changes let a task go on.
import { isGuarded, loopOf, stageOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import { withAccount } from './accounts';
import { afterTrackerTry } from './classic/rounds';
import { blockingFindings } from './deliveries';
import type { AgentResult } from './events';
import { enterStage, passGate, sendBack } from './routes';
import type { RunState } from './state';
import type { Task } from './task';
import { ask, inTry, toGuard } from './transitions';

export function afterTry(state: RunState, task: Task, result: AgentResult): Task {
  const loop = loopOf(state.spec.flow, task.loop);
  if (stageOf(state.spec.flow, task).isOpinion) return afterOpinion(state, task);
  if (isGuarded(loop, stageOf(state.spec.flow, task))) return toGuard(task, result);
  return afterResult(state, findsOwnWork(loop) ? afterTrackerTry(state, task) : task, result);
}

/** Whatever it wrote is put aside, and neither that nor its words reach the agent that does the task. */
function afterOpinion(state: RunState, task: Task): Task {
  const { work } = task;
  const opinion = work && { before: work.start, after: work.files };
  const blank = { work: work && { ...work, files: work.start }, leftOut: [], hasChanged: false, ready: false };
  return passGate(state, { ...task, ...blank, opinion });
}

export function afterGuard(
  state: RunState,
  before: Task,
  { changed, reverted }: { changed: string[]; reverted: string[] },
): Task {
  const { stage, pendingResult: result } = before;
  const task = inTry(before);
  if (reverted.length) {
    return enterStage(state, { ...task, hasChanged: false }, stage, {
      reason: 'It changed files that this stage may not change, and that was undone',
      output: reverted.join('\n'),
    });
  }
  if (!result) throw new Error('A guard ended with no try before it');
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
  const task: Task = {
    ...withAccount(before, result),
    retries: 0,
    lastFailure: undefined,
    notes: isVerdict ? [...kept, { ...result, stage: before.stage }] : before.notes,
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
