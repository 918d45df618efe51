// Writes the hooks, and gives the environment that leads a check's processes to them.
import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../system/environment';
import { isWindows } from '../../system/platform';
import { NODE_HOOKS, requireOption, WATCH_VARIABLE } from './hook/protocol';
import { writeHook } from './hook-texts';
import { isOnPath, restoring, sparingPermissions, wrapping, writeShim } from './shim/shims';

export function hookedEnvironment(folder: string, env: Environment, command: string): Environment {
  const node = join(folder, NODE_HOOKS);
  mkdirSync(node);
  const preload = requireOption(writeHook(node, 'preload.cjs'));
  writeHook(node, 'vitest-loader.cjs');
  const hooked = { ...env, [WATCH_VARIABLE]: folder, NODE_OPTIONS: joined([preload, env.NODE_OPTIONS], ' ') };
  // No list of paths can hold such a folder.
  if (folder.includes(delimiter)) return hooked;

  const python = join(folder, 'python');
  mkdirSync(python);
  writeHook(python, 'sitecustomize.py');
  writeHook(python, 'pytest_results.py');
  const PYTHONPATH = joined([python, env.PYTHONPATH], delimiter);
  if (isWindows || !env.PATH) return { ...hooked, PYTHONPATH };

  // Build tools remember where they found Python, so its shims are kept for commands that plainly need them.
  const pythons = ['pytest', ...(command.includes('PYTHONPATH=') ? ['python', 'python3'] : [])];
  const shims = (programs: string[], lines: (program: string) => string): string[] =>
    programs.filter((program) => isOnPath(program, env)).map((program) => writeShim(folder, program, lines(program)));
  let wrapper: string | undefined;
  const folders = [
    ...shims(['node'], () => `${restoring('NODE_OPTIONS', preload, ' ')}\n${sparingPermissions(preload)}`),
    ...shims(pythons, () => restoring('PYTHONPATH', python, ':')),
    ...shims(['go', 'cargo'], (program) => {
      wrapper ??= writeHook(node, 'wrapper.cjs');
      return wrapping(wrapper, program);
    }),
  ];
  return { ...hooked, PYTHONPATH, PATH: joined([...folders, env.PATH], delimiter) };
}

function joined(parts: (string | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}
