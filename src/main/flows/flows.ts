import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FlowDetail, FlowEntry } from '../../core/api/flows';
import type { Trashed } from '../../core/api/trash';
import { nameProblem } from '../../core/flow/names';
import { orProblem, Problem } from '../../core/problem';
import type { Engine } from '../runs/engine';
import type { RunStore } from '../runs/store';
import { inside } from '../system/files';
import { copyFolder, createFolder, isTaken } from '../system/folders';
import { approveCommands, reviewCommands } from './approval';
import { listFlowFiles } from './files';
import { CONFIG_FILE, FLOWS_FOLDER, flowNames, loadFlow, locateFlow } from './load';
import { closeFlowRun, unfinishedFlowRun } from './runs';
import { statusOf, tasksOf } from './status';
import { openTemplate } from './templates';
import { moveToTrash } from './trash';

export function listFlows(runs: RunStore, project: string): FlowEntry[] {
  return flowNames(project).map((name) => readFlow(runs, project, name));
}

function readFlow(runs: RunStore, project: string, name: string): FlowEntry {
  const { flow, file, problem } = orProblem(() => loadFlow(project, name));
  const status = flow?.loops.map((loop) => statusOf(project, flow, loop)) ?? [];
  const unfinished = unfinishedFlowRun(runs, name);
  return { name, flow, file, problem, template: file?.name, status, unfinished };
}

export function flowDetail(home: string, runs: RunStore, project: string, name: string): FlowDetail {
  const folder = locateFlow(project, name);
  const entry = readFlow(runs, project, name);
  const { flow, file } = entry;
  const files = listFlowFiles(folder, flow && file && { flow, file });
  const items = flow?.loops.flatMap((loop) => (loop.taskFile ? [[loop.key, tasksOf(project, flow, loop)]] : []));
  // If the commands cannot be known, starting a run says why.
  const { commands = [], approved = true } = flow ? orProblem(() => reviewCommands(home, project, flow)) : {};
  return { ...entry, files, items: Object.fromEntries(items ?? []), commands, approved };
}

export function createFlow(project: string, template: string, name: string): void {
  const problem = nameProblem(name);
  if (problem) throw new Problem(problem);
  const { folder, file } = openTemplate(project, template);
  const parent = inside(project, FLOWS_FOLDER);
  if (isTaken(parent, name)) throw new Problem(`This project has a flow called "${name}" already.`, 'conflict');
  createFolder(join(parent, name), (staged) => {
    copyFolder(inside(folder, 'loops'), staged);
    cpSync(inside(folder, CONFIG_FILE), join(staged, CONFIG_FILE));
    for (const path of Object.values(file.loops).flatMap((loop) => loop.directories))
      mkdirSync(inside(staged, path), { recursive: true });
  });
}

export async function deleteFlow(engine: Engine, project: string, name: string): Promise<Trashed> {
  locateFlow(project, name);
  await closeFlowRun(engine, project, name);
  approveCommands(engine.home, project, name, []);
  return moveToTrash(engine.home, project, { kind: 'flow', name });
}
