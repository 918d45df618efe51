// A task's changes without the person's uncommitted edits, on top of which it worked.

import type { OwnCommit, Work } from '../../core/run/events';
import { headOf, resolvedAs } from '../../core/run/work';
import { commitTree } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { patchBetween } from '../system/git/patches';
import { changedPaths, differences, type Entries, sideOf, snapshot } from '../system/git/trees';
import { storeCheckout } from './places';
import type { WorkContext } from './survey';

export type OwnChanges =
  /** `files` is a snapshot to commit on the last of `commits`, or that commit itself if nothing has changed. */
  | { commits: OwnCommit[]; files: string }
  /** In these files the two cannot be told apart. */
  | { entangled: string[] };

/** With `isDraft` only the files matter, so nothing is signed. */
export async function ownChanges(context: WorkContext, work: Work, isDraft = false): Promise<OwnChanges> {
  const { task } = context;
  const store = storeCheckout(context);
  const commits = [...work.commits, ...(await commitOfEdits(context, work, isDraft))];
  const head = headOf({ ...work, commits });
  const sides = { base: work.start, ours: head, theirs: work.files };
  const { commit, conflicts } = await mergeCommits(store, sides);
  if (conflicts.length === 0) return { commits, files: commit };

  const { edits } = await context.survey();
  // Where the agent has moved a file, the conflict has the new name and the edit the old.
  const gone = (await differences(store, work.start, work.files)).filter(({ after }) => !after).map(({ path }) => path);
  const edited = (await changedPaths(store, head, work.start)).filter(
    (path) => conflicts.includes(path) || gone.includes(path),
  );
  const decided = resolvedAs(task, 'commit-edits', 'take-theirs');
  const open = [...new Set([...edited, ...conflicts])].filter((path) => !decided.includes(path));
  const { commit: files } = await mergeCommits(store, sides, { favour: 'theirs' });
  // Edits that the person has taken back are no longer in the way, unless the agent kept some of them.
  const isInTheWay = open.some((path) => edits?.paths.includes(path)) || (await keepsEdits(store, work, files, open));
  return isInTheWay ? { entangled: open } : { commits, files };
}

/** The edits that the person has let in, as a commit of theirs. */
async function commitOfEdits(context: WorkContext, work: Work, isDraft: boolean): Promise<OwnCommit[]> {
  const [store, head, wanted] = [storeCheckout(context), headOf(work), resolvedAs(context.task, 'commit-edits')];
  const edits = wanted.length
    ? (await differences(store, head, work.start)).filter(({ path }) => wanted.includes(path))
    : [];
  if (edits.length === 0) return [];
  const message = `${context.task.isConventional ? 'chore: save' : 'Save'} my uncommitted changes\n\n${edits.map(({ path }) => path).join('\n')}`;
  const isSigned = !isDraft && (await context.survey()).config.signsCommits;
  const files = await snapshot(store, head, sideOf(edits, 'after'));
  return [{ id: await commitTree(store, files, { parents: [head], message, isSigned }), message, stages: [] }];
}

/** The person's edits that are among these commits. */
export async function admittedEdits(
  store: Checkout,
  { base, commits }: Pick<Work, 'base' | 'commits'>,
): Promise<Entries> {
  const theirs = commits.map(({ id, stages }, at) =>
    stages.length ? [] : differences(store, commits[at - 1]?.id ?? base, id),
  );
  return sideOf((await Promise.all(theirs)).flat(), 'after');
}

async function keepsEdits(store: Checkout, work: Work, files: string, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return false;
  const [theirs = [], committed = []] = await Promise.all(
    [work.start, files].map(async (commit) => {
      const patch = await patchBetween(store, headOf(work), commit, { style: 'all-lines', only: paths });
      return (patch.match(/^\+(?!\+\+ ).*/gm) ?? []).map((line) => line.slice(1).trim()).filter(Boolean);
    }),
  );
  return theirs.some((line) => committed.some((each) => each.includes(line)));
}
