// Which processes hold a socket, and whether they belong to a sandbox.

import { readdirSync, readlinkSync } from 'node:fs';
import { attempt } from '../../system/attempt';
import { entryOf, type ProcessEntry } from '../../system/processes';
import { SANDBOXED_VARIABLE } from '../../system/sandbox/mark';

const MARK = new RegExp(`(?:^|[\\0 ])${SANDBOXED_VARIABLE}=([^\\0 ]+)`, 'g');

/** On Linux. A process that hides its files, or has just closed this one, is left out. */
export function holdersOf(inode: string): number[] {
  const target = `socket:[${inode}]`;
  const holds = (pid: string): boolean =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).some(
      (file) => attempt(() => readlinkSync(`/proc/${pid}/fd/${file}`)) === target,
    );
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && holds(name))
    .map(Number);
}

/** Neither it nor an ancestor bears a sandbox's mark, other than that of a sandbox which we are in too. */
export function isUnmarked(pid: number): boolean {
  const lineage = lineageOf(pid);
  if (!lineage?.length) return false;
  const marked = lineage.filter((entry) =>
    [...entry.environment().matchAll(MARK)].some(([, value]) => value !== process.env[SANDBOXED_VARIABLE]),
  );
  return marked.every((entry) => lineageOf(process.pid)?.some((ours) => ours.pid === entry.pid));
}

/** It and its ancestors, as far as we may see them. Undefined if one has just ended, which cuts the line. */
function lineageOf(pid: number): ProcessEntry[] | undefined {
  const lineage: ProcessEntry[] = [];
  for (let next = pid; next > 0; ) {
    const entry = entryOf(next);
    if (!entry) return isOthers(next) ? lineage : undefined;
    lineage.push(entry);
    next = entry.parent;
  }
  return lineage;
}

function isOthers(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
