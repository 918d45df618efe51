// The whole output of the checks that sent a task back, where its next agent can read it.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PRIVATE_FILE } from '../system/private-files';
import type { StepContext } from './context';
import { transcriptOf } from './views/transcript';

/** Gives its path, if there is such output. `folder` is the one outside the project that the agent is allowed. */
export async function logOfFailure(
  { state, task, runFolder }: StepContext,
  folder: string,
): Promise<string | undefined> {
  const sessions = (task.evidence?.logs ?? []).flatMap((id) => state.sessions[id - 1] ?? []);
  if (sessions.length === 0) return undefined;
  const path = join(folder, 'checks.log');
  await pipeline(transcriptOf(runFolder, sessions), createWriteStream(path, PRIVATE_FILE));
  return path;
}
