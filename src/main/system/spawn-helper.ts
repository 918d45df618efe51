import { chmodSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Problem } from '../../core/problem';

/**
 * On macOS node-pty starts everything through a helper, which it publishes without its execute bit. Installing and
 * packaging set the bit. This is for an install that ran no scripts.
 */
export function mendSpawnHelper(nodePty: string = installedNodePty()): void {
  const helper = join(nodePty, 'prebuilds', `darwin-${process.arch}`, 'spawn-helper');
  const mode = statSync(helper, { throwIfNoEntry: false })?.mode;
  try {
    if (mode !== undefined && !(mode & 0o111)) chmodSync(helper, 0o755);
  } catch {
    throw new Problem(
      `No command can start until ${helper} is executable. Install Ralph Studio again, which mends that.`,
    );
  }
}

function installedNodePty(): string {
  return dirname(createRequire(import.meta.url).resolve('node-pty/package.json'));
}
