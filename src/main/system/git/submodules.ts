import { join } from 'node:path';
import { type Checkout, git, gitFields, gitValue } from './git';
import { SUBMODULE_FLAGS, type Submodules } from './status';
import { statsOf } from './trees';

/** The paths that `.gitmodules` names, but for any that lead to no folder below. */
export async function submodulePaths({ cwd, env }: Checkout): Promise<string[]> {
  if (!statsOf(join(cwd, '.gitmodules'))?.isFile()) return [];
  const args = ['config', '-z', '-f', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const entries = await gitFields({ cwd, env }, args, { expect: [1, 3, 128] });
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1)).filter(leadsDown);
}

function leadsDown(path: string): boolean {
  return !/(^|\/)\.{0,2}\//.test(`${path.replace(/\/$/, '')}/`);
}

/** A repository that borrows the other's objects and has its origin, so that nothing done in it reaches the other. */
export async function cloneBorrowing(original: Checkout, folder: string): Promise<void> {
  await git(original, ['clone', '-q', '--shared', '--no-checkout', '--template=', '--origin=origin', '.', folder]);
  const url = await gitValue(original, ['config', 'remote.origin.url'], { expect: [1] });
  await git(
    { ...original, cwd: folder },
    url ? ['remote', 'set-url', 'origin', url] : ['config', '--unset', 'remote.origin.url'],
  );
}

/** Leaves nothing in it but that commit's files. False if it does not have the commit. */
export async function resetTo(checkout: Checkout, commit: string): Promise<boolean> {
  const args = ['checkout', '-q', '--force', '--detach', '--no-recurse-submodules', commit];
  if ((await git(checkout, args, { expect: [1, 128] })).code) return false;
  await git(checkout, ['clean', '-ffdq']);
  return true;
}

/** Its head is a commit that others can fetch. */
export async function isHeadPublic(checkout: Checkout): Promise<boolean> {
  const args = ['for-each-ref', '--count=1', '--contains=HEAD', 'refs/remotes'];
  return Boolean(await gitValue(checkout, args, { expect: [128, 129] }));
}

export async function hasRemote(checkout: Checkout): Promise<boolean> {
  return Boolean(await gitValue(checkout, ['remote'], { expect: [128] }));
}

/** Its files that are not ignored or, with `since`, those that differ from that commit. `submodules` is as for `status`. */
export async function filesOf(
  checkout: Checkout,
  since?: string,
  submodules: Submodules = 'commits',
): Promise<string[]> {
  const tracked = since
    ? ['diff', '--name-only', '--no-renames', SUBMODULE_FLAGS[submodules], '-z', since, '--']
    : ['ls-files', '-z'];
  const lists = [tracked, ['ls-files', '-z', '--others', '--exclude-standard']].map((args) =>
    gitFields(checkout, args, { expect: [128] }),
  );
  return [...new Set((await Promise.all(lists)).flat())].filter(leadsDown);
}
