// The template `plan-develop-review`, run on the project's PROMPT.md as Ralph Workflow's configuration says.

import type { FileText, SaveOutcome } from '../../../core/api/flows';
import type { Workflow, WorkflowConfig } from '../../../core/api/workflow';
import type { Flow, Stage } from '../../../core/flow/flow';
import { plainText } from '../../../core/formats/line-ends';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { titleOf } from '../../../core/run/run-name';
import type { RunSettings } from '../../../core/run/spec';
import type { RunSummary } from '../../../core/run/summary';
import { limitScreenshots } from '../../projects/screenshots';
import type { BegunRun, Engine } from '../../runs/engine';
import { startRun } from '../../runs/start';
import type { RunStore } from '../../runs/store';
import { inside } from '../../system/files';
import { requireFit, save } from '../../system/stored';
import { readVersioned, saveVersioned } from '../../system/versioned-text';
import { builtInFlow } from '../templates';
import { readWorkflowConfig } from './config';

const TEMPLATE = 'plan-develop-review';
const PROMPT_FILE = 'PROMPT.md';

export interface WorkflowRequest {
  project: string;
  /** Wait for the person once the plan is written. */
  approvePlan?: boolean;
  overrides?: Partial<RunSettings>;
}

export function readWorkflow(runs: RunStore, project: string): Workflow {
  const config = readWorkflowConfig(project);
  return {
    prompt: readPrompt(project),
    config,
    flow: configured(config, true),
    unfinished: unfinishedWorkflow(runs),
  };
}

export function savePrompt(project: string, content: string, version: string): SaveOutcome {
  return saveVersioned(
    () => readPrompt(project),
    (text) => {
      requireFit(PROMPT_FILE, text, LIMITS.promptBytes);
      save(inside(project, PROMPT_FILE), text);
    },
    content,
    version,
  );
}

export async function startWorkflow(
  engine: Engine,
  { project, approvePlan = false, overrides }: WorkflowRequest,
): Promise<BegunRun> {
  const text = plainText(readPrompt(project).content).trim();
  if (!text) throw new Problem(`Write what should be done in ${PROMPT_FILE} first.`);
  limitScreenshots(text);
  const config = readWorkflowConfig(project);
  const flow = configured(config, approvePlan);
  const title = titleOf(text.replace(/^#+\s*/, ''));
  const tasks = [{ id: 'workflow', title, text, file: PROMPT_FILE, needs: [] }];
  return startRun(engine, { project, flow, title, items: () => tasks, presets: config.retries, overrides });
}

/** Goes on with the newest run, under the configuration as it is now. */
export function resumeWorkflow(engine: Engine, { project, overrides }: WorkflowRequest): Promise<BegunRun> {
  const runs = engine.runs(project);
  const run = unfinishedWorkflow(runs);
  if (!run) throw new Problem('This project has no run of plan, build and review to resume.');
  const config = readWorkflowConfig(project);
  const asked = runs.load(run.id).spec.flow.loops[0]?.stages.some((stage) => stage.approve) ?? false;
  return engine.resume(project, run.id, {
    overrides,
    spec: { flow: configured(config, asked), presets: config.retries },
  });
}

function unfinishedWorkflow(runs: RunStore): RunSummary | undefined {
  return runs.unfinished((run) => !run.isFlow && !run.branchedFrom && run.flow === TEMPLATE);
}

function readPrompt(project: string): FileText {
  return readVersioned(project, PROMPT_FILE, LIMITS.promptBytes);
}

function configured({ developer, reviewer, continuations, reviews }: WorkflowConfig, approvePlan: boolean): Flow {
  const flow = builtInFlow(TEMPLATE);
  const changes: Record<string, Partial<Stage>> = {
    plan: approvePlan ? {} : { approve: false },
    develop: { maxVisits: continuations + 1, ...(reviews === 0 && { next: 'commit' }) },
    review: { maxVisits: Math.max(reviews, 1) },
  };
  return {
    ...flow,
    roles: {
      ...(developer && { planner: developer, developer }),
      ...((reviewer ?? developer) && { reviewer: reviewer ?? developer ?? [] }),
    },
    loops: flow.loops.map((loop) => ({
      ...loop,
      stages: loop.stages.map((stage) => ({ ...stage, ...changes[stage.name] })),
    })),
  };
}
