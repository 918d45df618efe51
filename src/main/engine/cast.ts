// Reading a job's recording, plain or gzipped.

import { createReadStream, existsSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { type TerminalSize, terminalSizeSchema } from '../../core/api/models';
import type { CastEvent } from '../../core/formats/asciicast';
import { jsonIn } from '../../core/formats/text';
import { sizeOf } from '../system/files';
import { TERMINAL } from '../system/terminal';
import { castPath } from './recorder';

const PIECE_BYTES = 256 * 1024;

export function recordingPath(jobFolder: string): string {
  const path = castPath(jobFolder);
  return existsSync(`${path}.gz`) ? `${path}.gz` : path;
}

export function hasRecording(jobFolder: string): boolean {
  return sizeOf(recordingPath(jobFolder)) > 0;
}

/** Only a plain recording grows, so only that is read from a `start`. */
export function openRecording(jobFolder: string, start = 0): Readable {
  const path = recordingPath(jobFolder);
  if (!path.endsWith('.gz'))
    return createReadStream(path, { start, highWaterMark: Math.min(sizeOf(path) + 1, PIECE_BYTES) });
  return pipeline(createReadStream(path), createGunzip({ chunkSize: PIECE_BYTES }), () => undefined);
}

/** Its bytes, as far as they can be read: a gzip file that was cut short ends at the tear. */
export async function* piecesOf(jobFolder: string, start = 0): AsyncGenerator<Buffer> {
  if (!hasRecording(jobFolder)) return;
  try {
    yield* openRecording(jobFolder, start);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
  }
}

export async function* eventsOf(jobFolder: string): AsyncGenerator<CastEvent> {
  // Not readline, which reads a thousand lines ahead: in a flood, 100 MB.
  const decoder = new StringDecoder();
  let partial = '';
  for await (const piece of piecesOf(jobFolder)) {
    const lines = `${partial}${decoder.write(piece)}`.split('\n');
    partial = lines.pop() ?? '';
    yield* lines.flatMap(eventsIn);
  }
}

export function eventsIn(line: string): CastEvent[] {
  const value = line.startsWith('[') ? jsonIn(line) : undefined;
  return Array.isArray(value) && value[0] >= 0 && typeof value[2] === 'string' ? [value as CastEvent] : [];
}

export function sizeIn(data: string): TerminalSize {
  const [cols, rows] = data.split('x').map(Number);
  return checked({ cols, rows });
}

export function headerSize(line: string): TerminalSize {
  return checked((jsonIn(line) as { term?: unknown } | undefined)?.term);
}

function checked(size: unknown): TerminalSize {
  return terminalSizeSchema.safeParse(size).data ?? { cols: TERMINAL.cols, rows: TERMINAL.rows };
}
