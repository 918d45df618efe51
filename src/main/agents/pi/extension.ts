import { setTimeout as sleep } from 'node:timers/promises';
import { isAllowed, readAllowance, wishOf } from '../shared/allowance';
import { EVENTS_VARIABLE, handOver } from '../shared/hook-events';
import { callOf, REFUSAL } from './calls';

/** The part of Pi's extension interface that is used here. */
interface Pi {
  on<Event>(name: string, handler: (event: Event, context: Context) => unknown): void;
}

interface Context {
  hasUI: boolean;
  ui: { confirm(title: string, message: string): Promise<boolean> };
}

const HOLD_MS = 60_000;
const REPORTED = [
  'agent_start',
  'message_end',
  'tool_execution_start',
  'ui_prompt_start',
  'ui_prompt_end',
  'agent_settled',
];

export default function extend(pi: Pi): void {
  const allowance = readAllowance();
  let spentUsd = 0;
  pi.on('message_end', ({ message }: { message: { usage?: { cost?: { total?: number } } } }) => {
    spentUsd += message.usage?.cost?.total ?? 0;
  });
  pi.on('tool_call', async (use: { toolName: string; input: Record<string, unknown> }, { hasUI, ui }) => {
    // A quick tool would let it make another request before the engine has ended the try.
    if (spentUsd >= (allowance.budgetUsd ?? Infinity)) await sleep(HOLD_MS);
    const call = callOf(use.toolName, use.input);
    if (isAllowed(call, allowance)) return undefined;
    if (hasUI && (await ui.confirm('Allow this?', wishOf(call, allowance.cwd)))) return undefined;
    return { block: true, reason: REFUSAL };
  });

  const folder = process.env[EVENTS_VARIABLE];
  if (folder) for (const name of REPORTED) pi.on(name, (event) => handOver(folder, event));
}
