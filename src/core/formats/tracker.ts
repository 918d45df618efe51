export interface Tracker {
  /** Its `- key: value` lines, with keys in lower case. The first of each counts. */
  values: Record<string, string>;
  boxes: { ticked: boolean; text: string }[];
  agents: { name: string; activeTask: string; stage: string; lastHeartbeat: string }[];
  /** Every line outside code and comments, trimmed. */
  lines: string[];
}

// The lengths are bounded so that no text takes quadratic time.
const FENCED = /^[ \t]*(`{3,9}|~{3,9})[^\n]*\n[\s\S]*?^[ \t]*\1[^\n]*$/gm;
const COMMENT = /<!--[\s\S]*?(-->|$)/g;
const BOX = /^(?:[-*+]|\d+[.)])\s+\[([ xX~!-])\]\s*(.*)$/;
const ITEM_ID = /\b[A-Z]{2,}-\d/;
const NUMBERED_ID = /\b[A-Z][A-Z-]{0,40}-\d+/;
const UNFINISHED = /\{[^{}]{0,200}status:\s{0,9}(in[_ -]progress|pending|blocked)/i;
const VALUE = /^[-*+]\s+\**(\w[\w ]{0,80}?)\**\s*:\**\s*(.*)$/;

/** Reads a tracker as RalphFlow's prompts, and our own views, write it. Half a file reads as far as it goes. */
export function readTracker(source: string): Tracker {
  const lines = source
    .replace(/\r\n?/g, '\n')
    .replace(FENCED, '')
    .replace(COMMENT, '')
    .split('\n')
    .map((line) => line.trim());
  const values = lines.flatMap((line) => {
    const [, key, value = ''] = VALUE.exec(line) ?? [];
    return key ? [[key.toLowerCase().replaceAll(' ', '_'), value]] : [];
  });
  const boxes = lines.flatMap((line) => {
    const [, mark, text = ''] = BOX.exec(line) ?? [];
    return mark ? [{ ticked: 'xX-'.includes(mark), text }] : [];
  });
  return { values: Object.fromEntries(values.reverse()), boxes, agents: agentsIn(lines), lines };
}

/** A classic loop's rule: its promise or phrase, boxes that are all ticked, or a list of completed tasks with none left. */
export function isComplete(tracker: Tracker, phrase: string): boolean {
  const { lines, boxes } = tracker;
  if (lines.some((line) => declares(line, phrase))) return true;
  return boxes.length > 0 ? boxes.every((box) => box.ticked) : isListedComplete(tracker);
}

/** The line makes the promise, or holds the phrase alone: bare, in bold, or as the tracker's status or stage. */
export function declares(line: string, phrase: string): boolean {
  const bare = line.replace(/^(?:[-*+]\s+)?\**(?:status|stage)\**:\**\s*/i, '');
  const isAlone = ['', '**', '__'].some((mark) => bare === `${mark}${phrase}${mark}`);
  // In backticks the promise is being described, not made.
  return phrase !== '' && (isAlone || line.replace(/`[^`]*`/g, '').includes(`<promise>${phrase}</promise>`));
}

/** By its boxes or, without any, by its lists. */
export function progressIn(tracker: Tracker): { completed: number; total: number } {
  const { boxes } = tracker;
  if (boxes.length) return { completed: boxes.filter((box) => box.ticked).length, total: boxes.length };
  const completed = listed(tracker, /^completed_/).length;
  return { completed, total: completed + unfinishedIn(tracker).length };
}

function isListedComplete(tracker: Tracker): boolean {
  return listed(tracker, /^completed_(tasks|stories)$/).length > 0 && unfinishedIn(tracker).length === 0;
}

/** What a tracker without boxes names as still to do. */
function unfinishedIn(tracker: Tracker): string[] {
  const idOf = (text: string): string | undefined => NUMBERED_ID.exec(text)?.[0];
  const marked = tracker.lines.filter((line) => UNFINISHED.test(line)).map((line) => idOf(line) ?? line);
  const active = Object.entries(tracker.values).flatMap(([key, text]) => (/^active_/.test(key) && idOf(text)) || []);
  const completed = new Set(listed(tracker, /^completed_/));
  const named = [...listed(tracker, /^(pending|blocked)_/), ...active].filter((id) => !completed.has(id));
  return [...new Set([...marked, ...named])];
}

/** The entries of the `[A, B]` lists with these keys. */
function listed({ values }: Tracker, keys: RegExp): string[] {
  const lists = Object.entries(values).flatMap(([key, text]) => (keys.test(key) && /^\[(.*)\]/.exec(text)?.[1]) || []);
  const entries = lists.flatMap((list) => list.split(',')).map((entry) => entry.replace(/["'`]/g, '').trim());
  return [...new Set(entries.filter((entry) => /[\p{L}\p{N}]/u.test(entry) && !/^none$/i.test(entry)))];
}

/** Whether an agent's last message makes the promise: alone on a line or after a full stop, never inside a sentence. */
export function makesPromise(message: string, phrase: string): boolean {
  const sentences = readTracker(message).lines.flatMap((line) => line.split(/(?<=[.!])\s+(?=<promise>)/));
  return phrase !== '' && sentences.includes(`<promise>${phrase}</promise>`);
}

/** The tracker with its progress taken out, and its headings, comments and examples left in. */
export function blankTracker(source: string, phrase: string, firstStage: string): string {
  const { lines: live, agents } = readTracker(source);
  const isLive = new Set(live);
  let isLog = false;
  const blank = (whole: string): string => {
    const line = whole.trim();
    if (!line || !isLive.has(line)) return whole;
    if (line.startsWith('#')) isLog = /^#+\s*log$/i.test(line);
    else if (isLog) return '';

    const [, key = '', value = ''] = VALUE.exec(line) ?? [];
    const fresh = /^stage$/i.test(key) ? firstStage : /^active/i.test(key) ? 'none' : /^\[.*\]$/.test(value) && '[]';
    if (value && fresh) return whole.slice(0, whole.lastIndexOf(value)) + fresh + lineEndOf(whole);
    const [, mark] = BOX.exec(line) ?? [];
    if (ITEM_ID.test(line)) return '';
    if (mark) return whole.replace(`[${mark}]`, '[ ]');
    const isAgent = agents.some(({ name }) => line.startsWith('|') && cellsOf(line)[0] === name);
    return isAgent || isComplete(readTracker(line), phrase) ? '' : whole;
  };
  return source.replace(/[^\r\n]*(\r\n?|\n|$)/g, blank);
}

function lineEndOf(line: string): string {
  return /[\r\n]*$/.exec(line)?.[0] ?? '';
}

function cellsOf(line: string): string[] {
  return line
    .replace(/^\||\|$/g, '')
    .split('|')
    .map((cell) => cell.trim());
}

function agentsIn(lines: string[]): Tracker['agents'] {
  const start = lines.findIndex((line) => /^\|\s*agent\s*\|/i.test(line));
  if (start < 0) return [];
  const end = lines.findIndex((line, at) => at > start && !line.startsWith('|'));
  return lines
    .slice(start + 1, end < 0 ? undefined : end)
    .map(cellsOf)
    .filter(([name = '']) => /\w/.test(name))
    .map(([name = '', activeTask = '', stage = '', lastHeartbeat = '']) => ({
      name,
      activeTask,
      stage,
      lastHeartbeat,
    }));
}
