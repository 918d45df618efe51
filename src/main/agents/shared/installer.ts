import { accessSync, constants, realpathSync } from 'node:fs';
import which from 'which';
import type { Environment } from '../../system/environment';
import { packageInstaller } from '../../system/system-packages';

/** A maker's own script, which needs no Node.js. */
interface Script {
  address: string;
  /** A variable that keeps it from asking questions. */
  unasked?: string;
}
type ShellScript = Script & { shell: 'sh' | 'bash' };

/** The maker's instructions and installers, with the npm package for any system that has none. */
export type Installer = { url: string } & (
  | { posix: ShellScript; windows: Script; npm?: never }
  | { posix?: ShellScript; windows?: never; npm: string }
);

export function installCommand(
  { posix, windows, npm }: Installer,
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): string {
  if (platform === 'win32') {
    if (!windows) return `npm install -g ${npm}`;
    const setting = windows.unasked ? `$env:${windows.unasked}='1'; ` : '';
    return `powershell -NoProfile -ExecutionPolicy ByPass -c "${setting}irm ${windows.address} | iex"`;
  }
  if (!posix) return `npm install -g ${isAdministrators('npm', env) ? '--prefix ~/.local ' : ''}${npm}`;
  const line = `curl -fsSL ${posix.address} | ${posix.unasked ? `${posix.unasked}=1 ` : ''}${posix.shell}`;
  // Ubuntu's desktop comes without it.
  const getCurl = !which.sync('curl', { path: env.PATH, nothrow: true }) && packageInstaller('curl', env);
  return getCurl ? `${getCurl} && ${line}` : line;
}

/** Then so is the folder in which npm would put the program. */
function isAdministrators(program: string, env: Environment): boolean {
  const path = which.sync(program, { path: env.PATH, nothrow: true });
  try {
    if (path) accessSync(realpathSync(path), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}
