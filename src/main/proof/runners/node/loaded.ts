// Which files a Node process runs.
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import { isMainThread } from 'node:worker_threads';
import { quietly, tell } from '../hook/tell';
import { isDependency, mainScript, startsTestFiles } from './main-script';
import { spy } from './spy';

type ScriptOptions = string | { filename?: string; identifier?: string } | undefined;

/** The place of the options among each one's arguments. */
const SANDBOXES = { Script: 1, SourceTextModule: 1, runInThisContext: 1, runInContext: 2, compileFunction: 2 };

const seen = new Set<string>();

export function pathOf(pathOrUrl: string): string {
  return pathOrUrl.startsWith('file:') ? fileURLToPath(pathOrUrl) : pathOrUrl;
}

export function noteLoaded(pathOrUrl: string): void {
  if (isDependency(pathOrUrl)) return;
  const path = pathOf(pathOrUrl).replace(/\?[^\\/]*$/, '');
  if (seen.has(path) || !isAbsolute(path)) return;
  seen.add(path);
  tell({ ran: path });
}

/** Jest and Vitest run a project's files through `vm`. */
export function watchSandboxes(): void {
  for (const [name, place] of Object.entries(SANDBOXES)) {
    spy(vm, name, (args) => {
      const options = args[place] as ScriptOptions;
      noteLoaded(typeof options === 'string' ? options : (options?.filename ?? options?.identifier ?? ''));
    });
  }
}

/**
 * ES modules are listed by V8 when the process ends. A loader hook would see them at once, but it costs a thread and
 * changes how the project's own loaders behave.
 */
export function watchModules(): void {
  if (startsTestFiles) return;
  const id = `${process.pid} ${process.hrtime.bigint()}`;
  const isOwnProgram = isMainThread && mainScript !== '' && !isDependency(mainScript);
  if (isOwnProgram) tell({ began: id, main: mainScript });
  process.on('exit', () => {
    const isListed = quietly(hasOnlyCommonJs) || quietly(listScripts);
    tell(isListed ? { ended: id } : { blind: 'node' });
  });
}

/** Saves the 20 ms of the listing, in the versions that are known to load this part of Node for every ES module. */
function hasOnlyCommonJs(): boolean {
  const parts: string[] = Reflect.get(process, 'moduleLoadList');
  return /^v2[0-4]\./.test(process.version) && !parts.includes('NativeModule internal/modules/esm/module_job');
}

function listScripts(): true {
  // Not imported, because a Node built without the inspector throws on that.
  const { Session }: typeof import('node:inspector') = require('node:inspector');
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => quietly(() => noteLoaded(params.url)));
  session.post('Debugger.enable');
  session.disconnect();
  return true;
}
