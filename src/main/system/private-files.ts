// Records are for their owner alone. Each is given its mode, because a umask would also reach the files of agents.

import { chmodSync, createWriteStream, mkdirSync, openSync, type WriteStream } from 'node:fs';
import { attempt } from './attempt';

export const PRIVATE_FILE = { mode: 0o600 } as const;
export const PRIVATE_FOLDER = { mode: 0o700 } as const;

/** Every folder that is made on the way is private too, which covers a data folder that was deleted. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, ...PRIVATE_FOLDER });
}

/** For what exists already, and so takes no mode from being opened. */
export function restrict(path: string, { mode }: { mode: number }): void {
  // It may be gone, or another user's, or on a disk that knows no modes.
  attempt(() => chmodSync(path, mode));
}

export function openPrivate(path: string, flags: string): number {
  const file = openSync(path, flags, PRIVATE_FILE.mode);
  restrict(path, PRIVATE_FILE);
  return file;
}

export function privateStream(path: string, flags = 'w'): WriteStream {
  return createWriteStream(path, { fd: openPrivate(path, flags) });
}
