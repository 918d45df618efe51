// What an agent's try is allowed, and what it owes.

import { existsSync } from 'node:fs';
import { stageOf } from '../../core/flow/flow';
import { parseAgent } from '../../core/run/agents';
import { modelFor } from '../../core/run/chain';
import type { Step } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import type { TryRequest } from '../agents/adapter';
import type { TryReport } from '../agents/try-record';
import type { StepContext } from './context';
import type { JobEnd } from './job';
import { asAskedFor } from './masking';
import { type Reading, readResult } from './result';

export type TryStep = Extract<Step, { kind: 'turn' }>;

/** How an agent says that its try is over, and what came of it. That depends on where its loop's tasks come from. */
export interface TryContract {
  amend(request: TryRequest): TryRequest;
  /** For an interactive agent that has stopped without exiting. */
  isOver(finalMessage?: string): boolean;
  read(end: JobEnd, report?: TryReport): Promise<Reading>;
}

export function resultFileContract(context: StepContext, path: string): TryContract {
  return { amend: (request) => request, isOver: () => existsSync(path), read: () => readResult(context, path) };
}

export function requestFor(
  { state, task, env }: StepContext,
  step: TryStep,
  paths: Pick<TryRequest, 'cwd' | 'folder' | 'promptFile' | 'resultFolder' | 'images'>,
): TryRequest {
  // An agent does not get to run a command by proposing it.
  const own = stageOf(state.spec.flow, task).proposesChecks ? [] : checksFor(state, task);
  const checks = [...state.settings.checks, ...own].map((check) => check.command);
  const commands = [...new Set([...checks, ...(state.settings.tools ?? []), ...state.settings.allowedCommands])];
  // In the sandbox there is nothing to ask about.
  const settings = { ...state.settings, allowAll: state.settings.allowAll || state.settings.sandbox === 'on' };
  return {
    settings,
    env,
    profile: parseAgent(step.agent).profile,
    model: modelFor(state, task, step.agent),
    budgetUsd: step.budgetUsd,
    resume: step.resume,
    commands,
    granted: state.granted.map(asAskedFor),
    refused: state.refused.map(asAskedFor),
    claudeArgs: [],
    ...paths,
  };
}
