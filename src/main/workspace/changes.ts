// A task's changes file by file, for a person to read.
import type { ChangedFile, ChangedTexts, Diff } from '../../core/api/models';
import { Problem } from '../../core/problem';
import type { Change } from '../../core/run/events';
import { isDropped } from '../../core/run/review';
import { targetOf, unlandedChanges } from '../../core/run/work';
import { blobSize, blobText, mergeBase } from '../system/git/commits';
import { filesBetween, patchBetween } from '../system/git/patches';
import { filesSoFar } from './open-try';
import { projectCheckout, type RunContext, storeCheckout, type TaskContext } from './places';
import { isOfVersion1, oldChange } from './version-1';

const TEXT_BYTES = 2 ** 20;
const DIFF_LENGTH = 2 ** 20;

/** The same changes as one patch. */
export async function diffOf(context: TaskContext): Promise<Diff> {
  const patches = (await changesOf(context, false)).map(({ before, after }) =>
    patchBetween(storeCheckout(context), before, after, { style: 'moves' }),
  );
  return cutPatch((await Promise.all(patches)).join(''));
}

export function cutPatch(patch: string): Diff {
  return { patch: patch.slice(0, DIFF_LENGTH), cut: patch.length > DIFF_LENGTH };
}

/** What a task landed, and what it has made beyond that. */
export async function changedFiles(context: TaskContext): Promise<ChangedFile[]> {
  const changes = await changesOf(context, true);
  const files: ChangedFile[] = [];
  const positions = new Map<string, number>();
  for (const change of changes) {
    for (const file of await filesBetween(storeCheckout(context), change.before, change.after)) {
      const position = positions.get(file.path) ?? -1;
      const earlier = files[position];
      // Where somebody else changed the file in between, it is listed twice, so that their work is not in it.
      if (earlier && earlier.before === file.before) files[position] = file;
      else if (earlier && earlier.after === file.before) files[position] = joined(earlier, file);
      else positions.set(file.path, files.push(file) - 1);
    }
  }
  return files;
}

/** Both sides of a changed file, by the ids of their contents. */
export async function changedTexts(
  context: RunContext,
  ids: Pick<ChangedFile, 'before' | 'after'>,
): Promise<ChangedTexts> {
  const checkout = storeCheckout(context);
  const both = [ids.before, ids.after];
  const bytes = Math.max(...(await Promise.all(both.map((id) => (id ? blobSize(checkout, id) : 0)))));
  if (bytes > TEXT_BYTES) return { kind: 'large', bytes };
  const [before = '', after = ''] = await Promise.all(both.map((id) => (id ? blobText(checkout, id) : '')));
  return before.includes('\0') || after.includes('\0') ? { kind: 'binary', bytes } : { kind: 'text', before, after };
}

/** Under version 1, uncommitted work is in no snapshot, and is read from its folder only `withOldFolder`. */
export async function changesOf(context: TaskContext, withOldFolder: boolean): Promise<Change[]> {
  const { state, task } = context;
  const { work, branch, changes } = task;
  if (!state.spec.repository || task.queued) return changes;
  if (isDropped(task)) return task.takenBack ?? [];
  if (work) return [...changes, ...unlandedChanges(work, await filesSoFar(context))];
  const old =
    isOfVersion1(state) &&
    ((withOldFolder && (await oldChange(context))) || (branch && (await changeOnBranch(context, branch))));
  return old ? [...changes, old] : changes;
}

export async function changeOnBranch(context: TaskContext, branch: string): Promise<Change> {
  const after = `refs/heads/${branch}`;
  const target = context.task.work?.base ?? `refs/heads/${targetOf(context.state)}`;
  const before = await mergeBase(projectCheckout(context), target, after);
  if (!before) throw new Problem(`The branch ${branch} no longer exists.`, 'not-found');
  return { before, after };
}

/** The counts of lines do not add up over two changes, so there are none. */
function joined(first: ChangedFile, second: ChangedFile): ChangedFile {
  return { path: second.path, movedFrom: first.movedFrom, before: first.before, after: second.after };
}
