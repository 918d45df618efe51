// Usage: npm start [-- FOLDER], or npm run dev
import { release } from 'node:os';
import { resolve } from 'node:path';
import { electronPath, giveUp, hasDisplay, isRoot, root, run } from './machine.mjs';

/** The kernel of macOS 13. */
const OLDEST_DARWIN = 22;

if (process.platform === 'darwin' && Number.parseInt(release(), 10) < OLDEST_DARWIN) {
  giveUp(
    'The window needs macOS 13 or later. The command line does not. To watch the sample there, run:\n\n  npm run sample',
  );
}
if (!hasDisplay()) {
  giveUp('There is no display to open the window on. To watch the sample in this terminal, run:\n\n  npm run sample');
}
if (run('node', ['scripts/setup.mjs', 'packages', 'electron', 'display']) !== 0) process.exit(1);

const electron = electronPath() ?? giveUp('Electron is not installed.');
const { ELECTRON_RUN_AS_NODE: _inherited, ...env } = process.env;
const args = process.argv.slice(2);

const { tsImport } = await import('tsx/esm/api');
/** @type {typeof import('../src/main/system/chromium-sandbox')} */
const { ROOT_NOTICE, sandboxAdvice } = await tsImport('../src/main/system/chromium-sandbox.ts', import.meta.url);
const isRootOnLinux = isRoot && process.platform === 'linux';
const isUnsandboxed = isRootOnLinux || args.includes('--no-sandbox') || Boolean(env.ELECTRON_DISABLE_SANDBOX);
if (isUnsandboxed)
  console.error(isRootOnLinux ? ROOT_NOTICE : "The window runs without Chromium's sandbox, as you asked.");

const isDev = args.includes('--dev');
if (isDev) await import('./copy-sandbox-helpers.mjs');
else if (run('npm', ['run', '-s', 'build']) !== 0) process.exit(1);
const folders = args
  .filter((arg) => !arg.startsWith('--'))
  .map((folder) => resolve(process.env.INIT_CWD ?? '.', folder));
const code = isDev
  ? run('electron-vite', ['dev', ...(isUnsandboxed ? ['--noSandbox'] : [])], {
      env: { ...env, ELECTRON_EXEC_PATH: electron },
    })
  : run(electron, [root, ...(isUnsandboxed ? ['--no-sandbox'] : []), ...folders], { env });
const advice = code !== 0 && !isUnsandboxed && sandboxAdvice(electron, env);
if (advice) console.error(`\n${advice}`);
process.exit(code);
