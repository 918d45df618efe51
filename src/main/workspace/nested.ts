// Repositories inside a worktree: those that an agent has made, and submodules.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../system/environment';
import type { Checkout } from '../system/git/git';
import type { Status } from '../system/git/status';
import { filesOf, hasRemote, isHeadPublic, submodulePaths } from '../system/git/submodules';
import { entriesAt } from '../system/git/trees';

/** A scaffolder makes a repository of each new folder, whose files are plainly meant. A clone of another project's are not. */
export async function absorbNestedRepositories(
  { cwd: root, env }: Checkout,
  { dirty }: Status,
  isLocal: (path: string) => boolean,
): Promise<boolean> {
  const nested = dirty.filter(({ path }) => path.endsWith('/') && !isLocal(path)).map(({ path }) => join(root, path));
  let hasAbsorbed = false;
  for (const cwd of nested) {
    if (await hasRemote({ cwd, env })) continue;
    await rm(join(cwd, '.git'), { recursive: true });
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
  const nested = dirty.filter(({ path }) => path.endsWith('/')).map(({ path }) => path.slice(0, -1));
  const added = nested.length ? (await submodulePaths(checkout)).filter((path) => nested.includes(path)) : [];
  const touched = [...dirty.filter((each) => each.isSubmodule).map(({ path }) => path), ...added];
  const sorted = { moved: [] as string[], changed: [] as string[] };
  for (const [path, entry] of await entriesAt(checkout, 'HEAD', touched)) {
    const module = { cwd: join(checkout.cwd, path), env };
    const isGone = !existsSync(join(module.cwd, '.git'));
    const isPublic = isGone || (await isHeadPublic(module));
    if (isPublic) sorted.moved.push(path);
    const since = isPublic ? 'HEAD' : entry?.split(' ')[1];
    if (!isGone && since) sorted.changed.push(...(await filesOf(module, since)).map((file) => `${path}/${file}`));
  }
  return sorted;
}
