import { setTimeout as sleep } from 'node:timers/promises';
import { readAllowance } from '../shared/allowance';
import { EVENTS_VARIABLE, handOver } from '../shared/hook-events';

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string; modelID?: string };
    part?: {
      id: string;
      type: string;
      sessionID: string;
      cost?: number;
      time?: { end?: number };
      state?: { status: string };
    };
  };
}

const HOLD_MS = 60_000;

const folder = process.env[EVENTS_VARIABLE];
const subagents = new Set<string | undefined>();
const models = new Map<string | undefined, string>();
const costs = new Map<string, number>();

function tell(event: object): void {
  if (folder) handOver(folder, event);
  else process.stdout.write(`${JSON.stringify(event)}\n`);
}

function follow({ type, properties }: BusEvent): void {
  const { info, part, sessionID } = properties;
  if (type === 'session.created' && info?.parentID) subagents.add(info.id);
  if (/^(permission|question)\./.test(type)) tell({ ...properties, type });
  if (type === 'session.status') tell({ ...properties, type, isSubagent: subagents.has(sessionID) });
  if (info?.modelID) models.set(sessionID, info.modelID);
  if (part?.type === 'step-finish') {
    costs.set(part.id, part.cost ?? 0);
    tell({ type: 'step_finish', part, model: models.get(part.sessionID) });
  }
  if (!folder || subagents.has(sessionID ?? part?.sessionID)) return;
  if (type === 'session.error') tell({ ...properties, type: 'error' });
  if (part?.type === 'text' && part.time?.end) tell({ type: 'text', part });
  if (part?.state?.status === 'completed' || part?.state?.status === 'error') tell({ type: 'tool_use', part });
}

/** It tells a step's cost only as it begins the next request. That one waits here, until the engine ends the try. */
async function holdAtBudget(budgetUsd: number): Promise<void> {
  await sleep(0);
  if ([...costs.values()].reduce((sum, cost) => sum + cost, 0) >= budgetUsd) await sleep(HOLD_MS);
}

export default async function plugin(): Promise<object> {
  const { budgetUsd = Infinity } = readAllowance();
  return {
    event: async ({ event }: { event: BusEvent }) => follow(event),
    'chat.params': () => holdAtBudget(budgetUsd),
  };
}
