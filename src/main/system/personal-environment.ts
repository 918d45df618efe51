import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from './environment';
import { isWindows } from './platform';
import { windowsEnvironment } from './windows/environment';

const LOGIN_SHELL_LIMIT_MS = 10_000;

/** What the login shell, or the library that asks it, sets for its own sake. */
const OF_THE_SHELL = /^(_|SHLVL|PWD|OLDPWD|PS[1-4]|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?|.*\W.*|)$/s;

/** The person's environment. An app opened from the Dock lacks all that they set in their shell's profile. */
export async function personalEnvironment(loginShell: boolean): Promise<Environment> {
  const own = { ...process.env } as Environment;
  if (isWindows) return windowsEnvironment(own);
  const env = loginShell ? await withLoginShell(own) : own;
  const folders = new Set([...(env.PATH?.split(delimiter) ?? []), ...installersFolders(env)]);
  return { ...env, PATH: [...folders].join(delimiter) };
}

/** Where the makers' installers put their programs. They are on the PATH before they exist, so an install needs no restart. */
function installersFolders(env: Environment): string[] {
  const home = env.HOME || homedir();
  return [
    ...['.local/bin', '.opencode/bin', '.pi/agent/bin'].map((folder) => join(home, folder)),
    join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'pi-node', 'current', 'bin'),
    ...(process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : []),
  ];
}

async function withLoginShell(own: Environment): Promise<Environment> {
  const { shellEnv } = await import('shell-env');
  const login = await Promise.race([shellEnv(), sleep(LOGIN_SHELL_LIMIT_MS, undefined, { ref: false })]);
  // A value of several lines comes back cut, with its other lines as names.
  const theirs = Object.entries(login ?? {}).filter(
    ([name, value]) => value && !OF_THE_SHELL.test(name) && !own[name]?.includes('\n'),
  );
  // Folders that only we were given were added on purpose, so they lead. The rest keep the shell's order.
  const [ours = [], shell = []] = [own.PATH, login?.PATH].map((path) => path?.split(delimiter).filter(Boolean));
  const folders = [...ours.filter((folder) => !shell.includes(folder)), ...shell];
  return { ...own, ...(Object.fromEntries(theirs) as Environment), PATH: folders.join(delimiter) };
}
