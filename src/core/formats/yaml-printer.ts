// Writes changed data over the YAML text that it was read from, keeping the text of whatever did not change.

import { stringify } from 'yaml';
import { isMapping } from './mappings';
import type { ParsedYaml } from './yaml';
import { type Entry, lineEnd } from './yaml-entries';

/** A key and value to write, and the entry whose text serves for it. */
interface Item {
  key?: string;
  value: unknown;
  entry?: Entry;
}

export class YamlPrinter {
  private readonly text: string;
  private readonly root: Entry;
  /** Objects are followed by identity, so that one that is moved or renamed takes its comments along. */
  private readonly origins = new Map<unknown, Entry>();
  private literals = true;

  /** `data` is a copy of the parsed data, which the caller goes on to change. */
  constructor({ text, root }: ParsedYaml, data: unknown) {
    this.text = text;
    this.root = root;
    this.follow(root, data);
  }

  /** A copy that is written as its original is. */
  copy<T>(value: T): T {
    const [copy, entry] = [structuredClone(value), this.origins.get(value)];
    if (entry) this.follow(entry, copy);
    return copy;
  }

  /** Without `literals`, new text of several lines is written in quotes. */
  print(data: unknown, literals: boolean): string {
    this.literals = literals;
    if (this.root.children.length) return this.entry(this.root, { value: data });
    return `${this.text.replace(/^\{\s*\}/m, '')}${this.block(this.itemsOf(data), 0)}\n`;
  }

  private follow(entry: Entry, value: unknown): void {
    if (typeof value !== 'object' || !value) return;
    this.origins.set(value, entry);
    for (const [at, child] of entry.children.entries())
      this.follow(child, (value as Record<string, unknown>)[child.key ?? at]);
  }

  private itemsOf(value: unknown, parent?: Entry): Item[] {
    const old = parent?.children ?? [];
    const items: Item[] = Array.isArray(value)
      ? value.map((each) => ({ value: each }))
      : Object.entries(value as object).map(([key, each]) => ({ key, value: each }));
    for (const item of items) {
      const origin = this.origins.get(item.value);
      if ((origin?.key === undefined) === (item.key === undefined)) item.entry = origin;
    }
    const free = new Set(old.filter((entry) => !items.some((item) => item.entry === entry)));
    const claim = (fits: (entry: Entry, item: Item, at: number) => boolean): void => {
      for (const [at, item] of items.entries()) {
        item.entry ??= [...free].find((entry) => fits(entry, item, at));
        if (item.entry) free.delete(item.entry);
      }
    };
    claim((entry, item) => (item.key === undefined ? isUnchanged(entry, item.value) : entry.key === item.key));
    claim((entry, item, at) => item.key === undefined && entry === old[at] && entry.children.length === 0);
    if (!old.some(({ key = '' }) => /^(<<|\d+)$/.test(key))) return items;

    // The data has these keys in an order of its own, and has those of a merge as if they were written here.
    const inherited = parent?.value as Record<string, unknown>;
    const isInherited = ({ key = '', value }: Item): boolean =>
      JSON.stringify(inherited[key]) === JSON.stringify(value);
    return [
      ...old.flatMap((entry) =>
        entry.key === '<<' ? { key: '<<', value: undefined, entry } : items.filter((item) => item.entry === entry),
      ),
      ...items.filter((item) => !old.includes(item.entry as Entry) && !isInherited(item)),
    ];
  }

  /** From the entry's start to its end, at its own column. */
  private entry(entry: Entry, { key, value }: Item): string {
    const { text } = this;
    const { form, children, start, head, keyEnd, valueEnd, end, inFlow, column } = entry;
    const opening = text.slice(start, head) + (key === entry.key ? text.slice(head, keyEnd) : scalar(key, true));
    if (isUnchanged(entry, value)) return opening + text.slice(keyEnd, end);

    const [first, last] = [children[0], children.at(-1)];
    const isSameKind = form === 'map' ? isMapping(value) : form === 'seq' && Array.isArray(value);
    const items = isSameKind ? this.itemsOf(value, entry) : [];
    const needsLines =
      first?.inFlow &&
      !inFlow &&
      !this.hasComment(entry) &&
      items.some((item) => item.entry?.inFlow === false && this.hasComment(item.entry));
    if (first && last && items.length && !needsLines) {
      const inner = first.inFlow ? this.flow(items, children) : this.block(items, first.column, children);
      return opening + text.slice(keyEnd, first.start) + inner + text.slice(last.end, end);
    }

    if (inFlow) return `${opening}${key === undefined ? '' : ': '}${inline(value, true, form)}`;
    const isInline = first ? first.inFlow : !form?.startsWith('BLOCK') && entry.value !== null;
    const comment = isInline
      ? text.slice(valueEnd, end)
      : (/\s+#.*/.exec(text.slice(keyEnd, lineEnd(text, keyEnd)))?.[0] ?? '');
    return opening + this.blockValue({ key, value }, column, form).replace(/$/m, () => comment);
  }

  private hasComment({ start, end }: Entry): boolean {
    return /(^|\s)#/.test(this.text.slice(start, end));
  }

  /** What stands between an entry and the next one of its collection. */
  private gapAfter(entry: Entry | undefined, old: Entry[]): string | undefined {
    const next = entry && old.includes(entry) ? old[old.indexOf(entry) + 1] : undefined;
    return next && this.text.slice(entry?.end, next.start);
  }

  private flow(items: Item[], old: Entry[]): string {
    const usual = /^,\s*$/.exec(this.gapAfter(old[0], old) ?? '')?.[0] ?? ', ';
    const written = items.map((item, at) => {
      const gap = this.gapAfter(item.entry, old) ?? usual;
      const text = item.entry?.inFlow ? this.entry(item.entry, item) : inlineEntry(item.key, item.value);
      return text + (at < items.length - 1 || gap.includes('#') ? gap : '');
    });
    return written.join('');
  }

  /** The first line comes without its indentation. */
  private block(items: Item[], column: number, old: Entry[] = []): string {
    const newline = `\n${' '.repeat(column)}`;
    const isSpaced = old.length > 1 && old.slice(0, -1).every((entry) => this.gapAfter(entry, old)?.startsWith('\n\n'));
    const usual = isSpaced ? `\n${newline}` : newline;
    const pieces = items.map((item) => ({
      entry: item.entry,
      gap: this.gapAfter(item.entry, old) ?? usual,
      text:
        item.entry?.inFlow === false
          ? shifted(this.entry(item.entry, item), column - item.entry.column)
          : (item.key === undefined ? '' : scalar(item.key, true)) + this.blockValue(item, column),
    }));
    for (const [at, entry] of old.entries()) {
      if (items.some((item) => item.entry === entry)) continue;
      const text = this.commentsLeftBy(entry, old).join(newline);
      const place = pieces.findLastIndex((piece) => piece.entry && old.slice(0, at).includes(piece.entry)) + 1;
      if (text) pieces.splice(place, 0, { entry, text, gap: newline });
    }
    const written = pieces.map(({ text, gap }, at) => text + (at < pieces.length - 1 ? gap : gap.trimEnd()));
    return written.join('');
  }

  /** The comments of a mapping or of a list's item go with it. Those of a single setting stay. */
  private commentsLeftBy(entry: Entry, old: Entry[]): string[] {
    const { key, form, start, head, valueEnd, end } = entry;
    const own =
      key === undefined || form === 'map' ? [] : [this.text.slice(start, head), this.text.slice(valueEnd, end)];
    return [...own, this.gapAfter(entry, old)].join('\n').match(/#.*/g) ?? [];
  }

  /** From the colon or the dash on. */
  private blockValue({ key, value }: Item, column: number, quote?: string): string {
    const [mark, newline] = [key === undefined ? '-' : ':', `\n${' '.repeat(column + 2)}`];
    const isNested = isMapping(value) ? Object.keys(value).length > 0 : Array.isArray(value) && value.some(isMapping);
    if (isNested) return mark + (key === undefined ? ' ' : newline) + this.block(this.itemsOf(value), column + 2);
    if (!(this.literals && typeof value === 'string' && fitsLiteral(value)))
      return `${mark} ${inline(value, false, quote)}`;
    const lines = value.replace(/\n$/, '').split('\n');
    return `${mark} |${value.endsWith('\n') ? '' : '-'}${lines.map((line) => (line ? newline + line : '\n')).join('')}`;
  }
}

function isUnchanged(entry: Entry, value: unknown): boolean {
  return entry.value === value || JSON.stringify(entry.value) === JSON.stringify(value);
}

function fitsLiteral(text: string): boolean {
  return text.includes('\n') && !/^\s|\n\s+$|[^\P{C}\n\t]/u.test(text);
}

function inline(value: unknown, inFlow: boolean, quote?: string): string {
  if (Array.isArray(value)) return `[${value.map((each) => inline(each, true)).join(', ')}]`;
  if (!isMapping(value)) return scalar(value, inFlow, quote);
  const entries = Object.entries(value).map(([key, each]) => inlineEntry(key, each));
  return entries.length ? `{ ${entries.join(', ')} }` : '{}';
}

function inlineEntry(key: string | undefined, value: unknown): string {
  return (key === undefined ? '' : `${scalar(key, true)}: `) + inline(value, true);
}

function scalar(value: unknown, inFlow: boolean, quote?: string): string {
  if (typeof value !== 'string' || quote === 'QUOTE_DOUBLE' || /\p{C}/u.test(value)) return JSON.stringify(value);
  if (quote === 'QUOTE_SINGLE') return `'${value.replaceAll("'", "''")}'`;
  const isPlain = stringify(value, { lineWidth: 0 }) === `${value}\n` && !(inFlow && /[,[\]{}]/.test(value));
  return isPlain ? value : JSON.stringify(value);
}

function shifted(text: string, by: number): string {
  if (by < 0) return text.replace(new RegExp(`\n {0,${-by}}`, 'g'), '\n');
  return text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(by)}`);
}
