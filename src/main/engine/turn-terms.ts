// What an agent's turn is allowed.
import { classicPermissions } from '../../core/flow/classic-permissions';
import { loopOf } from '../../core/flow/flow';
import { parseAgent } from '../../core/run/agents';
import { modelFor } from '../../core/run/chain';
import type { Step } from '../../core/run/events';
import { checksFor } from '../../core/run/routes';
import type { TurnRequest } from '../agents/adapter';
import type { StepContext } from './context';
import { asAskedFor } from './masking';

export type TurnStep = Extract<Step, { kind: 'turn' }>;

/** How a classic prompt has its agent end the turn. */
const END_OF_TURN = 'kill -INT $PPID';

export function requestFor(
  { state, item, env, record }: StepContext,
  step: TurnStep,
  paths: Pick<TurnRequest, 'cwd' | 'folder' | 'promptFile' | 'resultFolder'>,
): TurnRequest {
  const { classic, name } = loopOf(state.spec.flow, item.loop);
  const checks = [...state.settings.checks, ...checksFor(state, item)].map((check) => check.command);
  const commands = [...new Set([...checks, ...(state.settings.tools ?? []), ...state.settings.allowedCommands])];
  // In the sandbox there is nothing to ask about.
  const settings = { ...state.settings, allowAll: state.settings.allowAll || state.settings.sandbox === 'on' };
  const request: TurnRequest = {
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
  if (!classic) return request;

  const { allowAll, claudeArgs, withheld } = classicPermissions(classic, settings.allowAll);
  const message = `"${name}" asks for permissions that a project's own file cannot grant (${withheld.join(', ')}). It runs without them, unless you give full permissions in Settings or with --allow-all.`;
  if (withheld.length && !state.warnings.includes(message)) record({ type: 'warned', message });
  return { ...request, settings: { ...state.settings, allowAll }, commands: [...commands, END_OF_TURN], claudeArgs };
}
