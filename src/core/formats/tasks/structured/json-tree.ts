import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { Problem } from '../../../problem';
import type { Lines } from '../lines';
import type { Span } from '../splice';
import { pairOf, type Scalar, type Value } from './tree';

export function jsonTree(lines: Lines): Value | undefined {
  return parse(lines, { start: 0, end: lines.source.length });
}

/** A value on each line, as one list. */
export function jsonLinesTree(lines: Lines): Value {
  const items = lines.spans.flatMap((span) => (span.end > span.start && parse(lines, span)) || []);
  return { kind: 'list', start: 0, end: lines.source.length, flow: false, items };
}

function parse(lines: Lines, { start, end }: Span): Value | undefined {
  const source = lines.source.slice(start, end);
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Problem(`Line ${lines.numberAt(start + error.offset)}: this is not valid JSON (${cause}).`);
  }
  return root && convert(root, lines.source, start);
}

function convert(node: Node, source: string, base: number): Value {
  const { offset, children = [] } = node;
  const start = base + offset;
  const end = start + node.length;
  if (node.type === 'array')
    return { kind: 'list', start, end, flow: true, items: children.map((item) => convert(item, source, base)) };
  if (node.type !== 'object') return scalarOf(node, source, base);
  const pairs = children.flatMap(({ children: [key, value] = [] }) =>
    key && value ? pairOf(scalarOf(key, source, base), convert(value, source, base)) : [],
  );
  return { kind: 'mapping', start, end, flow: true, pairs };
}

function scalarOf({ type, offset, length, value }: Node, source: string, base: number): Scalar {
  const start = base + offset;
  const end = start + length;
  return {
    kind: 'scalar',
    start,
    end,
    text: type === 'string' ? value : type === 'null' ? '' : source.slice(start, end),
  };
}
