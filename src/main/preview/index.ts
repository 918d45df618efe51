// The previews that this process has open.
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PreviewState, SideName } from '../../core/api/preview';
import { Problem } from '../../core/problem';
import { contextOf } from '../runs/afterwards';
import type { Engine } from '../runs/engine';
import { entriesIn } from '../system/folders';
import { removeWorktree } from '../workspace/pool';
import { Preview, previewsFolder } from './preview';
import type { Showing } from './side';

/** A flood of output is told this often. */
const BATCH_MS = 100;

const open = new Map<string, { preview: Preview; end(): Promise<void> }>();

export async function* openPreview(
  engine: Engine,
  project: string,
  run: string,
  signal?: AbortSignal,
): AsyncGenerator<PreviewState> {
  const context = await contextOf(engine, project, run);
  if (signal?.aborted) return;
  const [changes, over] = [new EventEmitter(), new AbortController()];
  const preview = new Preview(engine, project, context, () => changes.emit('change'));
  const end = (): Promise<void> => {
    over.abort();
    return preview.end().finally(() => open.delete(preview.id));
  };
  open.set(preview.id, { preview, end });
  // A caller that has gone asks for no next value, so the end cannot wait for that.
  signal?.addEventListener('abort', () => end().catch(() => undefined));
  let failure: unknown;
  preview.follow(over.signal).catch((error) => {
    failure = error;
    over.abort();
  });
  try {
    while (!over.signal.aborted) {
      const changed = once(changes, 'change', { signal: over.signal }).catch(() => undefined);
      yield preview.state;
      await Promise.all([changed, sleep(BATCH_MS)]);
    }
    if (failure) throw failure;
  } finally {
    await end();
  }
}

export function previewOf(id: string): Preview {
  const found = open.get(id);
  if (!found) throw new Problem('This preview has ended.', 'not-found');
  return found.preview;
}

export function showingOf(id: string, side: SideName): Showing | undefined {
  return open.get(id)?.preview.sides[side].showing;
}

export async function endPreviews(): Promise<void> {
  await Promise.allSettled([...open.values()].map(({ end }) => end()));
}

/** Removes what a loss of power has left. Only the one process that has the window may call it, before it opens any. */
export function sweepPreviews(engine: Engine): void {
  const folder = previewsFolder(engine.home);
  // What cannot be removed waits for the next start.
  for (const { path } of entriesIn(folder))
    engine.env.then((env) => removeWorktree(join(folder, path), env)).catch(() => undefined);
}
