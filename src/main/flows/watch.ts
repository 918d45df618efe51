import { EventEmitter, on, once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import type { FlowChange } from '../../core/api/flows';
import { orProblem } from '../../core/problem';
import { relativeWithin, stampOf } from '../system/files';
import { REPLACING } from '../system/folders';
import { isBeingRefilled } from './files';
import { CONFIG_FILE, FLOWS_FOLDER, type LoadedFlow, loadFlow, pathInFlow } from './load';
import { statusOf } from './status';

const LOOK_MS = 20;
/** The watcher drops a change that comes within 50 ms of the last, so a file that just changed is looked at again. */
const STAYS_HOT_MS = 150;
/** Reading a huge file again and again gets at most this share of the time. */
const PAUSE_PER_COST = 4;
const UNWATCHED = /^\.ralph-flow\/(\.(?!templates)|.*\/(\.|node_modules(\/|$)))|\.tmp-\w+$/;

/** Reports a first change at once, and further ones at a steady pace for as long as they go on. */
export async function* watchFlows(project: string, signal?: AbortSignal): AsyncGenerator<FlowChange> {
  const output = new EventEmitter();
  const changes = on(output, 'change', { signal });
  const flows = new Map<string, Partial<LoadedFlow>>();
  const hot = new Map<string, { stamp?: string; until: number }>();
  let timer: NodeJS.Timeout | undefined;

  const look = (): void => {
    const began = performance.now();
    const changed = [...hot].flatMap(([path, seen]) => {
      const stamp = stampIfAny(join(project, path));
      if (stamp === 'refilling') return [];
      if (stamp !== seen.stamp) hot.set(path, { stamp, until: began + STAYS_HOT_MS });
      else if (began > seen.until) hot.delete(path);
      return stamp === seen.stamp ? [] : path;
    });
    try {
      for (const change of interpret(project, changed, flows)) output.emit('change', change);
    } catch (error) {
      if (output.listenerCount('error')) output.emit('error', error);
    }
    const pauseMs = Math.max(LOOK_MS, (performance.now() - began) * PAUSE_PER_COST);
    timer = hot.size ? setTimeout(look, pauseMs) : undefined;
  };

  // From the project's folder, so that the flows' folder may come and go.
  const pathOf = (location: string): string => relativeWithin(project, location) ?? '';
  const isWatched = (path: string): boolean => path.split('/', 1)[0] === FLOWS_FOLDER && !UNWATCHED.test(path);
  const start = (ignoreInitial: boolean): FSWatcher =>
    watch(project, {
      ignored: (location) => pathOf(location) !== '' && !isWatched(pathOf(location)),
      ignoreInitial,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    })
      .on('error', () => undefined)
      .on('ready', () => output.emit('ready'))
      .on('all', (_event, location) => {
        const path = pathOf(location);
        hot.set(path, { stamp: hot.get(path)?.stamp, until: performance.now() + STAYS_HOT_MS });
        timer ??= setTimeout(look);
      })
      .on('raw', (_event, name) => {
        // The watcher would go on looking at the folder that was replaced, since the new one has the same name.
        if (!name?.startsWith(REPLACING)) return;
        void watcher.close();
        restart = setTimeout(() => {
          watcher = start(false);
        }, LOOK_MS);
      });
  let restart: NodeJS.Timeout | undefined;
  let watcher = start(true);
  try {
    await once(output, 'ready');
    yield { type: 'library' };
    for await (const [change] of changes) yield change;
  } finally {
    clearTimeout(timer);
    clearTimeout(restart);
    await watcher.close();
  }
}

function stampIfAny(location: string): string {
  try {
    if (statSync(location).isDirectory()) return 'folder';
    return isBeingRefilled(location) ? 'refilling' : stampOf(location);
  } catch {
    return 'missing';
  }
}

/** `flows` keeps each flow as it was last loaded. */
function interpret(project: string, paths: string[], flows: Map<string, Partial<LoadedFlow>>): FlowChange[] {
  let isLibraryChanged = false;
  const changes = paths.flatMap((whole): FlowChange[] => {
    const [, name = '', ...rest] = whole.split('/');
    const path = rest.join('/');
    if (!path || name.startsWith('.')) {
      isLibraryChanged = true;
      flows.clear();
      return [];
    }
    const known = flows.get(name);
    // A broken flow may have been mended by any of its files.
    if (path === CONFIG_FILE || !known?.flow || known.flow.loops.some((loop) => loop.promptFile === whole)) {
      const fresh = orProblem(() => loadFlow(project, name));
      isLibraryChanged ||= path === CONFIG_FILE || !fresh.flow || known !== undefined;
      flows.set(name, fresh);
    }
    if (stampIfAny(join(project, whole)) === 'folder') return [];
    const { flow } = flows.get(name) ?? {};
    const loops = flow?.loops.filter((loop) =>
      [loop.tracker, loop.taskFile].some((own) => own && pathInFlow(flow, own) === path),
    );
    return [
      ...(loops ?? []).flatMap((loop): FlowChange[] =>
        flow ? [{ type: 'status', flow: name, status: statusOf(project, flow, loop) }] : [],
      ),
      { type: 'file', flow: name, path },
    ];
  });
  return isLibraryChanged ? [{ type: 'library' }, ...changes] : changes;
}
