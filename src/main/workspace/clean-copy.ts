// The worktree in which checks run. No agent works there, and it holds one commit, what set-up made, and the person's
// ignored files.
import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { status } from '../system/git/status';
import { restore } from '../system/git/trees';
import { seatOf, workCheckout } from './places';
import type { WorkContext } from './survey';
import { occupy } from './worktree';

/** `context` is that of the clean copy. */
export async function showAlone(context: WorkContext, commit: string, copies: string[]): Promise<void> {
  const survey = { ...(await context.survey()), copies };
  const alone = { ...context, task: { ...context.task, leftOut: [] }, survey: async () => survey };
  await occupy(alone, { base: commit, commits: [], start: commit, files: commit });
  await clearBeside(context);
}

export async function clearBeside(context: WorkContext): Promise<void> {
  const { root } = seatOf(context);
  for (const name of readdirSync(dirname(root)).filter((each) => each !== basename(root)))
    await rm(join(dirname(root), name), { recursive: true, force: true });
}

/** One check may build what the next one needs, but it may not change the commit's own files for it. */
export async function restoreSources(context: WorkContext): Promise<void> {
  const checkout = workCheckout(context);
  const changed = (await status(checkout, 'folders')).dirty.filter((each) => !each.isUntracked);
  await restore(
    checkout,
    changed.map(({ path }) => path),
  );
}
