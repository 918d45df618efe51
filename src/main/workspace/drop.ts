// Takes some tasks' work out again: by a new commit where it was delivered, and off the run's branch where it was not.
import { Problem } from '../../core/problem';
import { blankProof } from '../../core/proof/proof';
import { sealed } from '../../core/proof/trailer';
import type { Drop, Move } from '../../core/run/events';
import { titleOf } from '../../core/run/run-name';
import { type RunState, taskOf } from '../../core/run/state';
import type { Task } from '../../core/run/task';
import { hasQueue, targetOf } from '../../core/run/work';
import { commitTree, isAncestor, logOf } from '../system/git/commits';
import { readConfig } from '../system/git/config';
import { mergeCommits } from '../system/git/merge';
import { branchTip, checkoutOf, updateRefs } from '../system/git/refs';
import { projectCheckout, type RunContext, storeCheckout } from './places';
import { dropBranch } from './shelf';
import { makeMove, planRevert } from './undo';

function refuse(cause: string): Problem {
  return new Problem(`The work was not taken back, and nothing was changed: ${cause}`, 'conflict');
}

/** Makes the commits, in the run's own store. No branch moves yet. */
export async function planDrop(context: RunContext, items: string[]): Promise<Drop> {
  const { state } = context;
  const tasks = items.map((key) => taskOf(state, key));
  const own = new Set(tasks.flatMap(({ changes, queued }) => (queued ? [] : changes.map(({ after }) => after))));
  const delivered = state.changes.filter(({ after }) => own.has(after));
  const list = tasks.map(({ title }) => `- ${titleOf(title)}`).join('\n');
  const message = `Drop "${titleOf(tasks[0]?.title ?? '')}"\n\nThis reverts these tasks of run ${state.spec.id}:\n\n${list}`;
  const revert = delivered.length > 0 ? await planRevert(context, delivered, message, refuse) : undefined;
  const { move, rewritten = {} } = await planRewrite(context, tasks);
  return { items, moves: [revert ?? [], move ?? []].flat(), rewritten };
}

/** The run's branch without these tasks' commits. Any that the person has put there stay. */
async function planRewrite(
  context: RunContext,
  tasks: Task[],
): Promise<{ move?: Move; rewritten?: Drop['rewritten'] }> {
  const queued = tasks.filter((task) => task.queued && task.commits.length > 0);
  const base = queued.toSorted((a, b) => (a.queued ?? 0) - (b.queued ?? 0))[0]?.work?.base;
  if (!base) return {};
  const [store, { branch }] = [storeCheckout(context), context.state.spec];
  const from = await branchTip(store, branch);
  if (!from) throw refuse(`the branch ${branch} no longer exists.`);
  const gone = new Set(queued.flatMap(({ commits }) => commits.map(({ id }) => id)));
  const log = (await logOf(store, from, base)).reverse();
  if (log.filter(({ id }) => gone.has(id)).length < gone.size || log.some(({ parents }) => parents.length !== 1))
    throw refuse(`the branch ${branch} has been rearranged since the run left it.`);

  const isSigned = (await readConfig(store)).signsCommits;
  const rewritten: Drop['rewritten'] = {};
  let to = base;
  for (const { id, parents, message: before } of log) {
    if (gone.has(id)) {
      rewritten[id] = { id: to };
      continue;
    }
    const { commit, conflicts } = await mergeCommits(store, { base: parents[0] ?? base, ours: to, theirs: id });
    if (conflicts.length)
      throw refuse(`"${titleOf(before)}" came later, and changed the same lines of ${conflicts.join(', ')}.`);
    const message = sealed(before, undefined) === before ? before : sealed(before, blankProof('unchecked'));
    to = await commitTree(store, commit, { parents: [to], message, isSigned });
    rewritten[id] = { id: to, message };
  }
  return { move: { branch, from, to }, rewritten };
}

/** Safe to repeat. A refusal has changed nothing. */
export async function carryOut(context: RunContext, { moves }: Drop): Promise<void> {
  for (const move of moves) {
    await makeMove(context, move, 'Ralph Studio: drop', refuse).catch(async (error: unknown) => {
      // Once the person's branch has moved, the run's own cannot hold the drop up: delivery goes by the journal.
      if (move === moves[0] && !(await hasHappened(context, move))) throw error;
    });
  }
}

/** The person may have committed on top of it since. */
async function hasHappened(context: RunContext, { branch, from, to }: Move): Promise<boolean> {
  const store = storeCheckout(context);
  const tip = await branchTip(store, branch);
  if (!tip || !(await isAncestor(store, to, tip))) return false;
  return (await isAncestor(store, from, to)) || !(await isAncestor(store, from, tip));
}

/** Deletes the branches that hold nothing any more. Their commits stay in the run's own store. */
export async function tidyAfterDrop(before: RunContext, { items, moves }: Drop, after: RunState): Promise<void> {
  for (const key of items) await dropBranch({ ...before, task: taskOf(before.state, key) });
  const own = moves.find(({ branch }) => branch === after.spec.branch);
  if (!own || hasQueue(after) || after.spec.branchedFrom) return;
  const project = projectCheckout(before);
  const isSpare = await isAncestor(project, `refs/heads/${own.branch}`, `refs/heads/${targetOf(after)}`);
  if (isSpare && !(await checkoutOf(project, own.branch))) await updateRefs(project, [[`refs/heads/${own.branch}`]]);
}
