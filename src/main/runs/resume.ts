// What is recorded when a halted run goes on.

import { hasSecondOpinion, withOpinionsOf } from '../../core/flow/second-opinion';
import { writeMarks } from '../../core/formats/tasks';
import { Problem } from '../../core/problem';
import { canLookAgain, refusalOf } from '../../core/run/commands';
import type { Command, Fact } from '../../core/run/events';
import { effectOf } from '../../core/run/pulls/judging';
import { isPullCommand } from '../../core/run/pulls/model';
import { interrupt } from '../../core/run/resume';
import type { RunSettings, RunSpec } from '../../core/run/spec';
import { findTask, type RunState } from '../../core/run/state';
import { isResumable } from '../../core/run/summary';
import { type Task, taskKey } from '../../core/run/task';
import { writesViews } from '../../core/run/work';
import { type Listener, runMark } from '../engine/driver';
import type { Journal } from '../engine/journal';
import { readLoopTasks, readTaskText } from '../engine/task-file';
import { attempt } from '../system/attempt';
import type { Environment } from '../system/environment';
import { endTree } from '../system/tree';
import type { RunContext } from '../workspace/places';
import { keepFetched } from '../workspace/pull-branch';
import { isOfVersion1, upgrade } from '../workspace/version-1';
import { baseFound, type FindsBase } from './base';
import { isForPullsAlone } from './claims';
import { type RunPlace, settleDrop } from './dropping';
import { requireAgents, requireNoGuards, withSandbox } from './settings';
import { clearedByHand } from './stowed-marks';

export interface Resumption {
  /** Flags given this time, on top of those given before. */
  overrides?: Partial<RunSettings>;
  spec?: Partial<Pick<RunSpec, 'flow' | 'taskOptions' | 'presets'>>;
  /** What the person asked for that made the run resume. */
  command?: Command;
  /** Done once it is certain that the run can go on, and before it does. A refusal leaves it halted. */
  first?(place: RunPlace, journal: Journal): Promise<void>;
  /** Gives facts to record before anything starts. */
  prelude?(state: RunState): Fact[];
}

export interface Reopening extends FindsBase {
  home: string;
  runFolder: string;
  env: Environment;
  announce: Listener;
  /** For a sitting on another computer. */
  settle?(spec: RunSpec): Promise<RunSettings>;
}

export async function reopen(
  journal: Journal,
  { home, runFolder, env, announce, findBase, settle }: Reopening,
  how: Resumption,
): Promise<void> {
  const { overrides, command, prelude } = how;
  await settleDrop({ home, runFolder, env }, journal);
  const state = interrupt(journal.state);
  const deliver = overrides?.deliver;
  const asked: Command[] = [
    ...(deliver && deliver !== state.deliver ? [{ type: 'delivery-chosen' as const, deliver }] : []),
    ...(command ? [command] : []),
  ];
  const chosen = asked.findLast((each) => each.type === 'delivery-chosen')?.deliver;
  const isAdding = !state.discarded && (chosen === 'merge' || chosen === 'pr');
  const isForPull = isPullCommand(command) && !state.discarded;
  const isAfterReview = command?.type === 'changes-requested' || command?.type === 'tasks-reopened';
  const refusal =
    isResumable(state) || isAdding || isAfterReview || isForPull
      ? asked.map((each) => refusalOf(state, each)).find(Boolean)
      : 'This run is over, and cannot be resumed.';
  if (refusal) throw new Problem(refusal, 'conflict');
  if (deliver === 'in-place') requireNoGuards(state.spec.flow, 'It cannot be run in place.');
  if (deliver === 'in-place' && hasSecondOpinion(state.spec.flow))
    throw new Problem('A second opinion needs a copy of the project. Start a new run in place.');

  const flow = how.spec?.flow && { flow: withOpinionsOf(state.spec.flow, how.spec.flow) };
  const spec = { ...how.spec, ...flow, overrides: { ...state.spec.overrides, ...overrides } };
  // Neither stopping nor adding finished work needs an agent, and a run that works elsewhere is here only for those.
  const needsNoAgent = isAdding || (isForPull && command?.type !== 'mend-requested') || spec.overrides.host;
  const settleHere = (whole: RunSpec): Promise<RunSettings> =>
    (needsNoAgent ? withSandbox : requireAgents)(home, whole, env);
  const settings =
    command?.type === 'halt-requested' ? state.settings : await (settle ?? settleHere)({ ...state.spec, ...spec });
  const context = { state, runFolder, env };
  const needsBase = (chosen ?? state.deliver) === 'pr' && !isForPull && command?.type !== 'halt-requested';
  const base = needsBase ? await baseFound(context, findBase) : undefined;
  if (base) await keepFetched(context, [base.commit]);

  await endTree(runMark(state.spec.id));
  const record = (fact: Fact): void => {
    const before = journal.state;
    announce(journal.append(fact), before, journal.state);
  };
  if (isOfVersion1(state)) record(await upgrade(context));
  await how.first?.({ home, runFolder, env }, journal);
  const isTending = isForPullsAlone({ ...state, deliver: deliver ?? state.deliver }, how) || undefined;
  const isListClosed = isTending || (isAfterReview && state.status === 'done') || (state.isFollowingUp && !flow);
  const edits = isListClosed
    ? { unticked: [], forgiven: [] }
    : await marksCleared({ ...context, state: { ...journal.state, status: state.status } });
  record({ type: 'run-resumed', settings, spec, isTending });
  if (base && effectOf(journal.state, base) !== 'none') record(base);
  for (const fact of asked) record(fact);
  if (!command) for (const fact of impliedBy({ ...journal.state, status: state.status }, edits, isAdding)) record(fact);
  if (edits.unticked.length) record({ type: 'items-unticked', items: edits.unticked.map(({ key }) => key) });
  for (const fact of prelude?.(journal.state) ?? []) record(fact);
}

interface Cleared {
  unticked: Task[];
  /** Failed tasks whose mark has been cleared. */
  forgiven: Task[];
}

/**
 * Resuming is itself an answer: "try again" to whatever was in the way and, unless the person has given the run something
 * else to do, "allow more" to one that ended at its limits. After a crash the limits stand.
 */
function impliedBy(state: RunState, { unticked, forgiven }: Cleared, isAdding: boolean): Command[] {
  const hasOtherWork = isAdding || unticked.length + forgiven.length > 0;
  const isAskedFor = ({ key }: Task): boolean =>
    state.status === 'failed' && (!hasOtherWork || forgiven.some((each) => each.key === key));
  return state.tasks.flatMap((task): Command[] => {
    if (canLookAgain(task.question)) return [{ type: 'looked-again', item: task.key }];
    return task.status === 'failed' && isAskedFor(task) ? [{ type: 'item-retried', item: task.key }] : [];
  });
}

/** The marks that the person has taken out of the task files while the run was halted. */
async function marksCleared(context: RunContext): Promise<Cleared> {
  const { state } = context;
  const { project, flow, branchedFrom } = state.spec;
  const cleared: Cleared = { unticked: [], forgiven: [] };
  if (branchedFrom || !writesViews(state) || !flow.views.includes('task-marks')) return cleared;
  for (const loop of flow.loops) {
    const file = loop.taskFile ?? '';
    // Some formats have no mark for a failure.
    const hadMark = ({ id, status, isTicked, mark, queued }: Task): boolean => {
      if (status !== 'failed') return status === 'done' && Boolean(isTicked || mark) && !queued;
      const text = readTaskText(project, file);
      return writeMarks(file, text, new Map([[id, 'failed']])) !== text;
    };
    // The run says what is wrong with the file as soon as it reads it.
    const listed = attempt(() => readLoopTasks(state.spec, loop)) ?? [];
    const open = listed
      .filter(({ status }) => status === 'todo')
      .flatMap(({ id }) => findTask(state, taskKey(loop.key, id)) ?? []);
    for (const task of await clearedByHand(context, file, open.filter(hadMark)))
      cleared[task.status === 'done' ? 'unticked' : 'forgiven'].push(task);
  }
  return cleared;
}
