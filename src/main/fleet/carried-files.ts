// Files that no commit holds, and that travel with a step.
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CarriedFile } from '../../core/fleet/tape';
import type { LeftOut } from '../../core/run/events';
import { inside } from '../system/files';
import { fileAbove, statsOf } from '../system/git/trees';
import { readPlain } from '../system/plain-files';
import { makePrivateFolder } from '../system/private-files';
import { filesUnder, isSecret } from '../workspace/file-kinds';

const MOST_CARRIED_BYTES = 50 * 2 ** 20;

/** Undefined for what is missing, secret, too large or no plain file. */
export function carried(root: string, path: string): CarriedFile | undefined {
  const bytes = fileAbove(root, path) ? undefined : readPlain(join(root, path), MOST_CARRIED_BYTES);
  if (!bytes || isSecret(root, path)) return undefined;
  return { path, base64: bytes.toString('base64'), isExecutable: (statSync(join(root, path)).mode & 0o100) !== 0 };
}

/** Those of a task's left-out files and folders that can travel whole, with what they hold. */
export function carriedLeftOut(root: string, leftOut: LeftOut[]): { leftOut: LeftOut[]; files: CarriedFile[] } {
  let room = MOST_CARRIED_BYTES;
  const whole = leftOut.flatMap((each) => {
    const paths = each.why === 'secret' ? undefined : [...filesUnder(root, each.path)];
    const bytes = paths?.reduce((sum, path) => sum + Number(statsOf(join(root, path))?.size ?? 0), 0) ?? Infinity;
    const files = bytes > room ? undefined : paths?.flatMap((path) => carried(root, path) ?? []);
    if (!files || files.length !== paths?.length) return [];
    room -= bytes;
    return { each, files };
  });
  return { leftOut: whole.map(({ each }) => each), files: whole.flatMap(({ files }) => files) };
}

/** Nothing is written outside `root`, or through a link. */
export function putDown(root: string, { path, base64, isExecutable }: CarriedFile): void {
  makePrivateFolder(root);
  const stale = fileAbove(root, path);
  if (stale) rmSync(join(root, stale));
  const parent = inside(root, dirname(path));
  const place = join(parent, basename(path));
  if (place === parent) throw new Error(`${path} is not the name of a file`);
  makePrivateFolder(parent);
  rmSync(place, { recursive: true, force: true });
  writeFileSync(place, Buffer.from(base64, 'base64'), { mode: isExecutable ? 0o755 : 0o644, flag: 'wx' });
}
