import { setImmediate } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import type { Outline } from '../../../core/api/replay';
import { sizeOf } from '../../system/files';
import { piecesOf, recordingPath } from '../cast';
import { Indexer, type Stretch } from './indexer';
import { type Index, pack, storedIndex } from './stored-index';

/** More than the panes of the largest grid. */
const KEPT = 48;

/** Indexes in memory a recording that has none on disk: a short one, or one that is growing, torn or from elsewhere. */
class Follower {
  private readonly indexer = new Indexer();
  /** With their lines gzipped. */
  private readonly stretches: Stretch[] = [];

  constructor(private readonly folder: string) {}

  async catchUp(): Promise<Index> {
    const { indexer, stretches } = this;
    for await (const stretch of indexer.read(piecesOf(this.folder, indexer.length)))
      stretches.push({ ...stretch, lines: await pack(stretch.lines) });
    const [count, last] = [stretches.length, indexer.last()];
    return {
      length: indexer.length,
      outline: indexer.outline,
      isPainted: indexer.isPainted,
      times: [...stretches, last].map(({ ms }) => ms),
      stretch(position: number): Stretch {
        const packed = position < count ? stretches[position] : undefined;
        return packed ? { ...packed, lines: gunzipSync(packed.lines) } : last;
      },
    };
  }
}

interface Known {
  path: string;
  size: number;
  index: Promise<Index>;
  follower?: Follower;
}

/** By job folder, the longest unused first. */
const known = new Map<string, Known>();

export function indexOf(folder: string): Promise<Index> {
  const path = recordingPath(folder);
  const [size, before] = [sizeOf(path), known.get(folder)];
  const isSameFile = before?.path === path && before.size <= size;
  const entry = isSameFile && before.size === size ? before : load(folder, path, size, isSameFile ? before : undefined);
  known.delete(folder);
  known.set(folder, entry);
  for (const oldest of [...known.keys()].slice(0, -KEPT)) known.delete(oldest);
  return entry.index;
}

function load(folder: string, path: string, size: number, shorter: Known | undefined): Known {
  const stored = storedIndex(folder);
  if (stored) return { path, size, index: Promise.resolve(stored) };
  const follower = shorter?.follower ?? new Follower(folder);
  const index = Promise.resolve(shorter?.index).then(() => follower.catchUp());
  index.catch(() => known.delete(folder));
  return { path, size, index, follower };
}

export async function outlineOf(folder: string): Promise<Outline> {
  // Hundreds are asked for at once, and the frames that are on screen must not wait for them all.
  await setImmediate();
  return (await indexOf(folder)).outline;
}
