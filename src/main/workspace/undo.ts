// What a person can do with a run's work once the run has let go of it.
import { Problem } from '../../core/problem';
import type { Change, Move } from '../../core/run/events';
import { targetOf } from '../../core/run/work';
import { commitTree, publish } from '../system/git/commits';
import { readConfig } from '../system/git/config';
import { mergeCommits } from '../system/git/merge';
import { applyChange } from '../system/git/patches';
import { branchTip } from '../system/git/refs';
import { changeOnBranch } from './changes';
import { deliver } from './delivery';
import { projectCheckout, type RunContext, storeCheckout, type TaskContext } from './places';

/** Copies unlanded work into the project folder: all of it or, if it does not fit, nothing. */
export async function recover(context: TaskContext): Promise<void> {
  const { branch } = context.task;
  if (!branch) throw new Problem('This task has no unlanded work.', 'conflict');
  const { before, after } = await changeOnBranch(context, branch);
  if (!(await applyChange(projectCheckout(context), before, after))) {
    const advice = 'Retry the task to have an agent fit it in. The work stays kept apart.';
    throw new Problem(
      `This work no longer fits the files in your folder, so nothing was copied. ${advice}`,
      'conflict',
    );
  }
}

/** Takes back all that the run delivered, and nothing else, with one new commit that is delivered like any other. */
export async function undo(context: RunContext): Promise<string> {
  const { spec, changes } = context.state;
  const refuse = (cause: string): Problem =>
    new Problem(`The run was not undone, and nothing was changed: ${cause}`, 'conflict');
  const message = `Undo "${spec.title}"\n\nThis reverts the work of run ${spec.id}.`;
  const move = await planRevert(context, changes, message, refuse);
  if (!move) throw refuse(`its work is no longer on ${targetOf(context.state)}.`);
  await makeMove(context, move, 'Ralph Studio: undo', refuse);
  return move.to;
}

type Refuse = (cause: string) => Problem;

/** A commit on the person's branch that takes these changes back, unless they are gone already. */
export async function planRevert(
  context: RunContext,
  changes: Change[],
  message: string,
  refuse: Refuse,
): Promise<Move | undefined> {
  const [store, branch] = [storeCheckout(context), targetOf(context.state)];
  const from = await branchTip(store, branch);
  if (!from) throw refuse(`the branch ${branch} no longer exists.`);

  let files = from;
  for (const { before, after } of joined(changes).reverse()) {
    const { commit, conflicts } = await mergeCommits(store, { base: after, ours: files, theirs: before });
    if (conflicts.length) throw refuse(`later work changed the same lines of ${conflicts.join(', ')}.`);
    files = commit;
  }
  if (files === from) return undefined;
  const isSigned = (await readConfig(store)).signsCommits;
  return { branch, from, to: await commitTree(store, files, { parents: [from], message, isSigned }) };
}

/** With the folder's files, if the branch is the one that it is on. */
export async function makeMove(context: RunContext, move: Move, reason: string, refuse: Refuse): Promise<void> {
  const store = storeCheckout(context);
  await publish(store, [move.to, `^${move.from}`]);
  const delivered = await deliver(store, { ...move, reason });
  if (delivered.result === 'clash')
    throw refuse(
      `your own edits are in the way, in ${delivered.files.join(', ')}. Take them back or move them elsewhere, then try again.`,
    );
  if (delivered.result === 'busy') throw refuse(`${delivered.cause}, then try again.`);
  if (delivered.result === 'moved') throw refuse(`${move.branch} moved just now. Try again.`);
}

/** Changes that follow one another directly, as one. */
export function joined(changes: Change[]): Change[] {
  const runs: Change[] = [];
  for (const change of changes) {
    const isNext = runs.at(-1)?.after === change.before;
    runs.push({ before: (isNext ? runs.pop() : change)?.before ?? change.before, after: change.after });
  }
  return runs;
}
