// An item's changes without the person's uncommitted edits, on top of which it worked.
import { headOf, type OwnCommit, resolvedAs, type Work } from '../../core/run/work';
import { commitTree, patchBetween, textAt } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { entriesAt, snapshot } from '../system/git/trees';
import { storeCheckout } from './places';
import type { WorkContext } from './survey';

export type OwnChanges =
  /** `files` is a snapshot to commit on the last of `commits`, or that commit itself if nothing has changed. */
  | { commits: OwnCommit[]; files: string }
  /** In these files the two cannot be told apart. */
  | { entangled: string[] };

export async function ownChanges(context: WorkContext, work: Work): Promise<OwnChanges> {
  const { item } = context;
  const [store, head, { commits }] = [storeCheckout(context), headOf(work), work];
  const sides = { base: work.start, ours: head, theirs: work.files };
  const { commit, conflicts } = await mergeCommits(store, sides);
  if (conflicts.length === 0) return { commits, files: commit };

  const { edits, config } = await context.survey();
  const decided = resolvedAs(item, 'commit-edits', 'take-theirs');
  const open = conflicts.filter((path) => !decided.includes(path));
  const admitted = resolvedAs(item, 'commit-edits').filter((path) => conflicts.includes(path));
  const theirs: OwnCommit[] = [];
  if (admitted.length) {
    const message = `${item.isConventional ? 'chore: save' : 'Save'} my uncommitted changes\n\n${admitted.join('\n')}`;
    const files = await snapshot(store, head, await entriesAt(store, work.start, admitted));
    const id = await commitTree(store, files, { parents: [head], message, isSigned: config.signsCommits });
    theirs.push({ id, message, stages: [] });
  }
  const { commit: files } = await mergeCommits(store, { ...sides, ours: theirs[0]?.id ?? head }, { favour: 'theirs' });
  for (const path of open) {
    // Edits that the person has taken back are no longer in the way, unless the agent kept some of them.
    if (edits?.paths.includes(path) || (await keepsEdits(store, work, files, path))) return { entangled: open };
  }
  return { commits: [...commits, ...theirs], files };
}

async function keepsEdits(store: Checkout, work: Work, files: string, path: string): Promise<boolean> {
  const [patch, text = ''] = await Promise.all([
    patchBetween(store, headOf(work), work.start, ['-U0', '--text'], [`:(literal)${path}`]),
    textAt(store, files, path),
  ]);
  const added = patch.slice(patch.indexOf('\n@@')).match(/(?<=^\+).*/gm) ?? [];
  return added.some((line) => line.trim() && text.includes(line.trim()));
}
