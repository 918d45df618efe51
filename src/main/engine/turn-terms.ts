// What an agent's turn is allowed, and what it owes.
import { existsSync } from 'node:fs';
import { parseAgent } from '../../core/run/agents';
import { modelFor } from '../../core/run/chain';
import type { Step } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import type { TurnRequest } from '../agents/adapter';
import type { TurnReport } from '../agents/turn-record';
import type { StepContext } from './context';
import { asAskedFor } from './masking';
import { type Reading, readResult } from './result';
import type { SessionEnd } from './session';

export type TurnStep = Extract<Step, { kind: 'turn' }>;

/** How an agent says that its turn is over, and what came of it. That depends on where its loop's tasks come from. */
export interface TurnContract {
  amend(request: TurnRequest): TurnRequest;
  /** For an interactive agent that has stopped without exiting. */
  isOver(finalMessage?: string): boolean;
  read(end: SessionEnd, report?: TurnReport): Promise<Reading>;
}

export function resultFileContract(context: StepContext, path: string): TurnContract {
  return { amend: (request) => request, isOver: () => existsSync(path), read: () => readResult(context, path) };
}

export function requestFor(
  { state, item, env }: StepContext,
  step: TurnStep,
  paths: Pick<TurnRequest, 'cwd' | 'folder' | 'promptFile' | 'resultFolder'>,
): TurnRequest {
  const checks = [...state.settings.checks, ...checksFor(state, item)].map((check) => check.command);
  const commands = [...new Set([...checks, ...(state.settings.tools ?? []), ...state.settings.allowedCommands])];
  // In the sandbox there is nothing to ask about.
  const settings = { ...state.settings, allowAll: state.settings.allowAll || state.settings.sandbox === 'on' };
  return {
    settings,
    env,
    profile: parseAgent(step.agent).profile,
    model: modelFor(state, item, step.agent),
    budgetUsd: step.budgetUsd,
    resume: step.resume,
    commands,
    granted: state.granted.map(asAskedFor),
    refused: state.refused.map(asAskedFor),
    claudeArgs: [],
    ...paths,
  };
}
