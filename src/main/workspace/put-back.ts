// An agent may reset, stash or clean away what is the person's, in its copy. That is not its work, and is put back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Work } from '../../core/run/events';
import { headOf } from '../../core/run/work';
import { isAncestor, mergeBase } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { currentBranch, revision } from '../system/git/refs';
import { covers } from '../system/git/status';
import { changedPaths } from '../system/git/trees';
import { laidRefs } from './own-repository';
import { enginePaths, type Seat, type Stepping, storeCheckout, warnOnce } from './places';
import type { WorkContext } from './survey';

/**
 * The files with the commits that the agent's own repository has been moved off, by a reset or a switch, and without
 * those of the branch that it has switched to.
 */
export async function withCommitsPutBack(seat: Seat, engine: Checkout, own: Checkout, work: Work): Promise<string> {
  const head = headOf(work);
  if (work.unmerged || !existsSync(join(own.cwd, '.git', 'HEAD'))) return work.files;
  const base = (await revision(own, 'HEAD').catch(() => head)) === head ? head : await groundOf(seat, own, head);
  if (!base || base === head) return work.files;
  return (await mergeCommits(engine, { base, ours: work.files, theirs: head }, { favour: 'ours' })).commit;
}

/** The commit of the person's on which the agent's files now stand. */
async function groundOf(seat: Seat, own: Checkout, head: string): Promise<string | undefined> {
  const [branch, now] = await Promise.all([currentBranch(own), revision(own, 'HEAD')]);
  const names = [branch, branch.replace('refs/heads/', 'refs/remotes/origin/')];
  const tip = laidRefs(seat).find(([name, id]) =>
    branch ? names.includes(name) && !/^refs\/heads\/ralph[/-]/.test(name) : id === now,
  )?.[1];
  return mergeBase(own, tip && !(await isAncestor(own, tip, head)) ? tip : head, 'HEAD');
}

/** The work with their uncommitted edits laid over it again. Their folder keeps those, so the checks have to see them. */
export async function withEditsPutBack(context: WorkContext & Stepping, work: Work): Promise<Work> {
  const isEngines = covers(enginePaths(context.state));
  const edited = new Set((await context.survey()).edits?.paths.filter((path) => !isEngines(path)));
  const [store, head, { start, files }] = [storeCheckout(context), headOf(work), work];
  if (edited.size === 0 || !(await changedPaths(store, start, files)).some((path) => edited.has(path))) return work;

  const own = await mergeCommits(store, { base: start, ours: head, theirs: files });
  if (own.conflicts.length) return work;
  const whole = await mergeCommits(store, { base: head, ours: own.commit, theirs: start });
  const restored = whole.conflicts.length ? [] : await changedPaths(store, files, whole.commit);
  if (restored.length === 0) return work;
  const message = `In its own copy the agent took back your own changes to ${restored.slice(0, 10).join(', ')}. They were put back.`;
  warnOnce(context, message);
  return { ...work, files: whole.commit };
}
