import { Problem } from '../../../problem';
import type { Spellings } from '../document';
import { replace, type Span, type Splice } from '../splice';
import type { StructuredEntry } from './entry';
import { setField } from './mark';
import type { StructuredFile } from './read';
import { localId } from './tags';
import { textOf } from './tree';

export function setTitle({ syntax }: StructuredFile, entry: StructuredEntry, title: string): Spellings {
  const { value, fields } = entry;
  if (textOf(value)) return [[replace(value, syntax.string(title, value))]];
  return [[setField(syntax, entry, fields.title, ['title', syntax.string(title, fields.title?.value)])]];
}

export function setText({ syntax, entries }: StructuredFile, entry: StructuredEntry, text: string): Spellings {
  const { value, fields } = entry;
  const usual = entries.find((other) => other.fields.text)?.fields.text?.key ?? 'description';
  const key = fields.title?.name === 'description' ? 'details' : usual;
  const ways = [syntax.string(text, fields.text?.value)];
  const last = value.kind === 'mapping' && !value.flow ? value.pairs.at(-1) : undefined;
  if (last && text.includes('\n')) {
    const margin = `${syntax.margin(last.start)}  `;
    ways.unshift(`|-${syntax.lines.below(text.split('\n').map((line) => line && margin + line))}`);
  }
  return ways.map((way) => [setField(syntax, entry, fields.text, [key, way])]);
}

export function link({ syntax, entries }: StructuredFile, entry: StructuredEntry, ids: readonly string[]): Spellings {
  if (entries.some(({ id, prefix }) => prefix !== entry.prefix && ids.includes(id ?? ''))) {
    throw new Problem('In a Task Master file, a task can wait only for tasks of its own tag.');
  }
  const needs = ids.map((id) => localId(id, entry));
  const own = entry.fields.needs;
  const items = own?.value.kind === 'list' ? own.value.items : [];
  const spell = (id: string): string => syntax.id(id, items[0] ?? entry.fields.id?.value);
  const stated = own?.value.kind === 'list' ? items.map(textOf) : textOf(own?.value).split(',');
  const all = [...stated.map((name) => name.trim()).filter((name) => name && !/^none$/i.test(name)), ...needs];
  const key =
    entries.find(({ fields }) => fields.needs)?.fields.needs?.key ?? (syntax.json ? 'dependsOn' : 'depends_on');
  const anew = [setField(syntax, entry, own, [key, `[${all.map(spell).join(', ')}]`])];
  return own?.value.kind === 'list' && !own.inherited ? [[syntax.addItems(own.value, needs.map(spell))], anew] : [anew];
}

export function remove({ syntax }: StructuredFile, entries: readonly StructuredEntry[]): Splice[] {
  const removed = new Set<Span>(entries.map(({ keyed, value }) => keyed ?? value));
  return [...new Set(entries.map(({ collection }) => collection))].flatMap((collection) =>
    syntax.remove(collection, removed),
  );
}
