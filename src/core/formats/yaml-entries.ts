// Where each entry of a YAML text stands.
import { isCollection, isMap, isNode, isPair, isScalar, isSeq, type YAMLMap, type YAMLSeq } from 'yaml';

/** A key with its value, or an item of a list. */
export interface Entry {
  key?: string;
  value: unknown;
  /** How the value is written: as a collection, or as this type of scalar. An alias has none. */
  form?: string;
  /** It stands between brackets or braces. */
  inFlow: boolean;
  /** Where the comment lines directly above it begin. */
  start: number;
  /** Where its key or dash is. */
  head: number;
  keyEnd: number;
  valueEnd: number;
  /** In block style, the end of its last line. */
  end: number;
  column: number;
  /** Empty unless its value is a collection that is written out here. */
  children: Entry[];
}

/** The whole text as one entry. */
export function rootOf(text: string, node: unknown, value: unknown): Entry {
  const [end, children] = [text.length, entriesOf(text, node, value)];
  return {
    value,
    form: formOf(node),
    inFlow: false,
    start: 0,
    head: 0,
    keyEnd: 0,
    valueEnd: end,
    end,
    column: 0,
    children,
  };
}

function entriesOf(text: string, node: unknown, data: unknown): Entry[] {
  if (!isCollection(node)) return [];
  const { flow: inFlow = false, items } = node as YAMLMap | YAMLSeq;
  const entries: Entry[] = [];
  for (const [at, item] of items.entries()) {
    const [keyNode, inner] = isPair(item) ? [item.key, item.value] : [undefined, item];
    const key = isPair(item)
      ? isScalar(keyNode) && typeof keyNode.value === 'symbol'
        ? '<<'
        : String(keyNode)
      : undefined;
    const value = (data as Record<string, unknown> | null | undefined)?.[key ?? at];
    const head = isSeq(node) && !inFlow ? dashAfter(text, node, entries.at(-1)) : rangeOf(keyNode ?? inner)[0];
    const keyEnd = Math.max(head, rangeOf(keyNode)[1]);
    const column = inFlow ? 0 : head - lineStart(text, head);
    const children = entriesOf(text, inner, value);
    const last = children.at(-1);
    const valueEnd = last && !last.inFlow ? last.end : Math.max(keyEnd, endOf(text, inner));
    const [start, end] = inFlow ? [head, valueEnd] : [commentsAbove(text, head, column), lineEnd(text, valueEnd)];
    entries.push({ key, value, form: formOf(inner), inFlow, start, head, keyEnd, valueEnd, end, column, children });
  }
  return entries;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function commentsAbove(text: string, head: number, column: number): number {
  const indent = ' '.repeat(column);
  let start = head - column;
  if (!text.startsWith(indent, start)) return head;
  while (start > 0 && text.startsWith(`${indent}#`, lineStart(text, start - 1))) start = lineStart(text, start - 1);
  return start + column;
}

function lineStart(text: string, offset: number): number {
  return offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
}

function dashAfter(text: string, list: unknown, previous?: Entry): number {
  if (!previous) return rangeOf(list)[0];
  return text.indexOf(`\n${' '.repeat(previous.column)}-`, previous.end) + 1 + previous.column;
}

/** Just after the value's last character. */
function endOf(text: string, node: unknown): number {
  const [start, end] = rangeOf(node);
  if (/^[|>]\d?\+/.test(text.slice(start, Math.min(end, start + 3)))) return end - 1;
  let last = end;
  while (last > start && ' \t\n'.includes(text.charAt(last - 1))) last -= 1;
  return last;
}

function formOf(node: unknown): string | undefined {
  return isMap(node) ? 'map' : isSeq(node) ? 'seq' : isScalar(node) ? node.type : undefined;
}

function rangeOf(node: unknown): readonly [number, number, ...number[]] {
  return (isNode(node) && node.range) || [0, 0];
}
