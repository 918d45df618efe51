// A set-up file can mock any module for every test, and may have any name. Only the runner's settings tell it from code.
import { posix } from 'node:path';
import { setUpFilesIn } from '../../core/proof/commands';
import { existing, textAt } from '../system/git/commits';
import type { Checkout } from '../system/git/git';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const RUNNER_SETTINGS = [
  ...['jest', 'vitest', 'vite'].flatMap((name) =>
    ['js', 'cjs', 'mjs', 'ts', 'mts'].map((end) => `${name}.config.${end}`),
  ),
  ...['jest.config.json', '.mocharc.json', '.mocharc.js', '.mocharc.cjs', 'package.json'],
];

/** Those that the commit's settings, in a folder above them, name. */
export async function setUpFilesAmong<File extends { path: string }>(
  store: Checkout,
  commit: string,
  files: File[],
): Promise<File[]> {
  const scripts = files.filter(({ path }) => SCRIPT.test(path));
  const folders = new Set(scripts.map(({ path }) => posix.dirname(path)));
  for (const folder of folders) folders.add(posix.dirname(folder));
  const places = [...folders].flatMap((folder) =>
    RUNNER_SETTINGS.map((name) => `${commit}:${posix.join(folder, name)}`),
  );
  const loaded = new Set<string>();
  for (const place of await existing(store, places)) {
    const path = place.slice(commit.length + 1);
    for (const each of setUpFilesIn(posix.basename(path), (await textAt(store, commit, path)) ?? ''))
      loaded.add(posix.join(posix.dirname(path), each));
  }
  return scripts.filter(({ path }) => loaded.has(path) || loaded.has(path.replace(SCRIPT, '')));
}
