// A closed recording's index on disk: a table of its stretches, and a file with their keyframes.
import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import type { Outline } from '../../../core/api/replay';
import { readBytes, sizeOf } from '../../system/files';
import { PRIVATE_FILE } from '../../system/private-files';
import { readRecord } from '../../workspace/records';
import { piecesOf, recordingPath } from '../cast';
import { castPath } from '../recorder';
import { Indexer, type Stretch } from './indexer';

/** The keyframes of version 1 can be a line off, so those are passed over. */
const VERSION = 2;
const INDEX_FROM_BYTES = 32 * 1024;
const COMPRESS_FROM_BYTES = 8 * 2 ** 20;

/** A recording that can be read from any of its stretches. */
export interface Index {
  outline: Outline;
  isPainted: boolean;
  /** Of its lines, in bytes. */
  length: number;
  /** The `ms` of each stretch. */
  times: number[];
  stretch(position: number): Stretch;
}

type Extent = [start: number, length: number];

interface Table extends Pick<Index, 'outline' | 'isPainted' | 'length'> {
  version: number;
  /** The size of the file that it describes. */
  bytes: number;
  stretches: (Omit<Stretch, 'keyframe' | 'lines'> & { keyframe: Extent; lines: Extent })[];
}

const tablePath = (folder: string): string => join(folder, 'terminal.index.json');
const keyframesPath = (folder: string): string => join(folder, 'terminal.keyframes');

export function pack(lines: Buffer): Promise<Buffer> {
  return promisify(gzip)(lines, { level: 1 });
}

/**
 * Indexes a closed recording, and gzips a large one. Each stretch is a gzip member of its own, so the file is both a
 * plain `.gz` and readable from the middle. The plain file goes only once its replacement is whole.
 */
export async function seal(folder: string): Promise<void> {
  const path = castPath(folder);
  if (sizeOf(path) < INDEX_FROM_BYTES) return;
  const partial = sizeOf(path) < COMPRESS_FROM_BYTES ? undefined : `${path}.gz.partial`;
  try {
    await writeFile(tablePath(folder), JSON.stringify(await writeStretches(folder, partial)), PRIVATE_FILE);
    if (!partial) return;
    await rename(partial, `${path}.gz`);
    await rm(path);
  } catch {
    // It only saves space and time, and the plain recording still stands.
    if (partial) await rm(partial, { force: true });
  }
}

async function writeStretches(folder: string, packedPath: string | undefined): Promise<Table> {
  const indexer = new Indexer();
  const stretches: Table['stretches'] = [];
  const keyframes = await open(keyframesPath(folder), 'w', PRIVATE_FILE.mode);
  let packed: typeof keyframes | undefined;
  let [bytes, keyframeBytes] = [0, 0];
  const add = async ({ keyframe, lines, ...head }: Stretch): Promise<void> => {
    const stored = packed ? await pack(lines) : lines;
    await Promise.all([keyframes.writeFile(keyframe), packed?.writeFile(stored)]);
    stretches.push({ ...head, keyframe: [keyframeBytes, keyframe.length], lines: [bytes, stored.length] });
    bytes += stored.length;
    keyframeBytes += keyframe.length;
  };
  try {
    if (packedPath) packed = await open(packedPath, 'w', PRIVATE_FILE.mode);
    for await (const stretch of indexer.read(piecesOf(folder))) await add(stretch);
    await add(indexer.last());
    if (indexer.length !== sizeOf(castPath(folder))) throw new Error('The recording was not read to its end');
    await Promise.all([keyframes.sync(), packed?.sync()]);
    const { outline, isPainted, length } = indexer;
    return { version: VERSION, bytes, length, outline, isPainted, stretches };
  } finally {
    indexer.close();
    await Promise.all([keyframes.close(), packed?.close()]);
  }
}

/** Nothing, unless there is one that describes the recording as it is now. */
export function storedIndex(folder: string): Index | undefined {
  const path = recordingPath(folder);
  // One that is missing or torn can be made again from the recording.
  const table = readRecord<Table>(tablePath(folder));
  if (table?.version !== VERSION || table.bytes !== sizeOf(path) || !existsSync(keyframesPath(folder)))
    return undefined;
  const { outline, isPainted, length, stretches } = table;
  return {
    length,
    outline,
    isPainted,
    times: stretches.map(({ ms }) => ms),
    stretch(position: number): Stretch {
      const entry = stretches[position];
      if (!entry) throw new Error('The recording has no such part');
      const stored = readBytes(path, ...entry.lines);
      const lines = path.endsWith('.gz') ? gunzipSync(stored) : stored;
      return { ...entry, keyframe: readBytes(keyframesPath(folder), ...entry.keyframe), lines };
    },
  };
}
