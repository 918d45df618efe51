// An item's work as a whole: for a prompt, and for whether it has weakened the checks.
import { createHash } from 'node:crypto';
import { fenced } from '../../core/formats/markdown';
import { commandsBehind, type FileChange, mayHoldChecks, weakeningsOf } from '../../core/formats/weakening';
import type { Weakening } from '../../core/run/events';
import { patchBetween, textAt } from '../system/git/commits';
import { differences } from '../system/git/trees';
import { repositoryOf, storeCheckout, workOf } from './places';
import { type WorkContext, withEdits } from './survey';

const DIFF_LENGTH = 100_000;

/** Two snapshots between which lies all of the item's work, committed or not, and none of the person's. */
async function rangeOf(context: WorkContext): Promise<[string, string]> {
  const { base, commits, start, files } = workOf(context);
  return [commits.length ? await withEdits(storeCheckout(context), await context.survey(), base) : start, files];
}

/** The list of files comes first, because a long patch is cut. */
export async function diffSoFar(context: WorkContext): Promise<string> {
  if (!context.item.work) return 'The work is done in place, so there is no diff to give. Read the changed files.';
  const patch = (
    await patchBetween(storeCheckout(context), ...(await rangeOf(context)), ['--stat=200', '-M'])
  ).trimEnd();
  if (patch.length <= DIFF_LENGTH) return fenced(patch) || 'No file has changed.';
  return `${fenced(patch.slice(0, DIFF_LENGTH))}\n\nThe patch is cut here. Read the remaining files themselves.`;
}

/** The item's changes that make the checks easier to pass. */
export async function findWeakenings(context: WorkContext, commands: string[]): Promise<Weakening[]> {
  const checkout = storeCheckout(context);
  const { prefix } = repositoryOf(context.state);
  const [base, now] = await rangeOf(context);
  const all = await differences(checkout, base, now);
  // New files weaken nothing, and that is all that many items have.
  if (all.every(({ before }) => !before)) return [];

  const read = (commit: string, path: string): Promise<string | undefined> => textAt(checkout, commit, prefix + path);
  const changed = all.map(({ path }) => path);
  const [manifest, makefile] = await Promise.all([read(base, 'package.json'), read(base, 'Makefile')]);
  const behind = commandsBehind(commands, manifest, makefile);
  const changes: FileChange[] = [];
  for (const path of changed.filter((each) => each.startsWith(prefix)).map((each) => each.slice(prefix.length))) {
    if (mayHoldChecks(path, behind))
      changes.push({ path, before: await read(base, path), after: await read(now, path) });
  }

  const found: Weakening[] = [];
  for (const [path, reason] of weakeningsOf(changes, commands, behind)) {
    const patch = await patchBetween(checkout, base, now, [], [`:(literal)${prefix}${path}`]);
    const edits = patch.match(/^[+-].*/gm)?.join('\n') ?? patch;
    found.push({
      id: createHash('sha256').update(edits).digest('hex').slice(0, 16),
      path,
      reason,
      patch,
    });
  }
  return found;
}
