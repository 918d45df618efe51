// An item's changes without the person's uncommitted edits, on top of which it worked.
import { headOf, type OwnCommit, resolvedAs, type Work } from '../../core/run/work';
import { commitTree, patchBetween } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { changedPaths, differences, entriesAt, snapshot } from '../system/git/trees';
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
  // Where the agent has moved a file, the conflict has the new name and the edit the old.
  const gone = (await differences(store, work.start, work.files)).filter(({ after }) => !after).map(({ path }) => path);
  const edited = (await changedPaths(store, head, work.start)).filter(
    (path) => conflicts.includes(path) || gone.includes(path),
  );
  const decided = resolvedAs(item, 'commit-edits', 'take-theirs');
  const open = [...new Set([...edited, ...conflicts])].filter((path) => !decided.includes(path));
  const admitted = resolvedAs(item, 'commit-edits').filter((path) => edited.includes(path));
  const theirs: OwnCommit[] = [];
  if (admitted.length) {
    const message = `${item.isConventional ? 'chore: save' : 'Save'} my uncommitted changes\n\n${admitted.join('\n')}`;
    const files = await snapshot(store, head, await entriesAt(store, work.start, admitted));
    const id = await commitTree(store, files, { parents: [head], message, isSigned: config.signsCommits });
    theirs.push({ id, message, stages: [] });
  }
  const { commit: files } = await mergeCommits(store, { ...sides, ours: theirs[0]?.id ?? head }, { favour: 'theirs' });
  // Edits that the person has taken back are no longer in the way, unless the agent kept some of them.
  const isInTheWay = open.some((path) => edits?.paths.includes(path)) || (await keepsEdits(store, work, files, open));
  return isInTheWay ? { entangled: open } : { commits: [...commits, ...theirs], files };
}

async function keepsEdits(store: Checkout, work: Work, files: string, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return false;
  const scope = paths.map((path) => `:(literal)${path}`);
  const [theirs = [], committed = []] = await Promise.all(
    [work.start, files].map(async (commit) => {
      const patch = await patchBetween(store, headOf(work), commit, ['-U0', '--text'], scope);
      return (patch.match(/^\+(?!\+\+ ).*/gm) ?? []).map((line) => line.slice(1).trim()).filter(Boolean);
    }),
  );
  return theirs.some((line) => committed.some((each) => each.includes(line)));
}
