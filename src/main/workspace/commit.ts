// One commit for all that a task has changed, whatever its agent did with git.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stageOf } from '../../core/flow/flow';
import type { Proof } from '../../core/proof/proof';
import { sealed } from '../../core/proof/trailer';
import { commitMessageOf } from '../../core/run/accounts';
import type { LeftOut, Outcome, OwnCommit, Work } from '../../core/run/events';
import { sealOf } from '../../core/run/routes';
import { headOf, openLeftOut, resolvedAs } from '../../core/run/work';
import { commitTree, treeOf } from '../system/git/commits';
import { entriesOnDisk, snapshot, statsWithin } from '../system/git/trees';
import { isSecret } from './file-kinds';
import { type HookRunner, runHooks } from './hooks';
import { ownChanges } from './own-changes';
import { leftOutFolder, seatOf, storeCheckout, workCheckout, workOf } from './places';
import type { WorkContext } from './survey';
import { isVacant, show } from './worktree';

const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/m;

/** `hooks` is given where the project has any. */
export async function commit(context: WorkContext, hooks?: HookRunner): Promise<Outcome> {
  const { task } = context;
  let work = workOf(context);
  const unresolved = await withMarkers(context, work);
  if (unresolved.length)
    return {
      type: 'commit-refused',
      cause: 'markers',
      output: `Conflict markers are still in:\n${unresolved.join('\n')}`,
    };

  const open = openLeftOut(task, work.files === work.start && work.commits.length === 0);
  if (open.length) return { type: 'step-held', hold: { kind: 'left-out', files: open } };
  const admitted = await withAdmittedFiles(context, work);
  const { leftOut } = admitted;
  work = admitted.work;

  let own = await ownChanges(context, work);
  if ('entangled' in own) return { type: 'step-held', hold: { kind: 'edits', files: own.entangled }, work, leftOut };
  if (own.files === headOf({ ...work, ...own }))
    return {
      type: 'committed',
      leftOut,
      work: { base: work.base, commits: own.commits, start: work.start, files: work.start },
    };

  const { earlier, amended } = placeOf(context, own.commits);
  const parent = headOf({ base: work.base, commits: earlier });
  let message = (amended ?? work.unmerged)?.message ?? commitMessageOf(context.state, task);
  if (task.accounts.some((each) => each.isExact) || task.refusals.includes('message'))
    message = commitMessageOf(context.state, task);
  const seal = async (files: string): Promise<Proof | undefined> =>
    sealOf(context.state, task, task.proof?.tree === (await treeOf(storeCheckout(context), files)));
  message = sealed(message, await seal(own.files));
  if (hooks) {
    const ran = await runHooks(context, hooks, { work, parent, files: own.files, message });
    if (ran.outcome) return { ...ran.outcome, work: ran.work, leftOut };
    const isMended = ran.work.files !== work.files;
    ({ work, message } = ran);
    if (isMended) own = await ownChanges(context, work);
    if ('entangled' in own) return { type: 'step-held', hold: { kind: 'edits', files: own.entangled }, work, leftOut };
    if (isMended) message = sealed(message, await seal(own.files));
  }

  const [store, { config }] = [storeCheckout(context), await context.survey()];
  const id = await commitTree(store, own.files, { parents: [parent], message, isSigned: config.signsCommits });
  const stages = [...new Set([...((amended ?? work.unmerged)?.stages ?? []), task.stage])];
  // The same files, as the new commit and what is left of the person's edits.
  const start =
    own.files === work.files
      ? id
      : await commitTree(store, work.files, { parents: [id], message: 'Uncommitted edits' });
  const committed = { base: work.base, commits: [...earlier, { id, message, stages }], start, files: start };
  return { type: 'committed', leftOut, work: committed };
}

/** A stage that has committed before, or that has no commit of its own, adds to the last one. */
function placeOf({ state, task }: WorkContext, commits: OwnCommit[]): { earlier: OwnCommit[]; amended?: OwnCommit } {
  const last = commits.at(-1);
  const isNew = stageOf(state.spec.flow, task).commit && !commits.some(({ stages }) => stages.includes(task.stage));
  return last?.stages.length && !isNew ? { earlier: commits.slice(0, -1), amended: last } : { earlier: commits };
}

async function withMarkers(context: WorkContext, work: Work): Promise<string[]> {
  const { conflicts } = context.task;
  if (conflicts.length) await show(context, work);
  const { root } = seatOf(context);
  const files = conflicts.filter((path) => statsWithin(root, path)?.isFile());
  const texts = await Promise.all(files.map((path) => readFile(join(root, path), 'latin1')));
  return files.filter((_, index) => CONFLICT_MARKER.test(texts[index] ?? ''));
}

/** The work with the files that the person wants committed after all. */
export async function withAdmittedFiles(context: WorkContext, work: Work): Promise<{ work: Work; leftOut: LeftOut[] }> {
  const { leftOut } = context.task;
  const wanted = resolvedAs(context.task, 'commit');
  if (!leftOut.some(({ path }) => wanted.includes(path))) return { work, leftOut };
  if (isVacant(seatOf(context))) await show(context, work);
  const checkout = workCheckout(context);
  const kept = { cwd: leftOutFolder(context), env: { ...checkout.env, GIT_WORK_TREE: leftOutFolder(context) } };
  const paths = leftOut.map(({ path }) => path).filter((path) => wanted.includes(path) && !isSecret(kept.cwd, path));
  return {
    work: { ...work, files: await snapshot(checkout, work.files, await entriesOnDisk(kept, work.files, paths)) },
    leftOut: leftOut.flatMap((each) =>
      paths.includes(each.path) ? [] : wanted.includes(each.path) ? { ...each, why: 'secret' as const } : each,
    ),
  };
}
