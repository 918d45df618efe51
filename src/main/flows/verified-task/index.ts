import type { LoopInput, LoopOutline, LoopPreview, SkillEntry } from '../../../core/api/loop';
import { selectChecks } from '../../../core/flow/checks';
import { type Flow, loopOf, stageOf, tuned } from '../../../core/flow/flow';
import { withoutScreenshots } from '../../../core/formats/screenshots';
import { chooseSkills, type Skill } from '../../../core/formats/skill';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { chainFor } from '../../../core/run/chain';
import { titleOf } from '../../../core/run/run-name';
import type { RunSettings } from '../../../core/run/spec';
import { type RunState, taskOf } from '../../../core/run/state';
import { taskKey } from '../../../core/run/task';
import { buildPrompt } from '../../engine/prompts/prompt';
import { readSkills } from '../../engine/prompts/skills';
import { readSettings } from '../../projects/project';
import { limitScreenshots } from '../../projects/screenshots';
import type { BegunRun, Engine } from '../../runs/engine';
import { tryBudgetOf } from '../../runs/settings';
import { draftRun, type RunRequest, startRun } from '../../runs/start';
import { builtInFlow } from '../templates';
import { withFullPrep } from './full-prep';
import { gatherContext } from './gather';

const TEMPLATE = 'verified-task';
const WORK = { loop: 'task-loop', stage: 'work' };
const TASK_ID = 'task';
const MAX_RETRIES = 3;

export interface LoopRequest extends LoopInput {
  overrides?: Partial<RunSettings>;
}

/** Starts the verify loop on one task. */
export async function startLoop(engine: Engine, request: LoopRequest): Promise<BegunRun> {
  return startRun(engine, await runRequestOf(engine, request));
}

/** What `startLoop` would do. It needs no agent, and records nothing. */
export async function previewLoop(engine: Engine, request: LoopRequest): Promise<LoopPreview> {
  return previewOf((await draftRun(engine, await runRequestOf(engine, request))).state);
}

export function outlineLoop(home: string, { project, task }: LoopInput): LoopOutline {
  const flow = builtInFlow(TEMPLATE);
  const { skills, problems } = readSkills(project);
  return {
    skills: entriesOf(skills, flow, task),
    problems,
    budget: tryBudgetOf(flow, readSettings(home, project)),
  };
}

export async function runRequestOf(engine: Engine, request: LoopRequest): Promise<RunRequest> {
  const { task, budget, delivery = {} } = request;
  if (!withoutScreenshots(task).trim()) throw new Problem('Say what should be done.');
  if (Buffer.byteLength(task) > LIMITS.promptBytes) throw new Problem('The task is larger than the limit of 2 MB.');
  limitScreenshots(task);

  const title = titleOf(task);
  const flow = flowFor(request);
  const chosen = Object.fromEntries(Object.entries(delivery).filter(([, value]) => value !== undefined));
  return {
    project: request.project,
    flow,
    title,
    items: () => [{ id: TASK_ID, title, text: task, needs: [] }],
    presets: {
      // Someone who allows two iterations does not expect four launches of an agent that gives no result.
      maxRetries: Math.min(MAX_RETRIES, stageOf(flow, WORK).maxVisits - 1),
      ...(await gatherContext(await engine.env, engine.linearKey, request)),
    },
    overrides: { ...(budget && { turnBudgetUsd: budget }), ...chosen, ...request.overrides },
    // A real run is previewed too, so that a prompt that is too large is refused before anything is recorded.
    prelude: (state) => {
      previewOf(state);
      return [];
    },
  };
}

function flowFor({ maxIterations = 10, verifyOnly = 'all', resume = true, fullPrep }: LoopRequest): Flow {
  const check = { run: verifyOnly, expect: 'pass' } as const;
  const flow = tuned(builtInFlow(TEMPLATE), {}, { maxVisits: maxIterations, check, resume });
  return fullPrep ? tuned(flow, { stages: withFullPrep(stageOf(flow, WORK)) }, {}) : flow;
}

function previewOf(state: RunState): LoopPreview {
  const { spec, settings } = state;
  const { flow, project, notices } = spec;
  const task = taskOf(state, taskKey(WORK.loop, TASK_ID));
  const { skills } = readSkills(project);
  const { prompt: written, stages } = loopOf(flow, WORK.loop);
  const { maxVisits, resume } = stageOf(flow, WORK);
  return {
    prompt: buildPrompt(state, task, { written, skills, resultPath: 'SESSION/result.json' }),
    skills: entriesOf(skills, flow, task.text),
    stages: stages.map(({ name, agent, check }) => ({
      name,
      agent,
      checks: check ? selectChecks(settings.checks, check.run) : [],
    })),
    agents: chainFor(state, task),
    maxIterations: maxVisits,
    budget: settings.turnBudgetUsd,
    resume,
    notices,
  };
}

function entriesOf(skills: Skill[], flow: Flow, task: string): SkillEntry[] {
  const chosen = chooseSkills(skills, stageOf(flow, WORK).skills ?? [], task);
  return chosen.map(({ name, description, matches, path }) => ({ name, description, matches, path }));
}
