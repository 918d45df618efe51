// From a paragraph to a task file, by way of a run that changes nothing.

import { existsSync } from 'node:fs';
import { stringify } from 'yaml';
import type { Inputs } from '../../core/api/contract';
import { PLANS_FOLDER } from '../../core/flow/view-paths';
import { paragraphs } from '../../core/formats/markdown';
import { withoutScreenshots } from '../../core/formats/screenshots';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { proposedPlan } from '../../core/run/proposals';
import { titleOf } from '../../core/run/run-name';
import type { RunSettings } from '../../core/run/spec';
import type { RunState } from '../../core/run/state';
import { ownFlow } from '../flows/templates';
import { gatherContext } from '../flows/verified-task/gather';
import { readProject } from '../projects/project';
import { limitScreenshots } from '../projects/screenshots';
import type { BegunRun, Engine } from '../runs/engine';
import { startRun } from '../runs/start';
import { inside } from '../system/files';
import { requireFit, save } from '../system/stored';

const NAME_WORDS = 5;

type PlanningRequest = Inputs['proposals']['plan'] & { overrides?: Partial<RunSettings> };

export async function startPlanning(engine: Engine, request: PlanningRequest): Promise<BegunRun> {
  const { project, task, overrides } = request;
  const words = withoutScreenshots(task).trim();
  if (!words) throw new Problem('Say what should be done.');
  if (Buffer.byteLength(task) > LIMITS.contextBytes)
    throw new Problem('What you ask for is larger than the limit of 1 MB for a plan.');
  limitScreenshots(task);
  const env = await engine.env;
  if ((await readProject(engine.home, project, env)).lack === 'git')
    throw new Problem('The agent plans in a copy of your project, and making one needs Git. Install it first.');

  const { context } = await gatherContext(env, engine.linearKey, request);
  const isSupplied = request.attachments?.length || request.linear?.trim() || request.brief?.trim();
  const title = titleOf(words);
  return startRun(engine, {
    project,
    flow: ownFlow('plan-tasks'),
    title: `Plan: ${title}`,
    items: () => [{ id: 'plan', title, text: paragraphs([task, isSupplied && context]), needs: [] }],
    presets: { retryDelayMs: 1000 },
    // Nothing lands, and even a project that is worked on in place is planned in a copy.
    overrides: { ...overrides, deliver: 'merge' },
  });
}

/** Gives the name of the task file, which is the run's own. The journal has the plan, so a deleted file comes back. */
export function openPlan(state: RunState): string {
  const plan = proposedPlan(state);
  if (!plan) throw new Problem('This run has not made a plan.', 'not-found');
  const { project, id: run } = state.spec;
  const { title, text } = plan.asked;
  const words = title.toLowerCase().match(/[\p{L}\p{N}]{1,12}/gu) ?? [];
  const file = `${PLANS_FOLDER}/${[...words.slice(0, NAME_WORDS), run, plan.version].join('-')}.tasks.yaml`;
  if (existsSync(inside(project, file))) return file;

  const tasks = plan.tasks.map((task, position) => ({
    id: position + 1,
    title: task.title,
    description: task.text,
    status: 'todo',
    depends_on: [...new Set(task.needs)].map((need) => need + 1),
  }));
  const source = stringify({ objective: title, request: text, tasks }, { lineWidth: 0 });
  requireFit('The plan', source, LIMITS.taskFileBytes);
  // A plan is no part of the work, so git is not to show it as a change.
  const ignore = inside(project, `${PLANS_FOLDER}/.gitignore`);
  if (!existsSync(ignore)) save(ignore, '*\n');
  save(inside(project, file), source);
  return file;
}
