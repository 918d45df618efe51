// One commit for all that an item has changed, whatever its agent did with git.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stageOf } from '../../core/flow/flow';
import { commitMessageOf } from '../../core/run/accounts';
import type { Outcome } from '../../core/run/events';
import { headOf, type LeftOut, type OwnCommit, resolvedAs, type Work } from '../../core/run/work';
import { commitTree } from '../system/git/commits';
import { entriesOnDisk, snapshot, statsOf } from '../system/git/trees';
import { fingerprintOf } from './copies';
import { isSecret } from './file-kinds';
import { type HookRunner, runHooks } from './hooks';
import { ownChanges } from './own-changes';
import { leftOutFolder, seatOf, storeCheckout, workCheckout, workOf } from './places';
import { destinationTip } from './run-branch';
import type { WorkContext } from './survey';
import { show, showFiles } from './worktree';

const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/m;

/** `hooks` is given where the project has any. */
export async function commit(context: WorkContext, hooks?: HookRunner): Promise<Outcome> {
  const { item } = context;
  let work = workOf(context);
  const unresolved = await withMarkers(context, work);
  if (unresolved.length)
    return {
      type: 'commit-refused',
      cause: 'markers',
      output: `Conflict markers are still in:\n${unresolved.join('\n')}`,
    };

  let leftOut = item.leftOut.filter((each) => !isRewritten(context, each));
  const isIdle = work.files === work.start && work.commits.length === 0;
  const decided = resolvedAs(item, 'copy', 'leave', 'commit');
  const open = leftOut.filter(({ path, why }) => !decided.includes(path) && (why !== 'secret' || isIdle));
  if (open.length) return { type: 'step-held', hold: { kind: 'left-out', files: open }, leftOut };
  ({ work, leftOut } = await withAdmittedFiles(context, work, leftOut));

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
  let message = (amended ?? work.unmerged)?.message ?? commitMessageOf(context.state, item);
  if (item.accounts.some((each) => each.isExact) || item.refusals?.includes('message'))
    message = commitMessageOf(context.state, item);
  let isStale: true | undefined;
  if (hooks) {
    const ran = await runHooks(context, hooks, { work, parent, files: own.files, message });
    isStale = ran.work.files !== work.files || undefined;
    if (ran.outcome) return { ...ran.outcome, work: ran.work, leftOut, isStale };
    ({ work, message } = ran);
    if (isStale) own = await ownChanges(context, work);
    if ('entangled' in own)
      return { type: 'step-held', hold: { kind: 'edits', files: own.entangled }, work, leftOut, isStale };
  }

  const [store, { config }] = [storeCheckout(context), await context.survey()];
  const id = await commitTree(store, own.files, { parents: [parent], message, isSigned: config.signsCommits });
  const stages = [...new Set([...((amended ?? work.unmerged)?.stages ?? []), item.stage])];
  // The same files, as the new commit and what is left of the person's edits.
  const start =
    own.files === work.files
      ? id
      : await commitTree(store, work.files, { parents: [id], message: 'Uncommitted edits' });
  const committed = { base: work.base, commits: [...earlier, { id, message, stages }], start, files: start };
  await readyForReplay(context, committed);
  return { type: 'committed', leftOut, isStale, work: committed };
}

/** Landing is serial, so an item that will have to be replayed clears up after its checks before its turn comes. */
async function readyForReplay(context: WorkContext, { base, files }: Work): Promise<void> {
  const isOvertaken = context.state.items.some(
    (other) => other !== context.item && other.work && other.phase !== 'turn' && other.status === 'running',
  );
  if (!isOvertaken && (await destinationTip(context)) === base) return;
  await showFiles(context, files);
}

/** A stage that has committed before, or that has no commit of its own, adds to the last one. */
function placeOf({ state, item }: WorkContext, commits: OwnCommit[]): { earlier: OwnCommit[]; amended?: OwnCommit } {
  const last = commits.at(-1);
  const isNew = stageOf(state.spec.flow, item).commit && !commits.some(({ stages }) => stages.includes(item.stage));
  return last?.stages.length && !isNew ? { earlier: commits.slice(0, -1), amended: last } : { earlier: commits };
}

async function withMarkers(context: WorkContext, work: Work): Promise<string[]> {
  const { conflicts } = context.item;
  if (conflicts.length) await show(context, work);
  const { root } = seatOf(context);
  const files = conflicts.filter((path) => statsOf(join(root, path))?.isFile());
  const texts = await Promise.all(files.map((path) => readFile(join(root, path), 'latin1')));
  return files.filter((_, index) => CONFLICT_MARKER.test(texts[index] ?? ''));
}

/** An ignored file that a check has written again is that check's output, though the agent's own run of it came first. */
function isRewritten(context: WorkContext, { path, why }: LeftOut): boolean {
  const file = join(seatOf(context).root, path);
  return (
    why === 'ignored' &&
    statsOf(file) !== undefined &&
    fingerprintOf(file) !== fingerprintOf(join(leftOutFolder(context), path))
  );
}

/** The work with the files that the person wants committed after all. */
async function withAdmittedFiles(
  context: WorkContext,
  work: Work,
  leftOut: LeftOut[],
): Promise<{ work: Work; leftOut: LeftOut[] }> {
  const wanted = resolvedAs(context.item, 'commit');
  if (!leftOut.some(({ path }) => wanted.includes(path))) return { work, leftOut };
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
