// Which files an index has, and which it lacks.
import { type Checkout, gitFields } from './git';

function listed(checkout: Checkout, ...args: string[]): Promise<string[]> {
  return gitFields(checkout, ['ls-files', '-z', ...args]);
}

function excluding(patterns: string[]): string[] {
  return patterns.map((pattern) => `--exclude=${pattern}`);
}

export function trackedPaths(checkout: Checkout): Promise<string[]> {
  return listed(checkout);
}

/** The tracked files that these patterns would ignore or, without any, that the repository's own rules would. */
export function trackedYetIgnored(checkout: Checkout, patterns?: string[]): Promise<string[]> {
  return listed(checkout, '--cached', '--ignored', ...(patterns ? excluding(patterns) : ['--exclude-standard']));
}

/** With `patterns` ignored too. A repository within, or a folder that is ignored as a whole, ends in a slash. */
export async function untrackedPaths(
  checkout: Checkout,
  patterns: string[],
): Promise<{ others: string[]; ignored: string[] }> {
  const args = ['--others', '--exclude-standard', ...excluding(patterns)];
  const [others, ignored] = await Promise.all([
    listed(checkout, ...args),
    listed(checkout, ...args, '--ignored', '--directory'),
  ]);
  return { others, ignored };
}

/** The files that have conflicts, and those that a sparse checkout leaves out. */
export async function flaggedPaths(checkout: Checkout): Promise<{ unmerged: string[]; sparse: string[] }> {
  const lines = await listed(checkout, '-t');
  const tagged = (tag: string): string[] => lines.filter((line) => line.startsWith(tag)).map((line) => line.slice(2));
  return { unmerged: tagged('M'), sparse: tagged('S') };
}
