import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import type { Checkout } from '../system/git/git';
import { commonFolderOf } from '../system/git/refs';
import { cloneBorrowing, resetTo, submodulePaths } from '../system/git/submodules';
import { entriesAt, fileAbove, SUBMODULE_MODE } from '../system/git/trees';
import { nestedCheckout } from './disarm';

/** Gives a checkout each submodule that the person's folder has, at the commit that its head names. */
export async function fillSubmodules(checkout: Checkout, original: string, env: Environment): Promise<void> {
  for (const [path, entry] of await entriesAt(checkout, 'HEAD', await submodulePaths(checkout))) {
    const theirs = { cwd: join(original, path), env };
    const commit = entry?.startsWith(SUBMODULE_MODE) && entry.slice(SUBMODULE_MODE.length + 1);
    if (!commit || !existsSync(join(theirs.cwd, '.git'))) continue;
    if (fileAbove(checkout.cwd, path)) continue;
    let own = nestedCheckout(checkout.cwd, path, env, join(commonFolderOf(theirs), 'objects'));
    if (!own || !(await resetTo(own, commit))) {
      own = { cwd: join(checkout.cwd, path), env };
      await rm(own.cwd, { recursive: true, force: true });
      await cloneBorrowing(theirs, own.cwd);
      if (!(await resetTo(own, commit)))
        throw new Problem(
          `The submodule ${path} lacks the commit ${commit.slice(0, 7)}. Update it in your folder, then try again.`,
        );
    }
    await fillSubmodules(own, theirs.cwd, env);
  }
}
