import { join, resolve } from 'node:path';
import type { Outcome, Work } from '../../core/run/events';
import { lackedBy } from '../../core/run/pulls/grouping';
import { inWorktree } from '../../core/run/task';
import { headOf } from '../../core/run/work';
import { isExecutable } from '../system/files';
import { existing } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { branchTip, commonFolderOf } from '../system/git/refs';
import { entriesAt, snapshot } from '../system/git/trees';
import { rescueCommit } from './hooks';
import { rescueTry, vacate } from './open-try';
import { projectCheckout, type Stepping, seatOf, storeCheckout, warnOnce } from './places';
import { deliveredWork } from './pull-branch';
import { destinationTip, doubtAboutTarget } from './run-branch';
import { setupDue } from './set-up';
import { workOnBranch } from './shelf';
import { type WorkContext, withEdits } from './survey';
import { leaveVacant, occupy } from './worktree';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

/**
 * Puts the task's work, or else the newest commit, in its worktree, with the person's edits laid over it. With
 * `isSentAway` no agent will work there, so only hooks are a reason to fill it.
 */
export async function prepare(context: WorkContext & Stepping, isSentAway = false): Promise<Outcome> {
  const { state, task } = context;
  if (!inWorktree(task)) return { type: 'workspace-ready' };
  const doubt = await doubtAboutTarget(context);
  if (doubt) return doubt;
  const rescued = await rescueTry(context);
  await rescueCommit(context);
  // Another task's, that a crash has left open here.
  await vacate(seatOf(context).home, context.env, context.runFolder);

  for (const { title } of task.pull ? lackedBy(state, task) : [])
    warnOnce(
      context,
      `"${task.title}" builds on "${title}", which has a pull request of its own, so it is done without that work.`,
    );

  const earlier = rescued?.work ?? task.work ?? (task.queued ? await deliveredWork(context) : undefined);
  const store = storeCheckout(context);
  const isLost = earlier && (await existing(store, [earlier.start, earlier.files])).length < 2;
  const onBranch = task.branch && (await branchTip(projectCheckout(context), task.branch));
  // The person may have gone on with it by hand.
  const kept =
    onBranch && (isLost || onBranch !== task.shelved)
      ? await workOnBranch(context, onBranch)
      : isLost
        ? undefined
        : earlier;
  const work = await upToDate(context, kept);
  const leftOut = isLost ? [] : (rescued?.leftOut ?? task.leftOut);

  if (isSentAway && !(await mayHaveHooks(context))) {
    leaveVacant(seatOf(context));
    return { type: 'workspace-ready', work, leftOut, hasHooks: false, isLost: isLost || undefined };
  }
  await occupy({ ...context, task: { ...task, leftOut } }, work);
  return {
    type: 'workspace-ready',
    work,
    leftOut,
    setup: setupDue(context),
    hasHooks: await hasHooks(context, seatOf(context).root, '.git/hooks'),
    isLost: isLost || undefined,
  };
}

/** Uncommitted work moves on to what the project holds now, where it fits, so that what the person has mended counts. */
async function upToDate(context: WorkContext, work: Work | undefined): Promise<Work> {
  if (work && (work.unmerged || context.task.guardSnapshot)) return work;
  const [store, survey] = [storeCheckout(context), await context.survey()];
  const { base, commits } = work?.commits.length ? work : { base: await destinationTip(context), commits: [] };
  const start = await withEdits(store, survey, headOf({ base, commits }));
  if (!work || work.files === work.start) return { base, commits, start, files: start };
  if (start === work.start) return work;
  const moved = await mergeCommits(store, { ...(await movingPart(store, work)), ours: start });
  return moved.conflicts.length ? work : { base, commits, start, files: moved.commit };
}

/**
 * The task's own changes. An edit of the person's that its agent took back is not one, and would delete what they have
 * committed since. Only in files where the two cannot be told apart do the edits count as the base.
 */
async function movingPart(store: Checkout, work: Work): Promise<{ base: string; theirs: string }> {
  const head = headOf(work);
  const { commit, conflicts } = await mergeCommits(store, { base: work.start, ours: head, theirs: work.files });
  return {
    base: await snapshot(store, head, await entriesAt(store, work.start, conflicts)),
    theirs: await snapshot(store, commit, await entriesAt(store, work.files, conflicts)),
  };
}

/** Going by the person's folder, so that no worktree has to be filled to see. */
function mayHaveHooks(context: WorkContext): Promise<boolean> {
  const project = projectCheckout(context);
  return hasHooks(context, project.cwd, join(commonFolderOf(project), 'hooks'));
}

async function hasHooks(context: WorkContext, root: string, usual: string): Promise<boolean> {
  const { hooksPath = usual } = (await context.survey()).config;
  const folder = resolve(root, hooksPath.replace(/^~(?=\/)/, context.env.HOME ?? '~'));
  return COMMIT_HOOKS.some((name) => isExecutable(join(folder, name)));
}
