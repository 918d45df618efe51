// Ralph Workflow's TOML, in both of its shapes.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { agentChain } from '../../../core/api/models';
import type { WorkflowConfig } from '../../../core/api/workflow';
import { plainText } from '../../../core/formats/line-ends';
import { withLowerCaseKeys } from '../../../core/formats/mappings';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { inside, readText } from '../../system/files';

const PROJECT_FILE = '.agent/ralph-workflow.toml';

const count = z.int().min(0).max(1000).optional();
const ms = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .optional();
const chain = z.preprocess((value) => (typeof value === 'string' ? [value] : value), agentChain).optional();
/** Its keys may be in any letter case. */
function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  return z.preprocess((value) => withLowerCaseKeys(value ?? {}), z.object(shape));
}

const role = table({ fallback_chain: chain, max_dev_continuations: count });
const schema = table({
  general: table({ max_dev_continuations: count, reviewer_reviews: count }),
  developer: role,
  reviewer: role,
  agent_chain: table({
    developer: chain,
    reviewer: chain,
    max_retries: count,
    retry_delay_ms: ms,
    backoff_multiplier: z.number().min(1).optional(),
    max_backoff_ms: ms,
  }),
});

/** The project's file over the user's, key by key. */
export function readWorkflowConfig(project: string): WorkflowConfig {
  const userFile = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'ralph-workflow.toml');
  const files = [
    [inside(project, PROJECT_FILE), PROJECT_FILE],
    [userFile, userFile],
  ].filter(([path = '']) => existsSync(path));
  const layers = files.map(([path = '', label = '']) => readLayer(path, label));
  const first = <T>(pick: (layer: z.infer<typeof schema>) => T | undefined): T | undefined =>
    layers.map(pick).find((value) => value !== undefined);
  const chainOf = (name: 'developer' | 'reviewer'): string[] | undefined =>
    first((layer) => [layer.agent_chain[name], layer[name].fallback_chain].find((each) => each?.length));
  return {
    files: files.map(([, label = '']) => label),
    developer: chainOf('developer'),
    reviewer: chainOf('reviewer'),
    continuations: first((layer) => layer.general.max_dev_continuations ?? layer.developer.max_dev_continuations) ?? 2,
    reviews: first((layer) => layer.general.reviewer_reviews) ?? 2,
    retries: {
      maxRetries: first((layer) => layer.agent_chain.max_retries) ?? 3,
      retryDelayMs: first((layer) => layer.agent_chain.retry_delay_ms) ?? 1000,
      backoffMultiplier: first((layer) => layer.agent_chain.backoff_multiplier) ?? 2,
      maxBackoffMs: first((layer) => layer.agent_chain.max_backoff_ms) ?? 60_000,
    },
  };
}

function readLayer(path: string, label: string): z.infer<typeof schema> {
  try {
    return schema.parse(parse(plainText(readText(path, LIMITS.configBytes, label))));
  } catch (error) {
    if (error instanceof TomlError) throw new Problem(`${label}, line ${error.line}: ${error.message.split('\n', 1)}`);
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw issue ? new Problem(`${label}: ${issue.path.join('.')}: ${issue.message}`) : error;
  }
}
