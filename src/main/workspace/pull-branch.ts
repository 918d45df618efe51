// A pull request's commits in the person's repository.
import type { Work } from '../../core/run/events';
import { commitTree, isAncestor, logOf, mergeBase } from '../system/git/commits';
import { readConfig } from '../system/git/config';
import { mergeCommits } from '../system/git/merge';
import { branchTip, checkoutOf, updateRefs } from '../system/git/refs';
import { projectCheckout, type RunContext, storeCheckout, type TaskContext } from './places';
import { canDelete, fetchedRefs } from './run-branch';

/** The run's own objects build on what was fetched, which git would collect once the remote has moved on. */
export function keepFetched(context: RunContext, commits: string[]): Promise<void> {
  return updateRefs(
    projectCheckout(context),
    [...new Set(commits)].map((commit) => [`${fetchedRefs(context.state)}/${commit}`, commit]),
  );
}

/** Points the branch at the pull request's tip, unless the person is on it, or has put a commit of their own there. */
export async function showPull(context: RunContext, branch: string, commit: string): Promise<void> {
  const project = projectCheckout(context);
  const tip = await branchTip(project, branch);
  if (tip === commit || (await checkoutOf(project, branch))) return;
  if (!tip || (await isAncestor(project, tip, commit)) || (await canDelete(context, branch, tip)))
    await updateRefs(project, [[`refs/heads/${branch}`, commit]]);
}

/** A snapshot with the work of several pull requests, to look at. Where they conflict, the later one stands. */
export async function allTogether(context: RunContext, first: string, others: string[] = []): Promise<string> {
  const store = storeCheckout(context);
  let ours = first;
  for (const theirs of others) {
    const base = await mergeBase(store, ours, theirs);
    if (base) ours = (await mergeCommits(store, { base, ours, theirs }, { favour: 'theirs' })).commit;
  }
  return ours;
}

/** What a task has put on the person's branch, as commits in a row, with nothing that came in between. */
export async function deliveredWork(context: TaskContext): Promise<Work | undefined> {
  const { changes, stage, title } = context.task;
  const [store, base] = [storeCheckout(context), changes[0]?.before];
  if (!base) return undefined;
  const { signsCommits: isSigned } = await readConfig(store);
  const commits: Work['commits'] = [];
  let head = base;
  for (const { before, after } of changes) {
    const [{ parents = [], message = title } = {}] = await logOf(store, after);
    if (parents.join() === head) head = after;
    else {
      const { commit } = await mergeCommits(store, { base: before, ours: head, theirs: after }, { favour: 'theirs' });
      head = await commitTree(store, commit, { parents: [head], message, isSigned });
    }
    commits.push({ id: head, message, stages: [stage] });
  }
  return { base, commits, start: head, files: head };
}
