import type { Entry, TaskDocument } from '../document';
import { limitTasks } from '../limits';
import { priorityOf } from '../priority';
import type { Splice } from '../splice';
import type { StatusWords } from '../status';
import type { Syntax } from '../structured/syntax';
import { itemsOf, type Mapping, pairIn, textIn, type Value } from '../structured/tree';
import type { TaskWarning } from '../types';
import { withoutColours } from '../visible';
import { noTitle, quote, readStatus } from '../warnings';
import { Links } from './links';

interface Issue extends Entry {
  value: Mapping;
  /** Deleted, pinned or a template: not work, and it has to stay as it is. */
  isFixed: boolean;
}

const WORDS: StatusWords = { todo: 'open', running: 'in_progress', done: 'closed', skipped: 'deferred' };
const ORDERING = ['blocks', 'blocked-by', 'waits-for', 'conditional-blocks'];
const TEXT_KEYS = ['design', 'acceptancecriteria', 'notes'];

export function isBeads(root: Value | undefined): boolean {
  return itemsOf(root).some(
    (record) =>
      (pairIn(record, ['issuetype'])?.key === 'issue_type' && isIssue(record)) ||
      linksOf(record).some((link) => pairIn(link, ['dependsonid'])),
  );
}

/** Other lists have an "issue_type" too, and name their prerequisites in other ways. */
function isIssue(record: Value): boolean {
  return pairIn(record, ['createdat']) !== undefined && linksOf(record).every((link) => link.kind === 'mapping');
}

function linksOf(record: Value): Value[] {
  return itemsOf(pairIn(record, ['dependencies'])?.value);
}

export function openBeads(root: Value | undefined, syntax: Syntax): TaskDocument<Issue> {
  const warnings: TaskWarning[] = [];
  // An export also holds the agents' memories.
  const records = itemsOf(root).filter((record) => ['', 'issue'].includes(typeOfRecord(record)));
  limitTasks(records, ({ start }) => syntax.lines.numberAt(start));
  const entries = records.flatMap((record) => readIssue(record, syntax.lines.numberAt(record.start), warnings) ?? []);
  const byId = new Map(entries.toReversed().map((entry) => [entry.id, entry]));
  const links = new Links((id) => byId.get(id), warnings);
  const named = (entry: Issue, types: readonly string[]): string[] =>
    linksOf(entry.value)
      .filter((link) => types.includes(textIn(link, 'type', 'dependencytype').toLowerCase() || 'blocks'))
      .map((link) => (link.kind === 'scalar' ? link.text : textIn(link, 'dependsonid', 'id')));

  for (const entry of entries) {
    const needs = named(entry, ORDERING);
    if (needs.length > 0) links.need(entry, needs);
    for (const id of entry.status === 'todo' ? named(entry, ['conditional-blocks']) : []) {
      const message = `This issue is meant to run only if ${quote(id)} fails. Here it runs once that is done; defer it if it should not.`;
      warnings.push({ line: entry.line, message });
    }
  }
  for (const entry of entries) for (const id of named(entry, ['parent-child', 'parent'])) links.nest(entry, id);

  return {
    entries,
    statements: links.statements,
    warnings,
    keptIn: 'beads',
    lacks: ['failed'],
    mark({ value, isFixed }, status): Splice[] {
      if (isFixed) return [];
      const pair = pairIn(value, ['status']);
      const word = syntax.string(WORDS[status] ?? '', pair?.value);
      return [pair ? syntax.setValue(pair, word) : syntax.addPair(value, ['status', word])];
    },
  };
}

function typeOfRecord(record: Value): string {
  return pairIn(record, ['type'])?.key === '_type' ? textIn(record, 'type') : '';
}

function readIssue(value: Value, line: number, warnings: TaskWarning[]): Issue | undefined {
  const id = textIn(value, 'id') || undefined;
  const title = withoutColours(textIn(value, 'title')).replace(/\s+/g, ' ');
  if (!title) warnings.push(noTitle(id, line));
  if (value.kind !== 'mapping' || !(title || id)) return undefined;
  const word = textIn(value, 'status');
  const isFixed = /^(tombstone|pinned)$/i.test(word) || textIn(value, 'istemplate') === 'true';
  return {
    value,
    isFixed,
    id,
    line,
    title: title || (id ?? ''),
    text: textIn(value, 'description'),
    extra: TEXT_KEYS.filter((name) => textIn(value, name))
      .map((name) => `${pairIn(value, [name])?.key}: ${textIn(value, name)}`)
      .join('\n\n'),
    status: isFixed ? 'skipped' : readStatus(word, line, warnings),
    priority: priorityOf(textIn(value, 'priority')),
  };
}
