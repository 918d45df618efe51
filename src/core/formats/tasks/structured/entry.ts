import type { Entry } from '../document';
import type { Lines } from '../lines';
import { priorityOf } from '../priority';
import { statusOfWord } from '../status';
import type { ListedStatus, TaskWarning } from '../types';
import { withoutColours } from '../visible';
import { noTitle, readStatus, readTimeout } from '../warnings';
import { type List, type Mapping, type Pair, pairIn, textOf, type Value } from './tree';

/** Where a task is written. */
export interface Place {
  value: Value;
  collection: List | Mapping;
  /** Where the tasks are a mapping by id. */
  keyed?: Pair;
}

export interface StructuredEntry extends Entry, Place {
  fields: Partial<Record<keyof typeof NAMES, Pair>>;
  /** In a file with tags, what comes before the id that the file gives. */
  prefix?: string;
}

/** The keys that each field goes by, the preferred one first. */
const NAMES = {
  id: ['id', 'taskid', 'storyid', 'key'],
  title: ['title', 'name', 'task', 'summary', 'description'],
  text: ['description', 'details', 'detail', 'text', 'body', 'prompt'],
  status: ['status', 'state'],
  flag: ['passes', 'completed', 'complete', 'done', 'passed'],
  needs: ['dependson', 'dependencies', 'deps', 'depends', 'needs', 'blockedby', 'prerequisites', 'after'],
  file: ['file', 'taskfile'],
  timeout: ['timeout', 'timeoutms'],
  priority: ['priority'],
  group: ['parallelgroup'],
} as const;

/** Aliases can make a small file stand for a huge text. */
const DEEPEST_TEXT = 3;
const MOST_TEXT_ITEMS = 200;

export function needsPairs(value: Value): Pair[] {
  return value.kind === 'mapping' ? value.pairs.filter(({ name }) => NAMES.needs.some((known) => known === name)) : [];
}

export function readEntry(place: Place, lines: Lines, warnings: TaskWarning[]): StructuredEntry | undefined {
  const { value, collection, keyed } = place;
  const line = lines.numberAt((keyed ?? value).start);
  const fields: StructuredEntry['fields'] = {};
  for (const field of Object.keys(NAMES) as (keyof typeof NAMES)[]) fields[field] = pairIn(value, NAMES[field]);
  if (fields.text === fields.title) fields.text = pairIn(value, NAMES.text.slice(1));
  if (fields.text?.value.kind !== 'scalar') fields.text = undefined;
  const scalar = (field: keyof typeof NAMES): string | undefined => textOf(fields[field]?.value) || undefined;

  const id = scalar('id') ?? keyed?.key;
  const title = withoutColours(scalar('title') ?? (textOf(value) || id) ?? '').replace(/\s+/g, ' ');
  if (!title) {
    warnings.push({ line, message: 'This entry has no "title", "name" or "description", so it is not a task.' });
    return undefined;
  }
  if (scalar('id') && !scalar('title')) warnings.push(noTitle(id, line));
  const timeout = fields.timeout ?? pairIn(pairIn(value, ['meta'])?.value, NAMES.timeout);
  const known = [...Object.values(fields), ...needsPairs(value)];
  const others =
    value.kind === 'mapping' ? value.pairs.filter((pair) => !known.includes(pair) && pair.key !== '<<') : [];
  return {
    value,
    collection,
    keyed,
    fields,
    line,
    id,
    title,
    text: scalar('text') ?? '',
    extra: others.flatMap((pair) => describe(`${pair.key}:`, pair.value, 0, { items: MOST_TEXT_ITEMS })).join('\n'),
    status: statusOf(fields, lines, warnings),
    file: scalar('file'),
    timeoutMs:
      timeout && textOf(timeout.value)
        ? readTimeout(textOf(timeout.value), lines.numberAt(timeout.start), warnings)
        : undefined,
    priority: priorityOf(scalar('priority')),
    group: scalar('group'),
  };
}

/** Where a status and a flag such as `passes` disagree about done, the flag counts. */
function statusOf({ status, flag }: StructuredEntry['fields'], lines: Lines, warnings: TaskWarning[]): ListedStatus {
  const read = (pair: Pair): ListedStatus => readStatus(textOf(pair.value), lines.numberAt(pair.start), warnings);
  const stated = status ? read(status) : 'todo';
  if (!flag || (status && !isFlag(flag))) return stated;
  if (read(flag) === 'done') return 'done';
  return stated === 'done' ? 'todo' : stated;
}

/** `completed` may hold a date instead. */
export function isFlag({ value }: Pair): boolean {
  return /^\p{L}+$/u.test(textOf(value)) && statusOfWord(textOf(value)) !== undefined;
}

/** A field that the reader has no use for, such as acceptance criteria, as lines for the agent. */
function describe(label: string, value: Value, depth: number, budget: { items: number }): string[] {
  if (value.kind === 'scalar') return textOf(value) ? [`${label} ${textOf(value)}`] : [];
  if (depth > DEEPEST_TEXT || budget.items-- <= 0) return [`${label} …`];
  const children =
    value.kind === 'list'
      ? value.items.flatMap((item) => describe('-', item, depth + 1, budget))
      : value.pairs.flatMap((pair) => describe(`${pair.key}:`, pair.value, depth + 1, budget));
  return children.length > 0 ? [label, ...children.map((child) => `  ${child}`)] : [];
}
