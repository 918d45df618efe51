// The small files that say what a worktree holds. One that is missing or torn says nothing.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../system/attempt';
import { stagingPath } from '../system/files';

export function readRecord<T>(path: string): T | undefined {
  return attempt(() => JSON.parse(readFileSync(path, 'utf8')));
}

export function writeRecord<T>(path: string, value: T): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(stagingPath(path), JSON.stringify(value), { mode: 0o600 });
  renameSync(stagingPath(path), path);
}
