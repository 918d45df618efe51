import { existsSync, statSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Outcome } from '../../../core/run/events';
import { inside } from '../../system/files';
import { isAncestor, stage } from '../../system/git/commits';
import { type Checkout, exactPaths, git, gitValue } from '../../system/git/git';
import { revision } from '../../system/git/refs';
import { covers, type Status, status } from '../../system/git/status';
import { PRIVATE_FILE } from '../../system/private-files';
import { type StepContext, safeName } from '../context';
import { commitPaths, enginePaths, taskFilePaths } from './committing';
import { branchOf, repositoryOf, type Workspace, workCheckout, workFolder } from './places';
import { addWorktree, awaitRemoval, isWorktree, setUpPaths } from './worktree-folders';

/** The subject of a commit that only keeps work safe. The item's next real commit replaces it. */
export const UNFINISHED = 'Unfinished work, kept by Ralph Studio';

const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/m;

/** Work in a checkout of its own, on the item's branch. A slot's worktree serves one item after another. */
export const worktree: Workspace = { prepare, commit, shelve };

async function prepare(context: StepContext): Promise<Outcome> {
  const { state, item } = context;
  const checkout = workCheckout(context);
  const branch = branchOf(context);
  await awaitRemoval(checkout.cwd);
  const fresh = !isWorktree(checkout.cwd);
  if (fresh) await addWorktree(context, checkout.cwd);
  // The item was here before the run halted, and its uncommitted work still is.
  if (!fresh && item.base) return { type: 'workspace-ready', base: item.base, branch, foreign: item.foreign, fresh };

  const earlier = item.branch && (await revision(checkout, `refs/heads/${item.branch}`));
  const start = earlier || `refs/heads/${repositoryOf(state).branch}`;
  await git(checkout, ['checkout', '-q', '--force', '--no-track', '--ignore-other-worktrees', '-B', branch, start]);
  const [base] = await Promise.all([revision(checkout, 'HEAD'), fresh ? copyFiles(context) : removeUntracked(context)]);
  return { type: 'workspace-ready', base, branch, foreign: [], fresh };
}

async function commit(context: StepContext): Promise<Outcome> {
  const { item } = context;
  const checkout = workCheckout(context);
  const unresolved = await withMarkers(checkout.cwd, item.conflicts);
  if (unresolved.length) {
    return {
      type: 'commit-refused',
      cause: 'markers',
      output: `Conflict markers are still in:\n${unresolved.join('\n')}`,
    };
  }
  if (item.wasShelved) await reopenUnfinished(checkout);
  const now = await status(checkout);
  const paths = await ownPaths(context, now);
  const hasWork = paths.length > 0 || item.conflicts.length > 0;
  const refusal = hasWork ? await commitPaths(context, paths, false) : undefined;
  return (
    refusal ?? { type: 'committed', head: hasWork ? ((await revision(checkout, 'HEAD')) ?? '') : now.head, left: [] }
  );
}

async function shelve(context: StepContext): Promise<Outcome> {
  const { state, item } = context;
  const checkout = workCheckout(context);
  if (!item.base || !isWorktree(checkout.cwd)) return { type: 'shelved', branch: item.branch };

  const paths = await ownPaths(context, await status(checkout));
  await stage(checkout, paths);
  if (item.conflicts.length && item.head) {
    // Half a resolution may hold markers, which no commit may. It is kept as a patch.
    const patch = await git(checkout, ['diff-index', '--cached', '--patch', '--binary', item.head]);
    if (patch.stdout)
      await writeFile(
        join(context.runFolder, `unfinished-merge-${safeName(item.id)}.patch`),
        patch.stdout,
        PRIVATE_FILE,
      );
    await git(checkout, ['reset', '-q', '--hard', item.head]);
  } else if (paths.length) {
    const kept = await gitValue(checkout, [
      'commit-tree',
      await gitValue(checkout, ['write-tree']),
      '-p',
      'HEAD',
      '-m',
      UNFINISHED,
    ]);
    await git(checkout, ['reset', '-q', kept]);
  }

  const branch = branchOf(context);
  await git(checkout, ['update-ref', '--no-deref', 'HEAD', 'HEAD']);
  const hasLanded = await isAncestor(checkout, 'HEAD', `refs/heads/${repositoryOf(state).branch}`);
  await git(checkout, [
    'update-ref',
    ...(hasLanded ? ['-d', `refs/heads/${branch}`] : [`refs/heads/${branch}`, 'HEAD']),
  ]);
  return { type: 'shelved', branch: hasLanded ? undefined : branch };
}

/** Spares what git ignores, and what was copied or set up. */
export async function removeUntracked(context: StepContext): Promise<void> {
  const spared = setUpPaths(context, context.item.slot ?? 0).map(
    (path) => `--exclude=/${path.replace(/[\\*?[]/g, '\\$&')}`,
  );
  await git(workCheckout(context), ['clean', '-fdq', ...spared]);
}

/** The changes to commit. Whatever else the agent staged is unstaged, and its edits to the task file are dropped. */
export async function ownPaths(context: StepContext, { head, dirty }: Status): Promise<string[]> {
  const { state, item } = context;
  const checkout = workCheckout(context);
  const isForeign = covers([...setUpPaths(context, item.slot ?? 0), ...enginePaths(state)]);
  const strays = dirty.filter((each) => each.isNew && each.isStaged && isForeign(each.path) && !item.conflicts.length);
  if (strays.length) {
    const { args, input } = exactPaths(strays.map((each) => each.path));
    await git(checkout, ['reset', '-q', ...args], { input });
  }

  // The person's copy holds the marks, uncommitted, so a change to the same file could never land.
  const restored = taskFilePaths(state).filter(
    (file) => head !== item.base || dirty.some((each) => covers([file])(each.path)),
  );
  for (const file of restored) {
    const { args, input } = exactPaths([file]);
    await git(checkout, ['checkout', `refs/heads/${repositoryOf(state).branch}`, ...args], { input, expect: [1] });
  }
  const remaining = restored.length ? (await status(checkout)).dirty : dirty;
  return remaining.filter((each) => !(each.isNew && isForeign(each.path))).map((each) => each.path);
}

async function reopenUnfinished(checkout: Checkout): Promise<void> {
  while ((await gitValue(checkout, ['log', '-1', '--no-show-signature', '--format=%s'])) === UNFINISHED) {
    await git(checkout, ['reset', '-q', '--soft', 'HEAD^']);
  }
}

async function copyFiles(context: StepContext): Promise<void> {
  const { spec, settings } = context.state;
  for (const path of settings.copyFiles) {
    const [from, to] = [inside(spec.project, path), join(workFolder(context), path)];
    // A tracked file is there already, and the person's edits to it are not ours to take.
    if (existsSync(from)) await cp(from, to, { recursive: true, force: false, verbatimSymlinks: true });
  }
}

async function withMarkers(folder: string, paths: string[]): Promise<string[]> {
  const files = paths.filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile());
  const texts = await Promise.all(files.map((path) => readFile(join(folder, path), 'latin1')));
  return files.filter((_, index) => CONFLICT_MARKER.test(texts[index] ?? ''));
}
