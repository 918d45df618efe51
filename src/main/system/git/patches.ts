// How two commits differ, for a person or an agent to read.
import { join } from 'node:path';
import type { ChangedFile } from '../../../core/api/models';
import { type Checkout, git, gitFields, gitValue, withScratch } from './git';
import { SUBMODULE_MODE } from './trees';

const STYLES = {
  plain: [],
  /** A file that has moved is shown so. */
  moves: ['-M'],
  /** The same, after a list of the files. */
  listed: ['--stat=200', '-M'],
  /** Only the lines that have changed. */
  lines: ['-U0'],
  /** The same, of binary files too. */
  'all-lines': ['-U0', '--text'],
};
export type PatchStyle = keyof typeof STYLES;

export interface PatchOptions {
  style?: PatchStyle;
  /** Exact paths from the repository's root. */
  only?: string[];
  except?: string[];
}

export async function patchBetween(
  checkout: Checkout,
  from: string,
  to: string,
  { style = 'plain', only = [], except = [] }: PatchOptions = {},
): Promise<string> {
  const scope = [
    ...only.map((path) => `:(top,literal)${path}`),
    ...except.map((path) => `:(top,exclude,literal)${path}`),
  ];
  return (await git(checkout, ['diff-tree', '-p', ...STYLES[style], '--end-of-options', from, to, '--', ...scope]))
    .stdout;
}

/** Makes the same change to the checkout's files: all of it or, if it does not fit, none. */
export function applyChange(checkout: Checkout, from: string, to: string): Promise<boolean> {
  return withScratch(async (folder) => {
    const patch = join(folder, 'patch');
    await git(checkout, ['diff-tree', '-p', '--binary', `--output=${patch}`, from, to]);
    return (await git(checkout, ['apply', '--whitespace=nowarn', patch], { expect: [1, 128] })).code === 0;
  });
}

/** The size of the change, in one line. */
export async function statBetween(checkout: Checkout, from: string, to: string): Promise<string> {
  return (await gitValue(checkout, ['diff-tree', '-r', '--shortstat', from, to])).trim();
}

/** A line for each file. Empty also if either is not a commit. */
export async function fileStatsBetween(checkout: Checkout, from: string, to: string): Promise<string> {
  return (await git(checkout, ['diff-tree', '-r', '--stat', from, to], { expect: [128] })).stdout;
}

export async function filesBetween(checkout: Checkout, from: string, to: string): Promise<ChangedFile[]> {
  const args = ['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', from, to];
  const fields = (await gitFields(checkout, args)).reverse();
  const next = (): string => fields.pop() ?? '';
  const files: ChangedFile[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [oldMode, newMode, before, after, status] = next().slice(1).split(' ');
    const movedFrom = status?.startsWith('R') ? next() : undefined;
    files.push({ path: next(), movedFrom, before: blobOf(oldMode, before), after: blobOf(newMode, after) });
  }
  // The counts follow in the same order. A moved file's two names are fields of their own.
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.movedFrom) fields.length -= 2;
    if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) };
  }
  return files;
}

function blobOf(mode: string | undefined, id: string | undefined): string | undefined {
  return Number(mode) === 0 || mode === SUBMODULE_MODE ? undefined : id;
}
