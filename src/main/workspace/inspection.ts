// A task's work as a whole, for a prompt.
import { fenced } from '../../core/formats/markdown';
import { patchBetween } from '../system/git/patches';
import { storeCheckout, workOf } from './places';
import { type WorkContext, withEdits } from './survey';

const DIFF_LENGTH = 100_000;

/** Two snapshots between which lies all of the task's work, committed or not, and none of the person's. */
async function rangeOf(context: WorkContext): Promise<[string, string]> {
  const { base, commits, start, files } = workOf(context);
  return [commits.length ? await withEdits(storeCheckout(context), await context.survey(), base) : start, files];
}

/** The list of files comes first, because a long patch is cut. */
export async function diffSoFar(context: WorkContext): Promise<string> {
  if (!context.task.work) return 'The work is done in place, so there is no diff to give. Read the changed files.';
  const patch = (
    await patchBetween(storeCheckout(context), ...(await rangeOf(context)), { style: 'listed' })
  ).trimEnd();
  if (patch.length <= DIFF_LENGTH) return fenced(patch) || 'No file has changed.';
  return `${fenced(patch.slice(0, DIFF_LENGTH))}\n\nThe patch is cut here. Read the remaining files themselves.`;
}
