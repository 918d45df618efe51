import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { Problem } from '../../core/problem';
import { ROOT_NOTICE, sandboxAdvice } from '../system/chromium-sandbox';
import { causeOf } from '../system/files';
import { appRoot } from '../system/paths';
import { print } from './terminal';

const WITHOUT_WINDOW = 'The commands need no window: try "ralph-studio sample", or "ralph-studio --help".';

/** How long a start that may fail for want of a sandbox is watched. */
const ABORT_MS = 3000;

/** Opens the window, and leaves it running. */
export async function openWindow(): Promise<void> {
  try {
    await launch([], process.stdout);
  } catch (error) {
    throw error instanceof Problem ? new Problem(`${error.message}\n${WITHOUT_WINDOW}`) : error;
  }
}

/** Opens it on a project, beside a command that goes on without it if need be. */
export function offerWindow(project: string, stream: NodeJS.WriteStream): Promise<void> {
  return launch([project], stream).catch((error) => print(`${causeOf(error)}\nGoing on without the window.`, stream));
}

async function launch(folders: string[], stream: NodeJS.WriteStream): Promise<void> {
  const electron = ownElectron();
  const program = electron ?? installedApp();
  if (!program) {
    throw new Problem(
      'The window needs the Ralph Studio app, which is not installed. Install its .dmg, .exe or .deb, ' +
        'or run "npm start" in a copy of its source.',
    );
  }
  const { ELECTRON_RUN_AS_NODE: _inherited, ...env } = process.env;
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY)
    throw new Problem('There is no display to open the window on.');
  const isRoot = process.platform === 'linux' && process.getuid?.() === 0;
  const advice = isRoot || env.ELECTRON_DISABLE_SANDBOX ? undefined : sandboxAdvice(program, env);
  const args = [...(electron ? [appRoot] : []), ...(isRoot ? ['--no-sandbox'] : []), ...folders];
  const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  const [code] = advice ? await once(child, 'exit', { signal: AbortSignal.timeout(ABORT_MS) }).catch(() => [0]) : [0];
  if (advice && code !== 0) throw new Problem(advice);
  child.unref();
  print(`Opening Ralph Studio.${isRoot ? ` ${ROOT_NOTICE}` : ''}`, stream);
}

/** The `electron` package is not asked for its binary, because asking starts a download. */
function ownElectron(): string | undefined {
  const official = (createRequire(import.meta.url).resolve.paths('electron') ?? [])
    .map((folder) => join(folder, 'electron'))
    .filter((folder) => existsSync(join(folder, 'path.txt')))
    .map((folder) => join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8').trim()));
  return [...official, join(appRoot, '.cache', 'electron', 'electron')].find(existsSync);
}

function installedApp(): string | undefined {
  switch (process.platform) {
    case 'darwin':
      return ['/', homedir()]
        .map((top) => join(top, 'Applications', 'Ralph Studio.app', 'Contents', 'MacOS', 'Ralph Studio'))
        .find(existsSync);
    case 'win32':
      return [join(process.env.LOCALAPPDATA ?? homedir(), 'Programs', 'ralph-studio', 'Ralph Studio.exe')].find(
        existsSync,
      );
    default:
      return which.sync('ralph-studio-app', { nothrow: true }) ?? undefined;
  }
}
