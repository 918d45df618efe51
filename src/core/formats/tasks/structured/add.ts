import { insert, replace, type Splice } from '../splice';
import type { StructuredEntry } from './entry';
import type { Vocabulary } from './mark';
import type { StructuredFile } from './read';
import type { NewPair, Syntax } from './syntax';
import { localId } from './tags';

export function add(file: StructuredFile, vocabulary: Vocabulary, id: string | undefined, title: string): Splice[] {
  const { syntax } = file;
  const model = file.entries.at(-1);
  const pairs = pairsLike(syntax, vocabulary, model, id && model ? localId(id, model) : id, title);
  if (!model) return addFirst(file, pairs);
  const { collection, value, keyed } = model;
  const { lines } = syntax;
  let task = syntax.inlineMapping(pairs);
  if (value.kind === 'scalar') task = syntax.string(title, value);
  else if (value.kind === 'mapping' && value.pairs[0]) {
    const { start } = value.pairs.find((pair) => !pair.inherited) ?? value;
    const margin = syntax.margin(start);
    const rows = pairs.map((pair) => margin + syntax.pair(pair));
    if (!value.flow) task = keyed ? lines.below(rows) : lines.below(rows).trimStart();
    else if (syntax.startsLine(start))
      task = `{${lines.eol}${rows.join(`,${lines.eol}`)}${lines.eol}${syntax.margin(value.end - 1)}}`;
  }
  if (collection.kind === 'list') return [syntax.addItems(collection, [task])];
  return [syntax.addPair(collection, [id ?? title, task])];
}

/** A new task has the fields that the one above it has. */
function pairsLike(
  syntax: Syntax,
  vocabulary: Vocabulary,
  model: StructuredEntry | undefined,
  id: string | undefined,
  title: string,
): NewPair[] {
  const fields = model?.fields ?? {};
  const pairs: NewPair[] = [];
  if (id !== undefined && (fields.id || !model)) pairs.push([fields.id?.key ?? 'id', syntax.id(id, fields.id?.value)]);
  pairs.push([fields.title?.key ?? 'title', syntax.string(title, fields.title?.value)]);
  if (fields.status)
    pairs.push([fields.status.key, syntax.string(vocabulary.words.todo ?? 'todo', fields.status.value)]);
  else if (fields.flag) pairs.push([fields.flag.key, 'false']);
  if (fields.needs) pairs.push([fields.needs.key, '[]']);
  return pairs;
}

function addFirst({ syntax, root, lists }: StructuredFile, pairs: readonly NewPair[]): Splice[] {
  const { lines } = syntax;
  const list = lists.at(-1);
  const inFlow = syntax.json || (root?.kind !== 'scalar' && root?.flow);
  const margin = list?.pair && !inFlow ? syntax.margin(list.pair.start) : '';
  const rows = pairs.map((pair) => syntax.pair(pair));
  const value = inFlow
    ? `[${lines.below(['    {', ...rows.map((row, at) => `      ${row}${at < rows.length - 1 ? ',' : ''}`), '    }', '  ]'])}`
    : lines.below(rows.map((row, at) => `${margin}  ${at === 0 ? '-' : ' '} ${row}`));
  if (list?.pair) return [syntax.setValue(list.pair, value)];
  if (list) return [replace(list.value, value)];
  if (root?.kind === 'mapping') return [syntax.addPair(root, ['tasks', value])];
  const document = syntax.json ? `{${lines.below([`  "tasks": ${value}`, '}'])}` : `tasks:${value}`;
  const gap = /[^\r\n]$/.test(lines.source) ? lines.eol : '';
  return [insert(lines.source.length, gap + document + lines.eol)];
}
