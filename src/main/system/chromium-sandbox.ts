import { spawnSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SET_UID = 0o4000;

export const ROOT_NOTICE = "Chromium's sandbox cannot start as root, so the window runs without it.";

/**
 * What to do if this Electron aborts as it starts, on a Linux that gives its sandbox neither a user namespace nor a
 * privileged helper. An AppArmor profile may still allow it one, so only a start that fails is proof.
 */
export function sandboxAdvice(program: string, env: NodeJS.ProcessEnv): string | undefined {
  if (process.platform !== 'linux') return undefined;
  const helper = join(dirname(realpathSync(program)), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  if (!stats || (stats.uid === 0 && stats.mode & SET_UID)) return undefined;
  if (spawnSync('unshare', ['--user', '--map-root-user', 'true'], { env }).status === 0) return undefined;
  const quoted = `'${helper.replaceAll("'", "'\\''")}'`;
  return `The window could not start its sandbox, because this system restricts user namespaces, as Ubuntu does from 24.04.
Install the .deb, which sets that up, or allow this copy's sandbox helper once:

  sudo chown root ${quoted} && sudo chmod 4755 ${quoted}

To go without the sandbox instead, put ELECTRON_DISABLE_SANDBOX=1 before the command.`;
}
