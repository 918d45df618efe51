// The steps of one landing ask several times how the same two sets of files differ, and each asking would start a git.
import type { Difference } from './trees';

const RECENT = 64;
/** Only an id always stands for the same files. */
const ID = /^[0-9a-f]{40,64}$/;

const known = new Map<string, Difference[]>();
/** A commit that was made from another's files, with that other. */
const sources = new Map<string, string>();

function keep<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  for (const oldest of map.keys()) if (map.size > RECENT) map.delete(oldest);
}

function keyOf(...ids: string[]): string {
  return ids.map((id) => sources.get(id) ?? id).join(' ');
}

export function noteSameFiles(commit: string, source: string): void {
  if (ID.test(source)) keep(sources, commit, keyOf(source));
}

export function noteDifferences(from: string, to: string, changes: Difference[]): void {
  if (ID.test(from) && ID.test(to)) keep(known, keyOf(from, to), changes);
}

export function knownDifferences(from: string, to: string): Difference[] | undefined {
  return keyOf(from) === keyOf(to) ? [] : known.get(keyOf(from, to));
}
