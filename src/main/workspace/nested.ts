// Repositories inside a worktree: those that an agent has made, and submodules.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../system/environment';
import type { Checkout } from '../system/git/git';
import type { Status } from '../system/git/status';
import { filesOf, hasRemote, isHeadPublic, submodulePaths } from '../system/git/submodules';
import { entriesAt, SUBMODULE_MODE, statsWithin } from '../system/git/trees';
import { nestedCheckout } from './disarm';

/** A scaffolder makes a repository of each new folder, whose files are plainly meant. A clone of another project's are not. */
export async function absorbNestedRepositories(
  root: string,
  env: Environment,
  { dirty }: Status,
  isLocal: (path: string) => boolean,
): Promise<boolean> {
  let hasAbsorbed = false;
  for (const { path } of dirty.filter(({ path }) => path.endsWith('/') && !isLocal(path))) {
    const nested = nestedCheckout(root, path, env);
    if (!nested || (await hasRemote(nested))) continue;
    await rm(join(nested.cwd, '.git'), { recursive: true });
    hasAbsorbed = true;
  }
  return hasAbsorbed;
}

/** The submodules that are now at another commit which others can fetch, and the files in them that no such commit holds. */
export async function sortSubmodules(
  checkout: Checkout,
  { dirty }: Status,
  env: Environment,
): Promise<{ moved: string[]; changed: string[] }> {
  const [root, declared] = [checkout.cwd, await submodulePaths(checkout)];
  const added = declared.filter((path) => dirty.some((each) => each.path === `${path}/`));
  const touched = [...dirty.filter((each) => each.isSubmodule).map(({ path }) => path), ...added];
  const sorted = { moved: [] as string[], changed: [] as string[] };
  for (const [path, entry] of await entriesAt(checkout, 'HEAD', [...touched, ...declared])) {
    const isTouched = touched.includes(path);
    if (!isTouched && !entry?.startsWith(SUBMODULE_MODE)) continue;
    const module = nestedCheckout(root, path, env);
    if (!module) {
      if (!statsWithin(root, `${path}/.git`)) sorted.moved.push(...(isTouched ? [path] : []));
      else if (entry) sorted.changed.push(`${path}/`);
      continue;
    }
    const isMoved = isTouched && (await isHeadPublic(module));
    if (isMoved) sorted.moved.push(path);
    const since = isMoved ? 'HEAD' : entry?.split(' ')[1];
    if (since) sorted.changed.push(...(await changedIn(root, path, module, since)));
  }
  return sorted;
}

/** From the worktree's root, and with those in its own submodules. */
async function changedIn(root: string, path: string, module: Checkout, since: string): Promise<string[]> {
  const changed = (await filesOf(module, since)).map((file) => `${path}/${file}`);
  for (const inner of (await submodulePaths(module)).map((each) => `${path}/${each}`)) {
    const nested = nestedCheckout(root, inner, module.env);
    if (nested) changed.push(...(await changedIn(root, inner, nested, 'HEAD')));
  }
  return changed;
}
