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
  const jobs = (task.evidence?.logs ?? []).flatMap((id) => state.jobs[id - 1] ?? []);
  if (jobs.length === 0) return undefined;
  const path = join(folder, 'checks.log');
  await pipeline(transcriptOf(runFolder, jobs), createWriteStream(path, PRIVATE_FILE));
  return path;
}
