import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWindows } from './platform';
import { windowsEnvironment } from './windows/environment';

export type Environment = Record<string, string>;

const LOGIN_SHELL_LIMIT_MS = 10_000;

/** Left by whatever started us. They would make an agent refuse to nest, point git elsewhere, or give away a secret. */
const INHERITED =
  /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|ELECTRON_RUN_AS_NODE|GIT_(DIR|WORK_TREE|INDEX_FILE)|npm_(package|lifecycle)_.*|npm_config_local_prefix|RALPH_STUDIO_TOKEN|LINEAR_API_KEY)$/;

/** What the login shell, or the library that asks it, sets for its own sake. */
const OF_THE_SHELL = /^(_|SHLVL|PWD|OLDPWD|PS[1-4]|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?|.*\W.*|)$/s;

/** The person's environment. An app opened from the Dock lacks all that they set in their shell's profile. */
export async function personalEnvironment(loginShell: boolean): Promise<Environment> {
  const own = { ...process.env } as Environment;
  if (isWindows) return windowsEnvironment(own);
  if (!loginShell) return own;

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

/** For the processes that we start. */
export function inheritable(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name)));
}
