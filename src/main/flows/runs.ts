import type { Inputs } from '../../core/api/contract';
import { findLoop } from '../../core/flow/find-loop';
import { type Flow, type Loop, upstreamOf } from '../../core/flow/flow';
import { findsOwnWork, runsOnce } from '../../core/flow/source';
import { Problem } from '../../core/problem';
import type { Fact } from '../../core/run/events';
import { titleOf } from '../../core/run/run-name';
import type { RunSettings, RunSpec, TaskSpec } from '../../core/run/spec';
import { isActive, type RunState } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { isSettled } from '../../core/run/task';
import { ownTasks } from '../../core/run/task-list';
import { readLoopTasks, taskSpecOf } from '../engine/task-file';
import { closeRun } from '../runs/afterwards';
import type { BegunRun, Engine } from '../runs/engine';
import { startRun } from '../runs/start';
import type { RunStore } from '../runs/store';
import { addItem } from './files';
import { type LoadedFlow, loadFlow } from './load';
import { titleFromFiles } from './run-title';

type FlowRequest = Inputs['flows']['run'] & { overrides?: Partial<RunSettings> };

/** Starts a run of a flow or, if one is unfinished, continues that. */
export async function runFlow(engine: Engine, request: FlowRequest): Promise<BegunRun> {
  const { project, overrides = {} } = request;
  const loaded = loadFlow(project, request.flow);
  const whole = adjusted(loaded, request);
  const only = request.loop === undefined ? undefined : loopMeant(whole, request.loop);
  if (only && request.multiAgent && !loaded.file.loops[only.key]?.multi_agent)
    throw new Problem(`The loop "${only.name}" has one agent. Give it "multi_agent", or leave out --multi-agent.`);
  // Such a loop keeps all of its state in its own files, so it can have a run to itself.
  const isAlone = only !== undefined && findsOwnWork(only);
  const flow = isAlone ? { ...whole, loops: [{ ...only, fedBy: [] }] } : whole;
  const prelude = (state: RunState): Fact[] => {
    requireWork(state, only);
    return only?.key === state.onlyLoop ? [] : [{ type: 'loop-chosen', loop: only?.key }];
  };

  const task = placeTask(request, whole);
  const runs = engine.runs(project);
  const unfinished = unfinishedFlowRun(runs, request.flow);
  const before = unfinished && runs.load(unfinished.id);
  const isSameTask = !task || before?.tasks.some(({ text }) => text === task);
  if (unfinished && before && isSameTask && shapeOf(before.spec.flow) === shapeOf(flow)) {
    return engine.resume(project, unfinished.id, { overrides, spec: { flow }, prelude });
  }

  const title =
    titleOf(request.task ?? '') ||
    titleFromFiles(project, flow, only) ||
    [flow.name, isAlone && only.name].filter(Boolean).join(': ');
  const tasksOf = (loop: Loop, spec: RunSpec): TaskSpec[] =>
    loop.taskFile
      ? readLoopTasks(spec, loop).map(taskSpecOf)
      : ownTasks(loop, 1, task).map((own) =>
          task && loop === inputLoop(flow) ? { ...own, title: titleOf(task) } : own,
        );
  return startRun(engine, { project, flow, title, items: tasksOf, overrides, prelude });
}

export function unfinishedFlowRun(runs: RunStore, flow: string): RunSummary | undefined {
  return runs.unfinished((run) => run.isFlow && run.flow === flow);
}

/** Before a flow's files are taken away or emptied: its unfinished run could not go on without them. */
export async function closeFlowRun(engine: Engine, project: string, flow: string): Promise<void> {
  const unfinished = unfinishedFlowRun(engine.runs(project), flow);
  if (unfinished && isActive(unfinished.status))
    throw new Problem(`The flow "${flow}" is running. Stop it first.`, 'conflict');
  if (unfinished) await closeRun(engine, project, unfinished.id);
}

/** As RalphFlow's users type it: also `stories`, the start of its key or a part of its name, if only one loop fits. */
function loopMeant(flow: Flow, typed: string): Loop {
  const part = typed.toLowerCase().replace(/ies$/, 'y');
  const fits = [
    flow.loops.filter(({ key }) => key.toLowerCase().startsWith(part)),
    flow.loops.filter(({ name }) => name.toLowerCase().includes(part)),
  ].find((loops) => part && loops.length === 1)?.[0];
  try {
    return findLoop(flow, typed);
  } catch (error) {
    if (fits) return fits;
    throw error;
  }
}

function inputLoop({ loops }: Flow): Loop | undefined {
  return loops.find((loop) => loop.input) ?? loops[0];
}

/** Gives the task back if it is for a loop that runs once. A loop with a task file gets it as a new task. */
function placeTask(request: FlowRequest, flow: Flow): string | undefined {
  const task = request.task?.trim();
  if (!task) return undefined;
  const loop = inputLoop(flow);
  if (!loop || findsOwnWork(loop))
    throw new Problem(`The flow "${flow.name}" takes its work from its own files. Write the task there.`);
  if (!loop.taskFile) return task;
  const [title = '', ...text] = task.split(/\r?\n/);
  addItem(request, loop.key, title, text.join('\n'));
  return undefined;
}

function adjusted({ flow, file }: LoadedFlow, { model, maxIterations, multiAgent }: FlowRequest): Flow {
  const loops = flow.loops.map((loop) => ({
    ...loop,
    model: model ?? loop.model,
    maxAgents: (multiAgent && file.loops[loop.key]?.multi_agent?.max_agents) || loop.maxAgents,
    stages: loop.stages.map((stage) => ({ ...stage, maxVisits: maxIterations ?? stage.maxVisits })),
  }));
  return { ...flow, loops };
}

/** A run can go on under an edited flow only while the places that its tasks stand at still exist. */
export function shapeOf(flow: Flow): string {
  return JSON.stringify(
    flow.loops.map(({ key, taskFile, stages }) => [
      key,
      taskFile,
      stages.flatMap(({ name, isOpinion }) => (isOpinion ? [] : name)),
    ]),
  );
}

/** No agent is launched with nothing to do. A loop that runs once only has work if something leads up to it. */
function requireWork({ spec: { flow }, tasks }: RunState, only?: Loop): void {
  const open = new Set(tasks.filter((task) => !isSettled(task)).map((task) => task.loop));
  const awaited =
    only && flow.loops.find((loop) => upstreamOf(flow, only.key).includes(loop.key) && open.has(loop.key));
  if (awaited)
    throw new Problem(`The loop "${only.name}" waits for "${awaited.name}". Run that first, or the whole flow.`);

  const hasBegun = tasks.some((task) => task.status !== 'todo' && !task.mark);
  const hasInput = (loop: Loop): boolean =>
    !runsOnce(loop) ||
    hasBegun ||
    (loop.fedBy.length === 0 && !loop.input) ||
    tasks.some((task) => task.loop === loop.key && task.text);
  if (
    only
      ? open.has(only.key) && (only.fedBy.length > 0 || hasInput(only))
      : flow.loops.some((loop) => open.has(loop.key) && hasInput(loop))
  )
    return;

  const { taskFile, idPrefix } = only ?? flow.loops.find((loop) => loop.input) ?? {};
  const advice = taskFile
    ? `Add a task to ${taskFile}, as "## ${idPrefix}-1: Title" or "- [ ] Title".`
    : 'Say what should be done.';
  throw new Problem(`There is nothing to do. ${advice}`);
}
