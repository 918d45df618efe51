// A saved request becomes a run by the same functions as behind Run.

import { existsSync } from 'node:fs';
import { attachmentProblem } from '../../core/api/loop';
import { findLoop } from '../../core/flow/find-loop';
import { withoutScreenshots } from '../../core/formats/screenshots';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import { Problem } from '../../core/problem';
import type { RunSettings } from '../../core/run/spec';
import type { RunSummary } from '../../core/run/summary';
import type { SavedRequest, Schedule } from '../../core/schedule/schedule';
import { readLimits } from '../engine/together/limits';
import { flowDetail } from '../flows/flows';
import { loadFlow } from '../flows/load';
import { runFlow, shapeOf, unfinishedFlowRun } from '../flows/runs';
import { startLoop } from '../flows/verified-task';
import { readWorkflow, startWorkflow } from '../flows/workflow';
import { readSettings } from '../projects/project';
import { limitScreenshots } from '../projects/screenshots';
import { isCheckout } from '../runs/departure';
import type { BegunRun, Engine } from '../runs/engine';
import type { RunStore } from '../runs/store';
import { inside } from '../system/files';
import { taskFileName } from '../tasks/files';
import { unfinishedRun } from '../tasks/graph';
import { runTasks } from '../tasks/sources';
import { openTaskIds } from './open-tasks';

/** The request as it is to be saved. What could never run is refused now, while the person is there. */
export async function checkedRequest(engine: Engine, project: string, request: SavedRequest): Promise<SavedRequest> {
  switch (request.kind) {
    case 'task': {
      if (!withoutScreenshots(request.task).trim()) throw new Problem('Say what should be done.');
      limitScreenshots(request.task);
      const problem = request.attachments?.map(attachmentProblem).find(Boolean);
      if (problem) throw new Problem(problem);
      return request;
    }
    case 'tasks': {
      const file = taskFileName(project, request.file);
      if (!issueQueryOf(file) && !existsSync(inside(project, file)))
        throw new Problem(`Cannot read ${file}: it does not exist.`, 'not-found');
      await openTaskIds(engine, { ...request, project, file });
      return { ...request, file };
    }
    case 'flow': {
      const { flow } = loadFlow(project, request.flow);
      return { ...request, loop: request.loop && findLoop(flow, request.loop).key };
    }
    case 'workflow':
      if (!readWorkflow(engine.runs(project), project).prompt.content.trim())
        throw new Problem('Write what should be done in PROMPT.md first.');
      return request;
  }
}

/** The unfinished run that starting this request would continue. */
export function continuedBy(runs: RunStore, request: SavedRequest): RunSummary | undefined {
  if (request.kind === 'tasks') return unfinishedRun(runs, request.file);
  return request.kind === 'flow' ? unfinishedFlowRun(runs, request.flow) : undefined;
}

export async function startRequest(engine: Engine, schedule: Schedule, continues?: string): Promise<BegunRun> {
  const { id, project, request, settings } = schedule;
  // The daily budget may have been lowered since the schedule was saved.
  const budgetUsd = Math.min(schedule.budgetUsd, readLimits(engine.home).dailyBudgetUsd ?? Infinity);
  const overrides: Partial<RunSettings> = { ...settings, runBudgetUsd: budgetUsd, schedule: id };
  // In a copy of another computer's project, adding the work is left to that computer.
  if (isCheckout(engine.home, project) && (overrides.deliver ?? readSettings(engine.home, project).deliver) !== 'pr')
    overrides.deliver = 'branch';
  const runs = engine.runs(project);
  const before = continues === undefined ? undefined : runs.load(continues);
  // A run's budget counts all that it ever spent, and each firing has one of its own.
  const continuing = { ...overrides, runBudgetUsd: budgetUsd + (before?.spentUsd ?? 0) };
  switch (request.kind) {
    case 'task':
      return startLoop(engine, { ...request, project, overrides });
    case 'tasks':
      return runTasks(engine, { ...request, project, nextBatchOnly: false, overrides: continuing });
    case 'workflow':
      return startWorkflow(engine, { ...request, project, overrides });
    case 'flow': {
      const { flow } = loadFlow(project, request.flow);
      const { approved, commands, items } = flowDetail(engine.home, runs, project, request.flow);
      if (!approved && commands.some((command) => !request.commands.includes(command))) {
        throw new Problem(
          'The flow would run commands that you have not seen yet. Edit the schedule to look at them.',
          'conflict',
        );
      }
      // A start that failed or was cut short has put the task in the flow's file already.
      const title = request.task?.trim().split(/\r?\n/)[0]?.trim();
      const isListed = Object.values(items).some(({ tasks }) =>
        tasks.some((task) => task.title === title && task.status !== 'done' && task.status !== 'skipped'),
      );
      const isSame =
        before &&
        shapeOf(before.spec.flow) === shapeOf(flow) &&
        (!title || isListed || before.tasks.some(({ text }) => text === request.task?.trim()));
      const task = isListed ? undefined : request.task;
      return runFlow(engine, { ...request, project, task, overrides: isSame ? continuing : overrides });
    }
  }
}
