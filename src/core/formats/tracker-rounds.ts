// What a classic flow's files say of work that is left for another round, and how a tracker is opened for it.
import { plainText, withLineEndsOf } from './line-ends';
import { declares, readTracker, type Tracker } from './tracker';

export interface DataItem {
  id: string;
  title: string;
}

const ID = /\b[A-Z][A-Z_-]{0,40}-\d+\b/gi;
const ITEM_HEADING = /^##[ \t]+\**([A-Z][A-Z_-]{0,40}-\d+)\**[ \t]*:\**(.*)$/i;
const HEADING = /^(#{1,6})\s/;
const LABEL_LENGTH = 60;

/** A data file's `## STORY-3: Title` headings. */
export function dataItemsOf(source: string): DataItem[] {
  return readTracker(source).lines.flatMap((line) => {
    const [, id, title = ''] = ITEM_HEADING.exec(line) ?? [];
    return id ? { id: id.toUpperCase(), title: title.trim() } : [];
  });
}

/** What a box is known by while the rest of its line changes. */
export function boxLabel(text: string): string {
  return text.match(ID)?.[0].toUpperCase() ?? text.slice(0, LABEL_LENGTH);
}

/** Those that the tracker has neither as a box nor among its completed ones. A mention in its log is not enough. */
export function unlistedIn({ boxes, values }: Tracker, tasks: DataItem[]): DataItem[] {
  const completed = Object.entries(values).flatMap(([key, list]) => (key.startsWith('completed_') ? idsIn(list) : []));
  const listed = new Set([...boxes.map(({ text }) => boxLabel(text)), ...completed]);
  return tasks.filter(({ id }) => !listed.has(id));
}

/** Those that its "Delivered" section lacks. A tracker without one keeps no such account. */
export function undeliveredIn({ lines }: Tracker, tasks: DataItem[]): DataItem[] {
  const section = sectionOf(lines, /^#+\s*delivered\b/i);
  if (!section) return [];
  const entries = lines.slice(...section).filter((line) => /^([-*+|#]|\d+[.)])/.test(line) && !/\[[ ~!]\]/.test(line));
  const delivered = new Set(entries.map(boxLabel));
  return tasks.filter(({ id }) => !delivered.has(id));
}

/** The tracker without its word that the loop is complete, and with a box for each new task. Its progress stays. */
export function reopenedTracker(source: string, phrase: string, firstStage: string, added: DataItem[]): string {
  const tracker = readTracker(source);
  const live = new Set(tracker.lines);
  const lines = plainText(source)
    .split('\n')
    .flatMap((line) => {
      if (!live.has(line.trim())) return line;
      const [, key] = /^(\s*[-*+]\s+\**stage\**:\**[ \t]*)\S/i.exec(line) ?? [];
      if (key) return key + firstStage;
      if (!declares(line.trim(), phrase)) return line;
      const rest = line.replaceAll(`<promise>${phrase}</promise>`, '').trimEnd();
      return /\w/.test(rest) && !declares(rest.trim(), phrase) ? rest : [];
    });
  const shown = lines.map((line) => (live.has(line.trim()) ? line.trim() : ''));
  const queue = sectionOf(shown, /^##+\s.*\bqueue\b/i);
  const [start, end] = queue ?? [0, lines.length];
  const last = lines.findLastIndex((line, at) => at < end && line.trim() !== '');
  // Nobody would tick a box in a tracker that is kept in another way.
  const boxes = (queue || tracker.boxes.length ? added : []).map(({ id, title }) => `- [ ] ${id}: ${title}`);
  return withLineEndsOf(source, lines.toSpliced(Math.max(start, last + 1), 0, ...boxes).join('\n'));
}

function idsIn(text: string): string[] {
  return text.toUpperCase().match(ID) ?? [];
}

/** From below the heading up to the next one that is no deeper. */
function sectionOf(lines: string[], heading: RegExp): [start: number, end: number] | undefined {
  const depthOf = (line = ''): number => HEADING.exec(line)?.[1]?.length ?? Infinity;
  const at = lines.findIndex((line) => heading.test(line));
  if (at < 0) return undefined;
  const end = lines.findIndex((line, other) => other > at && depthOf(line) <= depthOf(lines[at]));
  return [at + 1, end < 0 ? lines.length : end];
}
