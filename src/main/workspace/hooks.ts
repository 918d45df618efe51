// The project's hooks run on a real commit in the worktree, as they would for the person: on a branch of the same name,
// with the task's changes staged and their own edits not.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeName } from '../../core/flow/names';
import type { Outcome, Work } from '../../core/run/events';
import { destinationOf } from '../../core/run/work';
import { logOf, treeOf } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { revision } from '../system/git/refs';
import { covers, status } from '../system/git/status';
import { changedPaths, entriesOnDisk, snapshot, stagedDifferences } from '../system/git/trees';
import { ownCheckout } from './disarm';
import { sortNewFiles } from './file-kinds';
import { layRepository, setHead } from './own-repository';
import { enginePaths, seatOf, workCheckout } from './places';
import { readRecord, writeRecord } from './records';
import type { WorkContext } from './survey';
import { noteOtherHead, noteUse, show, unstage } from './worktree';

/** Commits in a terminal at the worktree's root. Gives what it printed, and the outcome of the step if it had to be ended. */
export type HookRunner = (messageFile: string, cwd: string) => Promise<{ output: string; ended?: Outcome }>;

interface Attempt {
  work: Work;
  parent: string;
  /** A snapshot of what is to be committed. */
  files: string;
  message: string;
}

interface Passed {
  parent?: string;
  tree: string;
  message: string;
}

const MESSAGE_FILE = join('.git', 'RALPH_MESSAGE');

function passedPath({ runFolder, task }: WorkContext): string {
  return join(runFolder, 'hooks-passed', `${safeName(task.key)}.json`);
}

/** Notes a commit that the hooks let through just before a crash, so that those which act on it do not act twice. */
export async function rescueCommit(context: WorkContext): Promise<void> {
  const seat = seatOf(context);
  if (context.task.phase !== 'commit' || !existsSync(join(seat.root, MESSAGE_FILE))) return;
  const own = ownCheckout(seat, context);
  const [made] = await logOf(own, 'HEAD').catch(() => []);
  if (!made) return;
  writeRecord<Passed>(passedPath(context), {
    parent: made.parents[0],
    tree: await treeOf(own, made.id),
    message: made.message,
  });
}

/** Gives the work and the message as the hooks have left them, and an outcome if they did not let the commit through. */
export async function runHooks(
  context: WorkContext,
  run: HookRunner,
  attempt: Attempt,
): Promise<{ work: Work; message: string; outcome?: Outcome }> {
  const { work, parent, files, message } = attempt;
  const [seat, engine] = [seatOf(context), workCheckout(context)];
  const passed = readRecord<Passed>(passedPath(context));
  if (passed?.parent === parent && passed.tree === (await treeOf(engine, files)))
    return { work, message: passed.message };
  await show(context, work);
  noteUse(seat);
  noteOtherHead(seat);
  layRepository(context, await context.survey(), seat, parent);
  setHead(seat, destinationOf(context.state, context.task), parent);
  const edited = await unstage(context, work.files, files);
  const messageFile = join(seat.root, MESSAGE_FILE);
  writeFileSync(messageFile, `${message}\n`);

  const { output, ended } = await run(messageFile, seat.root);
  const own = ownCheckout(seat, context);
  const head = await revision(own, 'HEAD');
  const made = head && head !== parent ? (await logOf(own, head))[0] : undefined;
  // A hook that hangs after the commit has not refused it.
  if (ended && (!made || ended.type === 'step-interrupted')) return { work, message, outcome: ended };

  const mended = {
    ...work,
    files: await filesAfter(context, own, attempt, edited),
  };
  if (made) return { work: mended, message: made.message };
  // Git writes this file once the hook before it has passed.
  const isAboutMessage = existsSync(join(seat.root, '.git', 'COMMIT_EDITMSG'));
  const cause = isAboutMessage ? 'message' : mended.files === work.files ? 'hook' : 'mended';
  return { work: mended, message, outcome: { type: 'commit-refused', cause, output } };
}

/** With what the hooks changed, staged or not. A new file counts only if they staged it. */
async function filesAfter(
  context: WorkContext,
  own: Checkout,
  { work, files }: Attempt,
  edited: string[],
): Promise<string> {
  const engine = workCheckout(context);
  const [{ dirty }, staged, touched] = await Promise.all([
    status(engine),
    stagedDifferences(own, files),
    changedPaths(engine, work.start, work.files),
  ]);
  const isOthers = covers([...enginePaths(context.state), ...edited.filter((path) => !touched.includes(path))]);
  const changed = dirty.filter(({ path, isSubmodule }) => !isOthers(path) && !isSubmodule);
  const added = changed
    .filter(({ path, isNew }) => isNew && staged.some((each) => each.path === path))
    .map(({ path }) => path);
  const { committable } = await sortNewFiles(engine, work.files, added);
  const paths = [...changed.filter(({ isNew }) => !isNew).map(({ path }) => path), ...committable];
  return snapshot(engine, work.files, await entriesOnDisk(engine, work.files, paths));
}
