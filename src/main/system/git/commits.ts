import { type Checkout, git, gitScript, gitValue, splitZ, withEnv } from './git';
import { noteSameFiles } from './known-differences';

const KNOWN_TREES = 1000;
const trees = new Map<string, string>();

export async function isAncestor(checkout: Checkout, older: string, newer: string): Promise<boolean> {
  return (
    older === newer ||
    (await git(checkout, ['merge-base', '--is-ancestor', older, newer], { expect: [1, 128] })).code === 0
  );
}

export async function mergeBase(checkout: Checkout, one: string, other: string): Promise<string | undefined> {
  return (await gitValue(checkout, ['merge-base', one, other], { expect: [1, 128] })) || undefined;
}

export async function treeOf(checkout: Checkout, commit: string): Promise<string> {
  const tree = trees.get(commit) ?? (await gitValue(checkout, ['rev-parse', `${commit}^{tree}`]));
  if (/^[0-9a-f]{40,}$/.test(commit)) noteTree(commit, tree);
  return tree;
}

function noteTree(commit: string, tree: string | undefined): void {
  if (trees.size >= KNOWN_TREES) trees.clear();
  if (tree) trees.set(commit, tree);
}

/** Those of these words that some file of the commit holds. */
export async function mentionedIn(checkout: Checkout, commit: string, words: string[]): Promise<string[]> {
  const scope = ['--', ':/', ':(top,exclude,glob)**/.*ignore'];
  const input = words.filter((word) => !word.includes('\n')).join('\n');
  const found =
    input && (await gitValue(checkout, ['grep', '-IFoh', '-f', '-', commit, ...scope], { input, expect: [1] }));
  const lines = [...new Set(found.split('\n'))];
  return words.filter((word) => lines.some((line) => line.includes(word)));
}

/** The commit's files, of `paths` or of all, that hold a pattern. `flag` says how to read it, as for `git grep`. */
export async function filesMatching(
  checkout: Checkout,
  commit: string,
  [flag, pattern]: [string, string],
  paths: string[] = [],
): Promise<string[]> {
  const scope = paths.map((path) => `:(top,literal)${path}`);
  const found = await gitValue(checkout, ['grep', '-Ilz', flag, '-e', pattern, commit, '--', ...scope], {
    expect: [1],
  });
  return splitZ(found).map((each) => each.slice(commit.length + 1));
}

export async function pathsAt(checkout: Checkout, commit: string): Promise<string[]> {
  return splitZ(await gitValue(checkout, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]));
}

export function writeBlob(checkout: Checkout, text: string): Promise<string> {
  return gitValue(checkout, ['hash-object', '-w', '--stdin'], { input: text });
}

/** Those of these names that stand for an object, such as `COMMIT:PATH`. */
export async function existing(checkout: Checkout, names: string[]): Promise<string[]> {
  const asked = names.filter((name) => !name.includes('\n'));
  if (asked.length === 0) return [];
  const answers = (
    await gitValue(checkout, ['cat-file', '--batch-check=found'], { input: `${asked.join('\n')}\n` })
  ).split('\n');
  return asked.filter((_, at) => answers[at] === 'found');
}

/** A commit with the files of `source`. No ref, index or file is touched. */
export async function commitTree(
  checkout: Checkout,
  source: string,
  { parents, message, isSigned }: { parents: string[]; message: string; isSigned?: boolean },
): Promise<string> {
  const args = [...parents.flatMap((parent) => ['-p', parent]), isSigned ? '-S' : '--no-gpg-sign'];
  const commit = await gitValue(checkout, ['commit-tree', ...args, `${source}^{tree}`], {
    input: `${message.trim()}\n`,
  });
  noteSameFiles(commit, source);
  noteTree(commit, trees.get(source));
  return commit;
}

export interface LoggedCommit {
  id: string;
  parents: string[];
  message: string;
}

/** Newest first. `range` is as for `git log`. */
export async function logOf(checkout: Checkout, ...range: string[]): Promise<LoggedCommit[]> {
  const { stdout } = await git(checkout, ['log', '-z', '--no-show-signature', '--format=%H %P%n%B', ...range, '--']);
  return splitZ(stdout).map((entry) => {
    const [ids = '', ...lines] = entry.split('\n');
    const [id = '', ...parents] = ids.trim().split(' ');
    return { id, parents, message: lines.join('\n').trim() };
  });
}

/** The stashes and the tips of branches that were made at this time or later. */
export async function tipsSince(checkout: Checkout, atMs: number): Promise<string[]> {
  const flags = ['--no-show-signature', '--format=%H', `--max-age=${Math.floor(atMs / 1000)}`];
  const lists = await Promise.all([
    gitValue(checkout, ['stash', 'list', ...flags]),
    gitValue(checkout, ['log', '--no-walk', '--branches', ...flags]),
  ]);
  return lists.flatMap((list) => list.split('\n')).filter(Boolean);
}

export async function statBetween(checkout: Checkout, from: string, to: string): Promise<string> {
  return (await gitValue(checkout, ['diff-tree', '-r', '--shortstat', from, to])).trim();
}

export async function patchBetween(
  checkout: Checkout,
  from: string,
  to: string,
  flags: string[] = [],
  paths: string[] = [],
): Promise<string> {
  return (await git(checkout, ['diff-tree', '-p', ...flags, '--end-of-options', from, to, '--', ...paths])).stdout;
}

export async function textAt(checkout: Checkout, commit: string, path: string): Promise<string | undefined> {
  const { code, stdout } = await git(checkout, ['cat-file', 'blob', `${commit}:${path}`], { expect: [128] });
  return code === 0 ? stdout : undefined;
}

const PUBLISH = `git pack-objects -q --revs --local --window=0 --compression=0 --stdout |
  { unset GIT_OBJECT_DIRECTORY; git unpack-objects -q; } || exit
[ -z "$RALPH_REF" ] || { unset GIT_OBJECT_DIRECTORY; git update-ref "$RALPH_REF" "$RALPH_COMMIT"; }`;

/**
 * Copies objects from the folder in `GIT_OBJECT_DIRECTORY` to the repository itself: those that `revisions` reach, and
 * no other. Then sets `ref` to the first of them.
 */
export async function publish(store: Checkout, revisions: string[], ref = ''): Promise<void> {
  const checkout = withEnv(store, { RALPH_REF: ref, RALPH_COMMIT: revisions[0] ?? '' });
  await gitScript(checkout, 'unpack-objects', PUBLISH, { input: `${revisions.join('\n')}\n` });
}
