import { existsSync, readdirSync, rmSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join, normalize } from 'node:path';
import { receivesItems } from '../../../core/flow/flow';
import { isSettled } from '../../../core/run/state';
import { snapshot } from '../../system/git/commits';
import { type Checkout, git } from '../../system/git/git';
import { adminFolder } from '../../system/git/refs';
import { covers, status } from '../../system/git/status';
import { projectCheckout, type RunContext, repositoryOf, worktreesFolder } from './places';

/** git cannot add or remove two worktrees of one repository at once. */
let queue: Promise<unknown> = Promise.resolve();

/** The worktrees that are being removed, by their folders. */
const removals = new Map<string, Promise<void>>();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

/** False for one that a crash left half made or half gone: it gets its index last and loses it first. */
export function isWorktree(folder: string): boolean {
  const admin = adminFolder(folder);
  return admin !== undefined && existsSync(join(admin, 'index'));
}

/** An empty worktree, to be filled by a checkout. `folder` is always inside the run's own folder. */
export function addWorktree(context: RunContext, folder: string): Promise<void> {
  return inTurn(async () => {
    rmSync(folder, { recursive: true, force: true });
    const start = `refs/heads/${repositoryOf(context.state).branch}`;
    // Forced twice, to take the place of a locked record of this same folder.
    await git(projectCheckout(context), [
      'worktree',
      'add',
      '-q',
      '-f',
      '-f',
      '--detach',
      '--no-checkout',
      folder,
      start,
    ]);
  });
}

/** An agent can rewrite the pointer to the record, so the record has to point back, unless it is already half gone. */
async function ownRecord(folder: string): Promise<string | undefined> {
  const record = adminFolder(folder);
  if (!record || basename(dirname(record)) !== 'worktrees') return undefined;
  const back = await readFile(join(record, 'gitdir'), 'utf8').catch(() => undefined);
  return (back ? normalize(back.trim()) === join(folder, '.git') : !isWorktree(folder)) ? record : undefined;
}

/** Several can go at once this way, which `git worktree remove` does not allow. */
export async function removeWorktree(context: RunContext, folder: string): Promise<void> {
  const record = await ownRecord(folder);
  if (!record) {
    await inTurn(() => git(projectCheckout(context), ['worktree', 'remove', '-f', '-f', folder], { expect: [128] }));
    return;
  }
  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  // The index goes first and the pointer last, so what a crash leaves between them is known as a half-gone worktree.
  await remove(join(record, 'index'));
  const contents = (await readdir(folder)).filter((name) => name !== '.git').map((name) => join(folder, name));
  // Without this file, a git that is at work elsewhere in the repository passes over the record.
  await remove(join(record, 'gitdir'));
  await Promise.all([record, ...contents].map(remove));
  await remove(folder);
}

function foldersOf(runFolder: string): string[] {
  const parent = worktreesFolder(runFolder);
  const names = existsSync(parent) ? readdirSync(parent) : [];
  return names.filter((name) => /^agent-\d+$/.test(name)).map((name) => join(parent, name));
}

/** Once no process of the run is left, any lock in its own worktrees is from one that was killed. */
export function clearStaleLocks(runFolder: string): void {
  for (const admin of foldersOf(runFolder).flatMap((folder) => adminFolder(folder) ?? [])) {
    for (const lock of ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock']) rmSync(join(admin, lock), { force: true });
  }
}

/** Removes the run's worktrees that no item occupies, after saving any change found in one to a ref. */
export async function removeIdleWorktrees(context: RunContext, slotsToKeep = 0): Promise<void> {
  const { state, runFolder } = context;
  const remove = async (folder: string, slot: number): Promise<void> => {
    if (isWorktree(folder)) await saveLeftovers(context, { ...projectCheckout(context), cwd: folder }, slot);
    await removeWorktree(context, folder);
  };
  const work = foldersOf(runFolder).map((folder) => {
    const slot = Number(folder.match(/\d+$/)?.[0]);
    const isWanted = slot <= slotsToKeep || state.items.some((item) => item.slot === slot);
    if (!isWanted && !removals.has(folder))
      removals.set(
        folder,
        remove(folder, slot).finally(() => removals.delete(folder)),
      );
    return removals.get(folder);
  });
  await Promise.all(work);
}

/**
 * An item takes the lowest free slot, so those beyond the number of items left will not be used again. Removing them
 * while agents work spares the run's end that wait. A failure shows at the end, when it is tried once more.
 */
export async function removeSpareWorktrees(context: RunContext): Promise<void> {
  const { items, spec } = context.state;
  if (spec.flow.loops.some(({ key }) => receivesItems(spec.flow, key))) return;
  await removeIdleWorktrees(context, items.filter((item) => !isSettled(item)).length).catch(() => undefined);
}

/** A task that is added by hand may want a slot whose worktree is just going. */
export async function awaitRemoval(folder: string): Promise<void> {
  await removals.get(folder)?.catch(() => undefined);
}

/** What was copied or set up in a slot, from the repository's root. */
export function setUpPaths({ state }: RunContext, slot: number): string[] {
  const copied = state.settings.copyFiles.map((path) => join(repositoryOf(state).prefix, path));
  return [...copied, ...(state.worktrees[slot] ?? [])];
}

async function saveLeftovers(context: RunContext, checkout: Checkout, slot: number): Promise<void> {
  const isSetUp = covers(setUpPaths(context, slot));
  const paths = (await status(checkout)).dirty
    .filter((each) => !(each.isNew && isSetUp(each.path)))
    .map((each) => each.path);
  if (paths.length === 0) return;
  const commit = await snapshot(checkout, 'HEAD', paths, 'Left in a worktree when it was removed');
  await git(checkout, ['update-ref', `refs/ralph/${context.state.spec.id}/leftovers-${commit.slice(0, 7)}`, commit]);
}
