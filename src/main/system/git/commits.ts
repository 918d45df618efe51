import { type Checkout, git, gitFields, gitScript, gitValue, withEnv } from './git';

export async function isAncestor(checkout: Checkout, older: string, newer: string): Promise<boolean> {
  return (
    older === newer ||
    (await git(checkout, ['merge-base', '--is-ancestor', older, newer], { expect: [1, 128] })).code === 0
  );
}

export async function mergeBase(checkout: Checkout, one: string, other: string): Promise<string | undefined> {
  return (await gitValue(checkout, ['merge-base', one, other], { expect: [1, 128] })) || undefined;
}

const REMEMBERED_TREES = 4096;
/** By a commit's id, which names the same tree in any repository. A proof asks for each several times. */
const trees = new Map<string, string>();

export async function treeOf(checkout: Checkout, commit: string): Promise<string> {
  const tree = trees.get(commit) ?? (await gitValue(checkout, ['rev-parse', `${commit}^{tree}`]));
  if (trees.size >= REMEMBERED_TREES) trees.clear();
  if (/^[\da-f]{40,}$/.test(commit)) trees.set(commit, tree);
  return tree;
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

/** The commit's files, of `paths` or of all, that hold an extended regular expression or a whole word. */
export async function filesMatching(
  checkout: Checkout,
  commit: string,
  sought: { pattern: string } | { word: string },
  paths: string[] = [],
): Promise<string[]> {
  const scope = paths.map((path) => `:(top,literal)${path}`);
  const query = 'word' in sought ? ['-wF', '-e', sought.word] : ['-E', '-e', sought.pattern];
  const found = await gitFields(checkout, ['grep', '-Ilz', ...query, commit, '--', ...scope], { expect: [1] });
  return found.map((each) => each.slice(commit.length + 1));
}

export function pathsAt(checkout: Checkout, commit: string): Promise<string[]> {
  return gitFields(checkout, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]);
}

/** `name` is an id, or `COMMIT:PATH`. */
export async function blobSize(checkout: Checkout, name: string): Promise<number> {
  return Number(await gitValue(checkout, ['cat-file', '-s', name]));
}

export async function blobText(checkout: Checkout, id: string): Promise<string> {
  return (await git(checkout, ['cat-file', 'blob', id])).stdout;
}

/** Byte for byte, which a string could not hold. */
export async function saveBlob(checkout: Checkout, id: string, file: string): Promise<void> {
  await gitScript(withEnv(checkout, { BLOB: id, FILE: file }), 'cat-file', 'git cat-file blob "$BLOB" > "$FILE"');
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
export function commitTree(
  checkout: Checkout,
  source: string,
  { parents, message, isSigned }: { parents: string[]; message: string; isSigned?: boolean },
): Promise<string> {
  const args = [...parents.flatMap((parent) => ['-p', parent]), isSigned ? '-S' : '--no-gpg-sign'];
  return gitValue(checkout, ['commit-tree', ...args, `${source}^{tree}`], { input: `${message.trim()}\n` });
}

export interface LoggedCommit {
  id: string;
  parents: string[];
  message: string;
}

/** The commits since `base`, newest first. Without one, only `tip` itself. */
export async function logOf(checkout: Checkout, tip: string, base?: string): Promise<LoggedCommit[]> {
  const range = base ? ['--topo-order', `${base}..${tip}`] : ['-1', tip];
  const entries = await gitFields(checkout, ['log', '-z', '--no-show-signature', '--format=%H %P%n%B', ...range, '--']);
  return entries.map((entry) => {
    const [ids = '', ...lines] = entry.split('\n');
    const [id = '', ...parents] = ids.trim().split(' ');
    return { id, parents, message: lines.join('\n').trim() };
  });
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
