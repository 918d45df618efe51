// When one run finds an agent at its rate limit, the others need not find it too.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { commandLineOf, hasCommandLine, parseAgent } from '../../../core/run/agents';
import type { RunSettings } from '../../../core/run/events';
import { tokenOf } from '../../system/lock';
import { readStored, writeStored } from '../../system/stored';

const limitSchema = z.object({ message: z.string().default(''), until: z.number().default(0) });

export type RateLimit = z.infer<typeof limitSchema>;

/** Two projects may give one name to different commands. */
function pathOf(home: string, agent: string, settings: RunSettings): string {
  const name = parseAgent(agent);
  const command = hasCommandLine(name) ? commandLineOf(settings, name) : '';
  return join(home, 'rate-limits', `${tokenOf(`${agent}\n${command}`)}.json`);
}

export function readRateLimit(home: string, agent: string, settings: RunSettings): RateLimit {
  return readStored(pathOf(home, agent, settings), limitSchema);
}

export function tellRateLimit(home: string, agent: string, settings: RunSettings, limit: RateLimit | undefined): void {
  if (limit) writeStored(pathOf(home, agent, settings), limit);
  else rmSync(pathOf(home, agent, settings), { force: true });
}
