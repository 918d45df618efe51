// Whether this computer has a sandbox. It is found out by starting one.
import { join } from 'node:path';
import which from 'which';
import { textIfAny } from '../attempt';
import type { Environment } from '../environment';
import { appRoot } from '../paths';
import { isWindows } from '../platform';
import { outputOf } from '../program';
import { SECCOMP_PROGRAM } from './files';
import { isLinux, RESTORING_SIGNALS } from './launcher';

const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat' };
const NAMESPACES = ['--unshare-user', '--unshare-pid', '--unshare-net'];
const MOUNTS = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
const PATIENCE_MS = 20_000;

export function isSwitchedOff(env: Environment): boolean {
  return env.RALPH_STUDIO_SANDBOX?.toLowerCase() === 'off';
}

/** Why there is none, and what would mend that. Undefined if there is one. `folders` are those that it would have to let a process write in. */
export async function sandboxLack(env: Environment, folders: string[] = []): Promise<string | undefined> {
  if (isWindows || (!isLinux && process.platform !== 'darwin'))
    return 'This system has no sandbox that Ralph Studio can use. In WSL 2 it has the one of Linux.';
  const odd = folders.find((folder) => /[*?[\]]/.test(folder));
  if (odd) return `The sandbox cannot be told of a folder with *, ?, [ or ] in its path. Rename ${odd}.`;
  if (!isLinux) return failureOf(env, '/usr/bin/sandbox-exec', ['-p', '(version 1) (allow default)', '/usr/bin/true']);

  const missing = Object.entries(PACKAGES).filter(([name]) => !which.sync(name, { path: env.PATH, nothrow: true }));
  if (missing.length) {
    const names = missing.map(([, name]) => name).join(' and ');
    return `The sandbox needs ${names}. Install that with your system's package manager.`;
  }
  // Root needs this capability for the second namespace, as the library gives it.
  const capabilities = ['--cap-drop', 'ALL', ...(process.geteuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : [])];
  const inner = [SECCOMP_PROGRAM, ...RESTORING_SIGNALS, 'true'];
  return failureOf(env, 'bwrap', [...NAMESPACES, ...capabilities, ...MOUNTS, '--', ...inner]);
}

async function failureOf(env: Environment, program: string, args: string[]): Promise<string | undefined> {
  try {
    await outputOf({ program, args, env }, { cwd: '/', timeout: PATIENCE_MS });
    return undefined;
  } catch (error) {
    if (isRestrictedByAppArmor())
      return `AppArmor does not let bubblewrap make a sandbox. Install Ralph Studio's .deb, which allows it. An administrator can also install the profile in ${join(appRoot, 'resources', 'apparmor')}.`;
    const said = String(Object(error).stderr).trim().split('\n').at(-1);
    const remedy = isLinux ? ' Its administrator can allow user namespaces.' : '';
    return `This computer does not allow a sandbox${said ? ` (${said})` : ''}.${remedy}`;
  }
}

function isRestrictedByAppArmor(): boolean {
  return textIfAny('/proc/sys/kernel/apparmor_restrict_unprivileged_userns')?.trim() === '1';
}
