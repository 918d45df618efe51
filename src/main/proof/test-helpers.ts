// A helper of the tests may lie among the code under any name. It loads an assertion library, and only tests name it.
import { parse } from 'node:path';
import { roleOf } from '../../core/proof/roles';
import { filesMatching } from '../system/git/commits';
import type { Checkout } from '../system/git/git';

const SCRIPT = /\.([cm]?[jt]sx?|py)$/;
/** A program's own start is named by no other file either. */
const ENTRY = /^(index|main|cli|__init__|__main__)$/;
const LOADS_ASSERTIONS = {
  pattern: `(require\\(|from )['"]((node:)?assert(/strict)?|chai|vitest|@jest/globals)['"]|^(import|from) (pytest|unittest)([ .]|$)`,
};
const MOST_FILES = 200;

export async function testHelpersAmong<File extends { path: string }>(
  store: Checkout,
  commit: string,
  files: File[],
): Promise<File[]> {
  const scripts = files.filter(({ path }) => SCRIPT.test(path) && !ENTRY.test(parse(path).name)).slice(0, MOST_FILES);
  if (scripts.length === 0) return [];
  const asserting = await filesMatching(
    store,
    commit,
    LOADS_ASSERTIONS,
    scripts.map(({ path }) => path),
  );
  const helpers: File[] = [];
  for (const file of scripts.filter(({ path }) => asserting.includes(path))) {
    const naming = await filesMatching(store, commit, { word: parse(file.path).name });
    const users = naming.filter(
      (path) => path !== file.path && (SCRIPT.test(path) || /(package\.json|\.toml)$/.test(path)),
    );
    if (users.length && users.every((path) => roleOf(path) === 'test')) helpers.push(file);
  }
  return helpers;
}
