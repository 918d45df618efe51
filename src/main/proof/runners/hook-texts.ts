import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

type HookName = 'preload.cjs' | 'vitest-loader.cjs' | 'wrapper.cjs' | 'sitecustomize.py' | 'pytest_results.py';

/** Defined by scripts/bundled-hooks.mjs. */
declare const BUNDLED_HOOKS: Record<HookName, string>;

export function writeHook(folder: string, name: HookName): string {
  const path = join(folder, name);
  writeFileSync(path, BUNDLED_HOOKS[name]);
  return path;
}
