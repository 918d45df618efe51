// What can be asked of a task file and of a tracker alike.
import type { TaskPlan } from '../../core/api/models';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import type { BegunRun, Engine } from '../runs/engine';
import { planTaskFile, type RunningRequest, resetTaskFile, runTaskFile, type TasksRequest } from './graph';
import { planIssues, resetIssues, runIssues } from './issues/plan';

/** Without `isAsked`, nobody is waiting for it, and a tracker is asked only about what has changed. */
export async function planTasks(engine: Engine, request: TasksRequest, isAsked: boolean): Promise<TaskPlan> {
  const query = issueQueryOf(request.file);
  if (query) return (await planIssues(engine, request, query, isAsked)).plan;
  return planTaskFile(engine.runs(request.project), request);
}

export function runTasks(engine: Engine, request: RunningRequest): Promise<BegunRun> {
  const query = issueQueryOf(request.file);
  return query ? runIssues(engine, request, query) : runTaskFile(engine, request);
}

export function resetTasks(engine: Engine, request: TasksRequest): Promise<void> {
  const query = issueQueryOf(request.file);
  return query ? resetIssues(engine, request, query) : resetTaskFile(engine, request);
}
