import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export function packageAbove(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder
    ? folder
    : packageAbove(dirname(folder));
}

/** The folder that holds `templates`, `resources` and `out`. */
export const appRoot: string = packageAbove(import.meta.dirname);

/** One of our own programs, run by whichever binary is running us, be it Node or Electron. */
export function ownProgram(
  name:
    | 'reaper'
    | 'scripted-agent'
    | 'windows-wrapper'
    | 'sandbox-host'
    | 'sandbox-tunnel'
    | 'acp-bridge'
    | 'claude-permission-hook',
): {
  program: string;
  args: string[];
  env: Record<string, string>;
} {
  return {
    program: process.execPath,
    args: [join(appRoot, 'out', 'main', `${name}.js`)],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}

/** Says how to reach the processes that drive runs. */
export function enginesFolder(home: string): string {
  return join(home, 'engines');
}

/** Where runs, settings and worktrees are kept. */
export function dataHome(): string {
  const { RALPH_STUDIO_HOME, XDG_DATA_HOME, APPDATA } = process.env;
  if (RALPH_STUDIO_HOME) return resolve(RALPH_STUDIO_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Ralph Studio');
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'Ralph Studio');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'ralph-studio');
}
