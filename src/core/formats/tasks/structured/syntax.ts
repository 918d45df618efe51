import { stringify } from 'yaml';
import type { Lines } from '../lines';
import { insert, replace, type Span, type Splice } from '../splice';
import type { List, Mapping, Pair, Value } from './tree';

/** A key with its value already spelled. */
export type NewPair = readonly [key: string, value: string];

/** Spells values and changes collections as JSON or YAML requires, and as the surrounding text does. */
export class Syntax {
  constructor(
    readonly lines: Lines,
    readonly json: boolean,
  ) {}

  spelled({ start, end }: Span): string {
    return this.lines.source.slice(start, end);
  }

  /** Quoted if `like` is, or if it has to be. */
  string(text: string, like?: Value): string {
    const quote = like && this.lines.source.charAt(like.start);
    if (this.json || quote === '"' || /[\p{C}\u2028\u2029]/u.test(text)) return JSON.stringify(text);
    if (quote === "'") return `'${text.replaceAll("'", "''")}'`;
    const plain = !/[,[\]{}]/.test(text) && stringify(text, { lineWidth: 0, version: '1.1' }) === `${text}\n`;
    return plain ? text : JSON.stringify(text);
  }

  /** A bare number where the file's ids are bare numbers. */
  id(id: string, like?: Value): string {
    const bare = like && /^\d/.test(this.spelled(like)) && (this.json ? /^[1-9]\d*$/ : /^\d[\d.]*$/).test(id);
    return bare ? id : this.string(id, like);
  }

  pair([key, value]: NewPair): string {
    return `${this.string(key)}:${/^[\r\n]/.test(value) ? '' : ' '}${value}`;
  }

  inlineMapping(pairs: readonly NewPair[]): string {
    return `{ ${pairs.map((pair) => this.pair(pair)).join(', ')} }`;
  }

  /** Spaces up to the column of an offset. */
  margin(offset: number): string {
    return this.lines.lead(offset).replace(/\S/g, ' ');
  }

  startsLine(offset: number): boolean {
    let at = offset - 1;
    while (/[ \t]/.test(this.lines.source.charAt(at))) at--;
    return at < 0 || /[\r\n]/.test(this.lines.source.charAt(at));
  }

  setValue({ value, keyEnd }: Pair, text: string): Splice {
    const empty = value.start === value.end;
    const startsBelow = /^[\r\n]/.test(text);
    if (!empty && !startsBelow && (value.kind === 'scalar' || value.flow)) return replace(value, text);
    const start = this.lines.source.indexOf(':', keyEnd) + 1;
    return replace({ start, end: empty ? start : value.end }, startsBelow ? text : ` ${text}`);
  }

  addPair(mapping: Mapping, pair: NewPair): Splice {
    const last = mapping.pairs.at(-1);
    if (mapping.flow || !last) return this.addToFlow(mapping, last, [this.pair(pair)]);
    return insert(this.lines.lineAt(last.end).end, this.lines.below([this.margin(last.start) + this.pair(pair)]));
  }

  addItems(list: List, items: readonly string[]): Splice {
    const last = list.items.at(-1);
    if (list.flow || !last) return this.addToFlow(list, last, items);
    return insert(
      this.lines.lineAt(last.end).end,
      this.lines.below(items.map((item) => `${this.margin(list.start)}- ${item}`)),
    );
  }

  /** Removes some of a collection's children, with their commas or their lines. */
  remove(collection: List | Mapping, removed: ReadonlySet<Span>): Splice[] {
    const children: readonly Span[] = collection.kind === 'list' ? collection.items : collection.pairs;
    const lastKept = children.findLastIndex((child) => !removed.has(child));
    if (collection.flow && lastKept < 0) return [replace({ start: collection.start + 1, end: collection.end - 1 }, '')];
    return children.flatMap((child, at) => {
      if (!removed.has(child)) return [];
      if (collection.flow) {
        const start = at > lastKept ? (children[at - 1]?.end ?? child.start) : child.start;
        return replace({ start, end: at > lastKept ? child.end : (children[at + 1]?.start ?? child.end) }, '');
      }
      const start = collection.kind === 'list' ? this.lines.source.lastIndexOf('-', child.start - 1) : child.start;
      return replace(this.lines.whole({ start, end: child.end }), '');
    });
  }

  private addToFlow(collection: Span, last: Span | undefined, texts: readonly string[]): Splice {
    if (!last) return insert(collection.start + 1, texts.join(', '));
    const gap = this.startsLine(last.start) ? this.lines.eol + this.margin(last.start) : ' ';
    return insert(last.end, texts.map((text) => `,${gap}${text}`).join(''));
  }
}
