// When one run finds an agent at its rate limit, the others need not find it too.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { commandLineOf, hasCommandLine, parseAgent } from '../../../core/run/agents';
import type { RunSettings } from '../../../core/run/spec';
import { billedKeyOf } from '../../agents/billing';
import type { Environment } from '../../system/environment';
import { tokenOf } from '../../system/lock';
import { readStored, writeStored } from '../../system/stored';

const limitSchema = z.object({ message: z.string().default(''), until: z.number().default(0) });

type RateLimit = z.infer<typeof limitSchema>;

/** Two projects may give one name to different commands, and a key has other limits than a subscription. */
export function rateLimitPath(home: string, agent: string, settings: RunSettings, env: Environment): string {
  const name = parseAgent(agent);
  const account = hasCommandLine(name) ? commandLineOf(settings, name) : billedKeyOf(agent, settings, env);
  return join(home, 'rate-limits', `${tokenOf(`${agent}\n${account ?? ''}`)}.json`);
}

export function readRateLimit(path: string): RateLimit {
  return readStored(path, limitSchema);
}

export function tellRateLimit(path: string, limit: RateLimit | undefined): void {
  if (limit) writeStored(path, limit);
  else rmSync(path, { force: true });
}
