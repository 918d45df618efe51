import { existsSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { TerminalChunk } from '../../core/api/models';
import { withoutControls } from '../../core/formats/text';
import { readBytes, sizeChange, sizeOf } from '../system/files';
import { TERMINAL } from '../system/terminal';
import { eventsIn, eventsOf, piecesOf, sizeIn } from './cast';
import type { Mirror } from './mirror';
import { castPath } from './recorder';
import { storedIndex } from './replay/stored-index';

/** A viewer gets at most the last so many bytes. Longer than any line that the recorder writes. */
const WINDOW_BYTES = 768 * 1024;
const WAIT_MS = 1000;
const NEWLINE = 0x0a;

/**
 * A recording's output after `offset`. Viewers pull from the file and are never in the agent's way: one that falls
 * behind skips to the end. An interactive try's screen cannot be rebuilt from a tail, so it comes from its mirror.
 * Of more than `limit` characters, only the last are given.
 */
export async function readRecording(
  jobFolder: string,
  offset: number,
  isLive: boolean,
  { mirror, limit = Infinity }: { mirror?: Mirror; limit?: number } = {},
): Promise<TerminalChunk> {
  const path = castPath(jobFolder);
  if (isLive && !existsSync(`${path}.gz`)) await sizeChange(path, offset, WAIT_MS);
  const { bytes, end } = existsSync(`${path}.gz`) ? await compressedTail(jobFolder, offset) : plainTail(path, offset);

  const skipped = end - bytes.length > offset;
  if (skipped && mirror) return mirror.snapshot();
  const whole = bytes.lastIndexOf(NEWLINE) + 1;
  const first = skipped ? bytes.indexOf(NEWLINE) + 1 : 0;
  // Two lines at least, because the last may only tell the exit code.
  const lineBefore = (at: number): number => bytes.lastIndexOf(NEWLINE, Math.max(0, at - 2)) + 1;
  const start = whole - first > limit ? Math.max(first, lineBefore(Math.min(whole - limit, lineBefore(whole)))) : first;
  const events = bytes.toString('utf8', start, whole).split('\n').flatMap(eventsIn);
  let text = '';
  const resizes: TerminalChunk['resizes'] = offset === 0 ? [{ at: 0, cols: TERMINAL.cols, rows: TERMINAL.rows }] : [];
  for (const [, code, data] of events) {
    if (code === 'o') text += data;
    if (code === 'r') resizes.push({ at: text.length, ...sizeIn(data) });
  }
  const tail = text.slice(-limit);
  const isCut = tail.length < text.length;
  return {
    text: isCut ? tail.slice(tail.slice(0, 1024).indexOf('\n') + 1) : text,
    resizes,
    offset: end - bytes.length + whole,
    skipped: skipped || isCut || start > first,
    writtenAt: statSync(path, { throwIfNoEntry: false })?.mtimeMs,
    ended: !isLive || events.some(([, code]) => code === 'x'),
  };
}

/** All of a recording's output, a piece at a time. */
export async function* outputOf(jobFolder: string): AsyncGenerator<string> {
  for await (const [, code, data] of eventsOf(jobFolder)) if (code === 'o') yield data;
}

/** The same as plain text, a line at a time. */
export async function* linesOf(jobFolder: string): AsyncGenerator<string> {
  for await (const line of createInterface({ input: Readable.from(outputOf(jobFolder)), crlfDelay: Infinity }))
    yield withoutControls(stripVTControlCharacters(line));
}

function plainTail(path: string, offset: number): { bytes: Buffer; end: number } {
  const size = sizeOf(path);
  if (size <= offset) return { bytes: Buffer.alloc(0), end: offset };
  const start = Math.max(offset, size - WINDOW_BYTES);
  return { bytes: readBytes(path, start, size - start), end: size };
}

async function compressedTail(jobFolder: string, offset: number): Promise<{ bytes: Buffer; end: number }> {
  let bytes = Buffer.alloc(0);
  let end = 0;
  const index = storedIndex(jobFolder);
  if (index) {
    for (let at = index.times.length - 1; at >= 0 && bytes.length < WINDOW_BYTES; at--)
      bytes = Buffer.concat([index.stretch(at).lines, bytes]).subarray(-WINDOW_BYTES);
    end = index.length;
  } else {
    for await (const piece of piecesOf(jobFolder)) {
      bytes = Buffer.concat([bytes, piece]).subarray(-WINDOW_BYTES);
      end += piece.length;
    }
  }
  return { bytes: bytes.subarray(Math.max(0, bytes.length - (end - offset))), end };
}
