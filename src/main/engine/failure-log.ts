// The whole output of the checks that sent a task back, where its next agent can read it.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PRIVATE_FILE } from '../system/private-files';
import type { StepContext } from './context';
import { transcriptOf } from './views/transcript';

/** Gives its path, if there is such output. `folder` is the one outside the project that the agent is allowed. */
export async function logOfFailure(context: StepContext, folder: string): Promise<string | undefined> {
  const log = context.brief ? context.brief.log && [context.brief.log] : failureOutput(context);
  if (!log) return undefined;
  const path = join(folder, 'checks.log');
  await pipeline(log, createWriteStream(path, PRIVATE_FILE));
  return path;
}

export function failureOutput({ state, task, runFolder }: StepContext): AsyncGenerator<string> | undefined {
  const jobs = (task.evidence?.logs ?? []).flatMap((id) => state.jobs[id - 1] ?? []);
  return jobs.length ? transcriptOf(runFolder, jobs) : undefined;
}
