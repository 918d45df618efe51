import { inflateRawSync } from 'node:zlib';
import type { Bookmark, Frame, Stroke } from '../../../core/api/replay';
import { eventsIn, sizeIn } from '../cast';
import { condense } from './condense';
import type { Stretch } from './indexer';
import { indexOf } from './indexes';
import type { Index } from './stored-index';

/** A recording with no end yet is asked again after this long. */
const POLL_MS = 250;

interface Parsed extends Omit<Stretch, 'lines'> {
  events: { ms: number; code: string; data: string }[];
}

/** Playing asks for the same stretch many times over. */
const lastParsed = new WeakMap<Index, { position: number; parsed: Parsed }>();

/** What takes a terminal to a moment: from its bookmark if that lies shortly before, and otherwise from a keyframe. */
export async function frameAt(folder: string, ms: number, from?: Bookmark, lines?: number): Promise<Frame> {
  const index = await indexOf(folder);
  const { times, isPainted } = index;
  const position = Math.max(
    0,
    times.findLastIndex((time) => time <= ms),
  );
  const bookmark = from?.isPainted === isPainted ? from : undefined;
  const earlier = bookmark?.stretch === position - 1 ? parse(index, position - 1) : undefined;
  const stretch = parse(index, position);
  const count = stretch.events.findLastIndex((event) => event.ms <= ms) + 1;
  const goesOn = bookmark?.stretch === position && bookmark.events <= count;

  const isFresh = !earlier && !goesOn;
  const { cols, rows, keyframe, events } = stretch;
  const strokes: Stroke[] = isFresh ? [{ cols, rows }, inflateRawSync(keyframe).toString('utf16le')] : [];
  const due = [
    ...(earlier?.events.slice(bookmark?.events) ?? []),
    ...events.slice(goesOn ? bookmark.events : 0, count),
  ];
  for (const { code, data } of due) {
    const latest = strokes.at(-1);
    if (code === 'r') strokes.push(sizeIn(data));
    else if (code === 'o' && typeof latest === 'string') strokes[strokes.length - 1] = latest + data;
    else if (code === 'o') strokes.push(data);
  }
  const hasEnded = events.at(-1)?.code === 'x';
  const kept = isFresh ? lines : undefined;
  const condensed = strokes.map((each) => (typeof each === 'string' && !isPainted ? condense(each, rows, kept) : each));
  return {
    isFresh,
    strokes: condensed,
    isShort: kept !== undefined && condensed.some((each, at) => each !== strokes[at]),
    bookmark: { stretch: position, events: count, isPainted },
    sinceMs: events[count - 1]?.ms ?? stretch.ms,
    untilMs: events[count]?.ms ?? (hasEnded ? Number.MAX_SAFE_INTEGER : ms + POLL_MS),
  };
}

function parse(index: Index, position: number): Parsed {
  const last = lastParsed.get(index);
  if (last?.position === position) return last.parsed;
  const { lines, ...head } = index.stretch(position);
  let { ms } = head;
  const events = lines
    .toString()
    .split('\n')
    .flatMap(eventsIn)
    .map(([seconds, code, data]) => {
      ms += Math.round(seconds * 1000);
      return { ms, code, data };
    });
  const parsed = { ...head, events };
  lastParsed.set(index, { position, parsed });
  return parsed;
}
