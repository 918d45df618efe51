// A flow of classic loops goes round again while its later loops leave work for an earlier one.
import type { Loop } from '../../flow/flow';
import { findsOwnWork } from '../../flow/source';
import type { Fact, TrackerState } from '../events';
import type { RunState } from '../state';
import { isSettled, type Question, type Task } from '../task';
import { restarted } from '../task-list';
import { ask, finish } from '../transitions';
import { agentsOf, type TrackerAgent } from './agents';

type RoundStart = Extract<Fact, { type: 'round-started' }>;

/** Stands for a tracker that does not say that its loop is complete, whatever else it holds. */
const INCOMPLETE = 'Its tracker is open';

/** All that a loop's files show as still to do. */
function workIn({ complete, openBoxes = [], unlisted = [] }: TrackerState): string[] {
  return [...openBoxes, ...unlisted, ...(complete ? [] : [INCOMPLETE])];
}

/** Notes what the agent's try has left in its loop's files. */
export function afterTrackerTry({ trackers }: RunState, task: TrackerAgent): TrackerAgent {
  const tracker = trackers[task.loop];
  const foundNoTask = task.trackerDigest === tracker?.digest;
  return { ...task, foundNoTask, workLeft: tracker && workIn(tracker), owesTry: undefined };
}

export function withCompletion(state: RunState, loop: string): RunState {
  const workLeft = workPassedOver(state, loop);
  const finished = (task: Task): TrackerAgent => ({
    ...finish(task),
    question: undefined,
    trouble: undefined,
    workLeft,
  });
  return { ...state, tasks: state.tasks.map((task) => (task.loop === loop ? finished(task) : task)) };
}

/** What a loop is complete in spite of. If the first had no try, nobody has looked at the tasks that it does not list. */
function workPassedOver(state: RunState, loop: string): string[] | undefined {
  const tracker = state.trackers[loop];
  const hasLooked = loop !== state.spec.flow.loops[0]?.key || agentsOf(state, loop).some((task) => task.workLeft);
  return tracker && workIn(hasLooked ? tracker : { ...tracker, unlisted: [] });
}

/** Once every loop is complete: the round that is called for, from the earliest loop that has been left work. */
export function nextRound(state: RunState): RoundStart | undefined {
  const { loops } = state.spec.flow;
  if (!loops.every(findsOwnWork) || !state.tasks.every(isSettled)) return undefined;
  // To skip a loop is to do without its work.
  if (loops.some(({ key }) => agentsOf(state, key).every((task) => task.status === 'skipped'))) return undefined;
  const undelivered = state.trackers[loops.at(-1)?.key ?? '']?.undelivered ?? [];
  for (const loop of loops.slice(0, -1)) {
    const work = [...new Set([...newWork(state, loop), ...(loop === loops[0] ? undelivered : [])])];
    if (work.length) return { type: 'round-started', loop: loop.key, work };
  }
  return undefined;
}

/** That loop and those after it begin again. Past the limit, or after a round in vain, the person is asked first. */
export function withRound(state: RunState, start: RoundStart): RunState {
  const { loops } = state.spec.flow;
  const again = loops.slice(loops.findIndex(({ key }) => key === start.loop));
  const [asked] = agentsOf(state, start.loop);
  const question = again[0] && doubtAbout(state, again[0], start.work);
  const tasks = state.tasks.map((task): Task => {
    if (!again.some(({ key }) => key === task.loop)) return task;
    const fresh: TrackerAgent = {
      ...restarted(state, task),
      answers: task.answers,
      remarks: task.remarks,
      roundWork: task.loop === start.loop ? start.work : [],
      // Their ticked boxes are those of the last round, and say nothing of this one.
      owesTry: task.loop === start.loop || task.loop === loops.at(-1)?.key || undefined,
    };
    return task === asked && question ? ask(fresh, question) : fresh;
  });
  return { ...state, round: state.round + 1, tasks };
}

function doubtAbout(state: RunState, loop: Loop, work: string[]): Question | undefined {
  const output = work.map((each) => `- ${each}`).join('\n');
  const before = agentsOf(state, loop.key)[0]?.roundWork;
  if (newWork(state, loop).length === 0 && before?.join() === work.join())
    return { kind: 'stalled', text: `Round ${state.round} delivered none of these. Start another?`, output };
  if (state.round < state.spec.flow.maxRounds) return undefined;
  return { kind: 'limit', text: `That was round ${state.round}, the limit. Start another for these?`, output };
}

function newWork(state: RunState, { key }: Loop): string[] {
  const [tracker, seen] = [state.trackers[key], agentsOf(state, key).find((task) => task.workLeft)?.workLeft];
  if (!tracker || !seen) return [];
  const known = new Set(seen);
  const work = workIn(tracker).filter((each) => !known.has(each));
  return work.length > 1 ? work.filter((each) => each !== INCOMPLETE) : work;
}
