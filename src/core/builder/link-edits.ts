import type { NewLoop } from './draft';
import { giveTaskFile, handOver, handoversOf } from './handovers';
import { arrange, createLoop } from './loop-edits';
import { downstreamOf, hasWait, readWaits, type Wait, writeLink, writeWaits } from './waits';
import type { Workpiece } from './workpiece';

export function link(work: Workpiece, from: string, to: string, waitOnly: boolean = false): void {
  const [waits, { keys }] = [readWaits(work), work];
  const haveTasks = work.loop(from).items && work.loop(to).items;
  const behind = downstreamOf(waits, to);
  if (behind.has(from)) {
    if (!waitOnly && haveTasks) handOver(work, from, to, true);
    else if (from !== to) {
      // This is only a note of what the prompts do. With it in the file, the order alone no longer counts.
      writeLink(work, from, to, true);
      writeWaits(work, waits);
    }
    return;
  }
  if (!waitOnly) handOver(work, from, to, false);
  const ahead = keys.slice(0, keys.indexOf(from) + 1);
  const late = ahead.filter((key) => behind.has(key));
  if (late.length) arrange(work, [...ahead.filter((key) => !behind.has(key)), ...late, ...keys.slice(ahead.length)]);
  writeWaits(work, [...waits, [from, to]]);
}

export function unlink(work: Workpiece, from: string, to: string): void {
  const waits = without(readWaits(work), from, to);
  for (const handover of handoversOf(work.loop(from))) if (handover.to === to) handover.point();
  writeLink(work, from, to, false);
  writeWaits(work, waits);
}

export function addLoop(work: Workpiece, loop: NewLoop, after?: string): void {
  const waits = readWaits(work);
  const key = createLoop(work, loop, after);
  if (after !== undefined) handOver(work, after, key, false);
  writeWaits(work, after === undefined ? waits : [...waits, [after, key]]);
}

/** What went along the link goes to the new loop, which hands it on. */
export function insertLoop(work: Workpiece, loop: NewLoop, from: string, to: string): void {
  const waits = readWaits(work);
  const isBack = !hasWait(waits, from, to) && work.keys.indexOf(to) <= work.keys.indexOf(from);
  const handovers = handoversOf(work.loop(from)).filter((each) => each.to === to);
  const key = createLoop(work, loop, from);
  if (handovers.length && work.loop(key).items) {
    for (const handover of handovers) handover.point(key);
    giveTaskFile(work, key);
    handOver(work, key, to, false);
  }
  writeLink(work, from, to, false);
  writeWaits(work, [...without(waits, from, to), [from, key], ...(isBack ? [] : [[key, to] as Wait])]);
}

function without(waits: Wait[], from: string, to: string): Wait[] {
  return waits.filter((wait) => wait[0] !== from || wait[1] !== to);
}
