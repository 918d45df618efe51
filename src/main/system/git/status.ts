import { type Checkout, gitFields, gitValue } from './git';

export interface DirtyPath {
  /** From the repository's root. A folder ends in a slash. */
  path: string;
  /** Not in the last commit: untracked, or newly staged. */
  isNew: boolean;
  isUntracked: boolean;
  isStaged: boolean;
  isUnmerged: boolean;
  isSubmodule: boolean;
}

export interface Status {
  head: string;
  dirty: DirtyPath[];
  /** A folder that is ignored as a whole is one entry, which ends in a slash. */
  ignored: string[];
}

export const SUBMODULE_FLAGS = { commits: '--ignore-submodules=dirty', edits: '--ignore-submodules=none' };
export type Submodules = keyof typeof SUBMODULE_FLAGS;

/** How many fields come before the path, by kind of entry. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1 };

/**
 * With `folders`, an untracked folder is one entry. With `files`, only a nested repository is. To see the `edits` in a
 * submodule, git runs there under that repository's settings, which is only for those that are the person's.
 */
export async function status(
  checkout: Checkout,
  untracked: 'files' | 'folders' = 'files',
  submodules: Submodules = 'commits',
): Promise<Status> {
  const args = ['status', '--porcelain=2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  const scope = [SUBMODULE_FLAGS[submodules], '--ignored=matching', untracked === 'files' ? '-uall' : '-unormal'];
  const entries = (await gitFields(checkout, [...args, ...scope])).map((entry) => entry.split(' '));
  return {
    head: entries.find(([kind, key]) => kind === '#' && key === 'branch.oid')?.[2] ?? '',
    dirty: entries.flatMap((fields) => {
      const [kind = '', change = '', submodule = ''] = fields;
      const skip = FIELDS[kind];
      if (skip === undefined) return [];
      const isUntracked = kind === '?';
      return {
        path: fields.slice(skip).join(' '),
        isNew: isUntracked || (kind === '1' && change.includes('A')),
        isUntracked,
        isStaged: !isUntracked && !change.startsWith('.'),
        isUnmerged: kind === 'u',
        isSubmodule: !isUntracked && submodule.startsWith('S'),
      };
    }),
    ignored: entries.flatMap(([kind, ...rest]) => (kind === '!' ? rest.join(' ') : [])),
  };
}

/** Git runs in each submodule too, under its settings. */
export async function hasTrackedChanges(checkout: Checkout): Promise<boolean> {
  return Boolean(await gitValue(checkout, ['status', '--porcelain', '-uno']));
}

/** Whether a path is one of these files, or lies in one of these folders. */
export function covers(paths: string[]): (path: string) => boolean {
  const known = new Set(paths.map((path) => path.replace(/\/$/, '')));
  return (path) => path.split('/').some((_, depth, parts) => known.has(parts.slice(0, depth + 1).join('/')));
}
