// What a task or a whole run comes to, as one diff that holds nobody else's work.
import type { ReviewedChanges } from '../../core/api/review';
import type { Change } from '../../core/run/events';
import { subjectsOf } from '../../core/run/follow-up';
import { mergeCommits } from '../system/git/merge';
import { filesBetween, patchBetween } from '../system/git/patches';
import { changesOf, cutPatch } from './changes';
import { type RunContext, storeCheckout, type TaskContext } from './places';
import { joined } from './undo';

export async function taskChanges(context: TaskContext, isTakenBack = false): Promise<ReviewedChanges> {
  return netOf(context, isTakenBack ? (context.task.takenBack ?? []) : await changesOf(context, true));
}

/** All that has landed and was not dropped or, if nothing has, the unfinished work. */
export async function runChanges(context: RunContext): Promise<ReviewedChanges> {
  const { tasks, changes: delivered, deliver } = context.state;
  if (deliver === 'pr' && tasks.some(({ changes }) => changes.length > 0)) return pullChanges(context);
  const known = new Set(delivered.map(({ after }) => after));
  const others = tasks
    .toSorted((a, b) => (a.queued ?? 0) - (b.queued ?? 0))
    .flatMap(({ changes }) => changes.filter(({ after }) => !known.has(after)));
  const changes = [...delivered, ...others];
  if (changes.length === 0)
    for (const task of subjectsOf(context.state)) changes.push(...(await changesOf({ ...context, task }, true)));
  return netOf(context, changes);
}

/** One pull request after another, since none holds the work of the rest. */
async function pullChanges(context: RunContext): Promise<ReviewedChanges> {
  const tasks = context.state.tasks.toSorted((a, b) => (a.queued ?? 0) - (b.queued ?? 0));
  const parts: ReviewedChanges[] = [];
  for (const { branch } of context.state.pulls)
    parts.push(
      await netOf(
        context,
        tasks.flatMap(({ pull, changes }) => (pull === branch ? changes : [])),
      ),
    );
  const { patch, cut } = cutPatch(parts.map((part) => part.patch).join(''));
  return { patch, cut: cut || parts.some((part) => part.cut), files: parts.flatMap(({ files = [] }) => files) };
}

/**
 * Compares the last files with the same ones without these changes, so the lines have their real numbers. A change whose
 * lines somebody else has changed since is a part of its own.
 */
async function netOf(context: RunContext, changes: Change[]): Promise<ReviewedChanges> {
  if (changes.length === 0) return { patch: '', cut: false, files: [] };
  const store = storeCheckout(context);
  const parts: Change[] = [];
  for (const change of joined(changes).reverse()) {
    const [next] = parts;
    const merged =
      next && (await mergeCommits(store, { base: change.after, ours: next.before, theirs: change.before }));
    if (next && merged?.conflicts.length === 0) next.before = merged.commit;
    else parts.unshift(change);
  }
  const [patches, files]: [string[], ReviewedChanges['files']] = [[], []];
  for (const { before, after } of parts) {
    patches.push(await patchBetween(store, before, after, { style: 'moves' }));
    for (const file of await filesBetween(store, before, after)) files.push(file);
  }
  return { ...cutPatch(patches.join('')), files };
}
