import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
  watch,
} from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf, Problem } from '../../core/problem';
import { attempt } from './attempt';

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it is not a folder',
  EACCES: 'you do not have permission',
  EPERM: 'you do not have permission',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is full',
  EFBIG: 'the disk has no room for a file of this size',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

/** A system error in plain words. */
export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** A BOM is kept, so that an edited file can be written back as it was. `label` names the file to the person. */
export function readText(path: string, maxBytes: number, label: string = path): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    const limit = maxBytes < 2 ** 20 ? `${maxBytes / 1024} KB` : `${maxBytes / 2 ** 20} MB`;
    if (stats.size > maxBytes) throw new Error(`it is larger than the limit of ${limit}`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new Problem(`Cannot read ${label}: ${causeOf(error)}.`, existsSync(path) ? 'bad-input' : 'not-found');
  }
}

/** A file of `folder`, which no link may lead out of. One that does not exist is empty. */
export function textInside(folder: string, path: string, maxBytes: number): string {
  const real = inside(folder, path);
  return existsSync(real) ? readText(real, maxBytes, path) : '';
}

/** Where a file is written before it is renamed. The name is fixed, so that the next write uses up what a crash left. */
export function stagingPath(path: string): string {
  return `${path}.tmp-ralph`;
}

export function readBytes(path: string, start: number, length: number): Buffer {
  // A pipe in its place would otherwise be waited for.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, start));
  } finally {
    closeSync(file);
  }
}

/** The whole lines after `offset`, and where the last of them ends. */
export function linesAfter(path: string, offset: number): { lines: string[]; end: number } {
  const bytes = readBytes(path, offset, Math.max(0, sizeOf(path) - offset));
  const whole = bytes.lastIndexOf('\n') + 1;
  return { lines: bytes.toString('utf8', 0, whole).split('\n').slice(0, -1), end: offset + whole };
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Differs whenever the file has been written, replaced or deleted. */
export function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : 'missing';
}

/** Resolves when the file is no longer `size` bytes long, or after `maxMs`. */
export async function sizeChange(path: string, size: number, maxMs: number): Promise<void> {
  if (sizeOf(path) !== size) return;
  const deadline = Date.now() + maxMs;
  let wake = (): void => undefined;
  // The file may not be there yet, or the system have no watch to spare. Polling notices too, only later.
  const watcher = attempt(() => watch(path, () => wake()).on('error', () => undefined));
  try {
    while (sizeOf(path) === size && Date.now() < deadline) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, 25);
      });
    }
  } finally {
    watcher?.close();
  }
}

/** `path` relative to `folder` with forward slashes, or undefined if it lies outside. */
export function relativeWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return isAbsolute(way) || way.split(sep)[0] === '..' ? undefined : way.replaceAll(sep, '/');
}

/** The real location of a path that may not exist yet, refused if it or a link on the way leaves `folder`. */
export function inside(folder: string, path: string): string {
  const real = realLocation(resolve(folder, path));
  if (relativeWithin(realpathSync(folder), real) === undefined) throw new Problem(`${path} lies outside the project.`);
  return real;
}

function realLocation(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    // It may be yet to be made, or have gone this moment.
    if (dirname(path) === path) throw error;
  }
  const parent = realLocation(dirname(path));
  const isInFolder = statSync(parent, { throwIfNoEntry: false })?.isDirectory();
  if (isInFolder && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Problem(`${path} is a link to something that does not exist.`);
  }
  return join(parent, basename(path));
}

/** Files may come and go meanwhile. Links are not followed. */
export async function bytesIn(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const names = await readdir(path).catch(() => []);
  const sizes = await Promise.all(names.map((name) => bytesIn(join(path, name))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Reads a folder in which somebody is working. A file may go between being listed and being read, so it has a few tries. */
export async function amidChanges<T>(read: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await read();
    } catch (error) {
      if (error instanceof Problem || tries === 5) throw error;
    }
  }
}
