// What an agent's turn is allowed, and what it is charged.
import { classicPermissions } from '../../core/flow/classic-permissions';
import { loopOf } from '../../core/flow/flow';
import { costOf, parseAgent } from '../../core/run/agents';
import { modelFor } from '../../core/run/chain';
import type { Step, Usage } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import type { RunState } from '../../core/run/state';
import { spendOf } from '../../core/run/summary';
import type { Adapter, TurnRequest } from '../agents/adapter';
import type { StepContext } from './context';
import { asAskedFor } from './masking';

export type TurnStep = Extract<Step, { kind: 'turn' }>;

/** How a classic prompt has its agent end the turn. */
const END_OF_TURN = 'kill -INT $PPID';

export function requestFor(
  { state, item, env, record }: StepContext,
  step: TurnStep,
  paths: Pick<TurnRequest, 'folder' | 'promptFile' | 'resultFolder'>,
): TurnRequest {
  const { classic, name } = loopOf(state.spec.flow, item.loop);
  const checks = [...state.settings.checks, ...checksFor(state, item)].map((check) => check.command);
  const commands = [...new Set([...checks, ...state.settings.allowedCommands])];
  const request: TurnRequest = {
    settings: state.settings,
    env,
    profile: parseAgent(step.agent).profile,
    model: modelFor(state, item, step.agent),
    budgetUsd: step.budgetUsd,
    resume: step.resume,
    commands,
    granted: state.granted.map(asAskedFor),
    claudeArgs: [],
    ...paths,
  };
  if (!classic) return request;

  const { allowAll, claudeArgs, withheld } = classicPermissions(classic, state.settings.allowAll);
  const message = `"${name}" asks for permissions that a project's own file cannot grant (${withheld.join(', ')}). It runs without them, unless you give full permissions in Settings or with --allow-all.`;
  if (withheld.length && !state.warnings.includes(message)) record({ type: 'warned', message });
  return { ...request, settings: { ...state.settings, allowAll }, commands: [...commands, END_OF_TURN], claudeArgs };
}

/** This turn's own share of what its agent reported. */
export function usageOf(
  state: RunState,
  step: TurnStep,
  { cumulative = [] }: Adapter,
  reported?: Usage,
): Usage | undefined {
  if (costOf(step.agent) === 'free') return { costUsd: 0, inputTokens: 0, outputTokens: 0 };
  if (!reported || step.resume === undefined) return reported;
  const earlier = spendOf(state.sessions.filter((session) => session.conversation === step.resume));
  const own = { ...reported };
  for (const figure of cumulative) {
    const total = reported[figure];
    if (total !== undefined) own[figure] = Math.max(0, total - (earlier[figure] ?? 0));
  }
  return own;
}
