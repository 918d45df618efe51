import { closeSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TerminalSize } from '../../core/api/models';
import { inPieces } from '../../core/formats/text';
import { openPrivate } from '../system/private-files';
import { TERMINAL } from '../system/terminal';

/** Keeps every line shorter than the tail that a viewer reads. */
const EVENT_LENGTH = 96 * 1024;

export function castPath(jobFolder: string): string {
  return join(jobFolder, 'terminal.cast');
}

/** Writes asciicast v3: a header, then one event a line, so that a crash leaves a file that plays. */
export class Recorder {
  /** In bytes. */
  length = 0;
  private readonly file: number;
  private readonly began = performance.now();
  private writtenMs = 0;

  constructor(jobFolder: string, title: string) {
    this.file = openPrivate(castPath(jobFolder), 'w');
    this.line({ version: 3, term: TERMINAL, timestamp: Math.floor(Date.now() / 1000), title });
  }

  output(text: string): void {
    for (const piece of inPieces(text, EVENT_LENGTH)) this.event('o', piece);
  }

  resize({ cols, rows }: TerminalSize): void {
    this.event('r', `${cols}x${rows}`);
  }

  mark(label: string): void {
    this.event('m', label);
  }

  exit(code: number): void {
    this.event('x', String(code));
  }

  close(): void {
    closeSync(this.file);
  }

  private event(code: 'o' | 'r' | 'm' | 'x', data: string): void {
    // Intervals come from rounded totals, so that rounding errors do not add up.
    const nowMs = Math.round(performance.now() - this.began);
    this.line([(nowMs - this.writtenMs) / 1000, code, data]);
    this.writtenMs = nowMs;
  }

  private line(value: unknown): void {
    const bytes = Buffer.from(`${JSON.stringify(value)}\n`);
    writeFileSync(this.file, bytes);
    this.length += bytes.length;
  }
}
