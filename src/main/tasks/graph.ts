import { rmSync } from 'node:fs';
import type { TaskPlan } from '../../core/api/models';
import { type Flow, tuned } from '../../core/flow/flow';
import { VIEW_PATHS } from '../../core/flow/view-paths';
import { fenced, paragraphs } from '../../core/formats/markdown';
import { batchesOf } from '../../core/formats/tasks/batches';
import { isSameSource } from '../../core/formats/tasks/issues/query';
import { warningWords } from '../../core/formats/tasks/places';
import type { ListedTask, ReadOptions } from '../../core/formats/tasks/types';
import type { Fact } from '../../core/run/events';
import { titleOfTasks } from '../../core/run/run-name';
import type { RunSettings } from '../../core/run/spec';
import { prerequisitesOf, type RunState } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { isSettled } from '../../core/run/task';
import { markTasks, taskSpecOf } from '../engine/task-file';
import { askedTitles } from '../flows/run-title';
import { builtInFlow } from '../flows/templates';
import { readTaskConfig } from '../projects/task-config';
import { closeRun } from '../runs/afterwards';
import { needOfFile } from '../runs/claims';
import type { BegunRun, Engine } from '../runs/engine';
import { startRun } from '../runs/start';
import type { RunStore } from '../runs/store';
import { inside } from '../system/files';
import { readTaskFile, taskFileName } from './files';

const PART_OF = 'The plan was made for this request of the person. Your task is one part of it.';

export interface TasksRequest extends ReadOptions {
  project: string;
  file: string;
}

export interface RunningRequest extends TasksRequest {
  nextBatchOnly?: boolean;
  overrides?: Partial<RunSettings>;
}

export function planTaskFile(runs: RunStore, request: TasksRequest): TaskPlan {
  const { project, file: path, flip, independent, allowEmpty } = request;
  const file = taskFileName(project, path);
  const unfinished = unfinishedRun(runs, file);
  const state = unfinished && runs.load(unfinished.id);
  const options = {
    flip: flip ?? state?.spec.taskOptions?.flip,
    independent: independent ?? state?.spec.taskOptions?.independent,
  };
  const read = readTaskFile(project, file, { ...options, allowEmpty });
  // The journal knows of work that landed just before a crash, when the file does not.
  const landed = new Set(
    state?.tasks.filter((each) => each.status === 'done' && !each.isTicked && !each.mark).map((each) => each.id),
  );
  const tasks = read.tasks.map((task): ListedTask => (landed.has(task.id) ? { ...task, status: 'done' } : task));
  return { ...read, tasks, file, batches: batchesOf(tasks), unfinished, options };
}

/** Starts a run of the file or, if one is unfinished, continues that. Unless told, it keeps to the batch that it was in. */
export async function runTaskFile(engine: Engine, request: RunningRequest): Promise<BegunRun> {
  const { project, overrides = {} } = request;
  const plan = planTaskFile(engine.runs(project), request);
  const { projectContext } = readTaskConfig(project);
  const flow = taskGraphOf(project, plan.file);
  const presets = plan.request ? { context: paragraphs([projectContext, PART_OF, fenced(plan.request)]) } : undefined;
  const prelude = (state: RunState): Fact[] => batchFacts(state, request);

  if (plan.unfinished) {
    return engine.resume(project, plan.unfinished.id, {
      overrides,
      spec: { flow, taskOptions: plan.options, presets },
      prelude,
    });
  }
  return startRun(engine, {
    project,
    flow,
    title: titleOfTasks(askedTitles(plan.tasks), plan.objective) || plan.file,
    items: () => plan.tasks.map(taskSpecOf),
    presets,
    overrides,
    taskOptions: plan.options,
    notices: plan.warnings.slice(0, 20).map((warning) => warningWords(plan.file, warning)),
    prelude,
  });
}

/** Opens every task again and forgets the progress. What has landed, and every branch, stays. */
export async function resetTaskFile(engine: Engine, request: TasksRequest): Promise<void> {
  const { project } = request;
  const { file, tasks, unfinished } = planTaskFile(engine.runs(project), request);
  if (unfinished) await closeRun(engine, project, unfinished.id);
  await engine.exclusively(
    project,
    async () => {
      markTasks(project, file, new Map(tasks.map((task) => [task.id, 'todo'])));
      for (const path of Object.values(VIEW_PATHS)) rmSync(inside(project, path), { recursive: true, force: true });
    },
    needOfFile(project, file),
  );
}

export function unfinishedRun(runs: RunStore, file: string): RunSummary | undefined {
  return runs.unfinished((run) => isSameSource(run.taskFile, file));
}

export function taskGraphOf(project: string, taskFile: string): Flow {
  const { maxParallel, maxRetries } = readTaskConfig(project);
  return tuned(builtInFlow('task-graph'), { taskFile, maxAgents: maxParallel }, { maxVisits: maxRetries + 1 });
}

export function batchFacts(state: RunState, { nextBatchOnly }: RunningRequest): Fact[] {
  if (nextBatchOnly) return [nextBatch(state)];
  return nextBatchOnly === false && state.batch ? [{ type: 'batch-chosen' }] : [];
}

function nextBatch(state: RunState): Fact {
  const ready = state.tasks.filter((task) => !isSettled(task) && prerequisitesOf(state, task).every(isSettled));
  return { type: 'batch-chosen', items: ready.map((task) => task.key) };
}
