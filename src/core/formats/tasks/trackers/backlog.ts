import { Problem } from '../../../problem';
import type { Entry, TaskDocument } from '../document';
import { idKey } from '../ids';
import { limitTasks } from '../limits';
import { Lines } from '../lines';
import { priorityOf } from '../priority';
import type { Splice } from '../splice';
import { ownWords, type StatusWords } from '../status';
import { Syntax } from '../structured/syntax';
import { itemsOf, type Mapping, pairIn, textIn, textOf, type Value } from '../structured/tree';
import { yamlTree } from '../structured/yaml-tree';
import type { TaskPlace, TaskWarning } from '../types';
import { noTitle, readStatus } from '../warnings';
import { Links } from './links';

/** One task's file. It has a name if it is one of a folder. */
interface Part {
  name?: string;
  text: string;
  start: number;
}

interface BacklogTask extends Entry {
  part: Part;
  fields: Mapping;
  syntax: Syntax;
}

const WORDS: StatusWords = { todo: 'To Do', running: 'In Progress', done: 'Done' };
const FRONT_MATTER = /^(\s*---[ \t]*(?=[\r\n])[\s\S]*?[\r\n])---[ \t]*(?=[\r\n]|$)/;
const FILE_NAME = /(^|[\\/])[a-z]+-\d[\d.]* - [^\\/]*\.md$/i;

export function isBacklogTask(name: string, text: string): boolean {
  return FILE_NAME.test(name) && /^id:/m.test(FRONT_MATTER.exec(text)?.[0] ?? '');
}

export function openBacklog(source: string, parts: readonly Part[]): TaskDocument<BacklogTask> {
  const lines = new Lines(source);
  const warnings: TaskWarning[] = [];
  limitTasks(parts, ({ start }) => lines.numberAt(start));
  const entries = parts.flatMap((part) => readPart(part, lines, warnings) ?? []);

  // Backlog.md compares ids by their number, so old links hold when a project changes its prefix.
  const numberOf = (id = ''): string => id.replace(/^[a-z]+-/i, '').replace(/\b0+(?=\d)/g, '');
  const byId = new Map(entries.toReversed().map((entry) => [idKey(entry.id ?? ''), entry]));
  const byNumber = new Map(entries.toReversed().map((entry) => [numberOf(entry.id), entry]));
  const links = new Links(
    (name) => byId.get(idKey(name)) ?? (/^(task-)?\d/i.test(name) ? byNumber.get(numberOf(name)) : undefined),
    warnings,
  );
  for (const entry of entries) {
    const pair = pairIn(entry.fields, ['dependencies', 'dependson']);
    if (pair) links.need(entry, namesIn(pair.value), lines.numberAt(entry.part.start + pair.start));
  }
  for (const entry of entries) links.nest(entry, textIn(entry.fields, 'parenttaskid', 'parent'));

  const words = { ...WORDS, ...ownWords(entries.map(({ fields }) => textIn(fields, 'status'))) };
  const firstLines = parts.map(({ start }) => lines.numberAt(start));
  return {
    entries,
    statements: links.statements,
    warnings,
    keptIn: 'Backlog.md',
    lacks: (['failed', 'skipped'] as const).filter((status) => !words[status]),
    mark({ part, fields, syntax }, status): Splice[] {
      const pair = pairIn(fields, ['status']);
      const word = syntax.string(words[status] ?? '', pair?.value);
      const { start, end, text } = pair ? syntax.setValue(pair, word) : syntax.addPair(fields, ['status', word]);
      return [{ start: part.start + start, end: part.start + end, text }];
    },
    locate(line): TaskPlace {
      const at = firstLines.findLastIndex((first) => first <= line);
      const part = parts[at]?.name;
      return part ? { part, line: line - (firstLines[at] ?? 1) + 1 } : { line };
    },
  };
}

function namesIn(value: Value): string[] {
  const names = value.kind === 'list' ? itemsOf(value).map(textOf) : [textOf(value)];
  return names.flatMap((name) => name.split(/[\s,]+/)).filter(Boolean);
}

function readPart(part: Part, lines: Lines, warnings: TaskWarning[]): BacklogTask | undefined {
  const line = lines.numberAt(part.start);
  const passOver = (message: string): undefined => void warnings.push({ line, message });
  const [whole, yaml] = FRONT_MATTER.exec(part.text) ?? [];
  if (!whole || !yaml) {
    if (/^readme\.md$/i.test(part.name ?? '')) return undefined;
    return passOver('This file does not start with front matter between two lines of ---, so it is not a task.');
  }
  // Backlog.md accepts "assignee: @ann", which YAML does not. Offsets stay as they are.
  const valid = yaml.replace(/^(?:assignee|reporter):.*(?:\r?\n[ \t]*- .*)*/gm, (field) => field.replaceAll('@', '_'));
  const syntax = new Syntax(new Lines(valid), false);
  let fields: Value | undefined;
  try {
    fields = yamlTree(syntax.lines);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return passOver(`This file is not a task, because of its front matter. ${error.message}`);
  }
  const [id, title] = [textIn(fields, 'id') || undefined, textIn(fields, 'title').replace(/\s+/g, ' ')];
  if (!title) warnings.push(noTitle(id, line));
  if (fields?.kind !== 'mapping' || !(title || id)) return undefined;
  const statusLine = lines.numberAt(part.start + (pairIn(fields, ['status'])?.start ?? 0));
  return {
    part,
    fields,
    syntax,
    line,
    id,
    title: title || (id ?? ''),
    text: part.text
      .slice(whole.length)
      .replace(/\r\n?/g, '\n')
      .replace(/^<!-- [A-Z_:]+:(BEGIN|END) -->\n?/gm, '')
      .trim(),
    status: readStatus(textIn(fields, 'status'), statusLine, warnings),
    priority: priorityOf(textIn(fields, 'priority')),
  };
}
