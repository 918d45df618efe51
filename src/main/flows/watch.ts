import { EventEmitter, once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { FlowChange } from '../../core/api/flows';
import { orProblem } from '../../core/problem';
import { attempt } from '../system/attempt';
import { watchBelow } from '../system/folder-watch';
import { dataHome } from '../system/paths';
import { isBeingRefilled } from './files';
import { CONFIG_FILE, FLOWS_FOLDER, type LoadedFlow, loadFlow, pathInFlow } from './load';
import { statusOf } from './status';
import { COMMON_FOLDER } from './templates';

const LOOK_MS = 20;
/** Reading a huge file again and again gets at most this share of the time. */
const PAUSE_PER_COST = 4;
const UNWATCHED = /^\.ralph-flow\/(\.(?!templates)|.*\/(\.|node_modules(\/|$)))|\.tmp-\w+$/;

/** Reports a first change at once, and further ones at a steady pace for as long as they go on. */
export async function* watchFlows(project: string, signal?: AbortSignal): AsyncGenerator<FlowChange> {
  const flows = new Map<string, Partial<LoadedFlow>>();
  const [changed, events] = [new Set<string>(), new EventEmitter()];
  const note = (path: string): void => {
    changed.add(path);
    events.emit('change');
  };
  // From the project's folder, so that the flows' folder may come and go.
  const stop = watchBelow(project, isWatched, note);
  const stopCommon = watchBelow(dataHome(), isCommonTemplate, () => note(FLOWS_FOLDER));
  try {
    yield { type: 'library' };
    for (;;) {
      // One save is several events, which arrive together.
      if (changed.size === 0) await once(events, 'change', { signal }).then(() => setImmediate());
      const began = performance.now();
      const due = [...changed].filter((path) => !attempt(() => isBeingRefilled(join(project, path))));
      for (const path of due) changed.delete(path);
      const changes = interpret(project, due, flows);
      const pauseMs = Math.max(LOOK_MS, (performance.now() - began) * PAUSE_PER_COST);
      yield* changes;
      await sleep(pauseMs, undefined, { signal });
    }
  } finally {
    stop();
    stopCommon();
  }
}

function isWatched(path: string): boolean {
  return path.split('/', 1)[0] === FLOWS_FOLDER && !UNWATCHED.test(path);
}

function isCommonTemplate(path: string): boolean {
  return path.split('/', 1)[0] === COMMON_FOLDER && !path.includes('/.');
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
    if (attempt(() => statSync(join(project, whole)).isDirectory())) return [];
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
