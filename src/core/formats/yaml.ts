import type { z } from 'zod';
import { messageOf, Problem } from '../problem';
import { plainText } from './line-ends';
import { yamlDocument } from './yaml-document';
import { type Entry, lineEnd, rootOf } from './yaml-entries';

export type YamlPath = readonly PropertyKey[];

export interface ParsedYaml {
  /** With LF line ends and without a BOM. The entries' offsets count in this. */
  text: string;
  root: Entry;
  /** Plain JSON, shared between callers. */
  data: unknown;
  broken?: { line: number; cause: string };
}

let latest: ParsedYaml | undefined;

/** The last result is kept: in the builder, an edit's check, the drawing and the next edit all read the same text. */
export function parseYaml(source: string): ParsedYaml {
  const text = plainText(source);
  if (latest?.text !== text) latest = parse(text);
  return latest;
}

function parse(text: string): ParsedYaml {
  const { document, fault } = yamlDocument(text);
  try {
    if (fault) throw fault;
    // The aliases have been weighed. The library would count them, and refuse a setting that a hundred stages share.
    const data = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: -1 }) ?? {}));
    return { text, root: rootOf(text, document.contents, data), data };
  } catch (error) {
    const offset = fault?.offset ?? 0;
    const broken = { line: lineAt(text, offset), cause: messageOf(error) + hintAt(text, offset) };
    return { text, root: rootOf(text, undefined, undefined), data: undefined, broken };
  }
}

/** Parses and validates a YAML file. Any refusal names the file, the line and the cause. */
export function readYaml<T>(file: string, source: string, schema: z.ZodType<T>): T {
  const { data, broken } = parseYaml(source);
  if (broken) throw new Problem(`${file}, line ${broken.line}: ${broken.cause}`);
  const parsed = checkValues(schema, structuredClone(data));
  if (parsed.success) return parsed.data;

  const { path = [], message = 'is not valid' } = parsed.error.issues[0] ?? {};
  throw problemAt(file, source, path, path.length ? `${path.join('.')}: ${message}` : message);
}

export function checkValues<T>(schema: z.ZodType<T>, data: unknown): z.ZodSafeParseResult<T> {
  return schema.safeParse(data, { error: ({ input }) => (input === undefined ? 'it is missing' : undefined) });
}

export function problemAt(file: string, source: string, path: YamlPath, cause: string): Problem {
  const parsed = parseYaml(source);
  const hint = hintAt(parsed.text, offsetOf(parsed.root, path));
  return new Problem(`${file}, line ${lineOf(parsed, path)}: ${cause}${hint}`);
}

/** The line of the entry at `path` or, if there is none, of the nearest one above it. */
export function lineOf({ text, root }: ParsedYaml, path: YamlPath): number {
  return lineAt(text, offsetOf(root, path));
}

function offsetOf({ head, children }: Entry, [step, ...rest]: YamlPath): number {
  const child = children.find(({ key }, at) => (key ?? String(at)) === String(step));
  return child && step !== undefined ? offsetOf(child, rest) : head;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function hintAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, lineEnd(text, offset));
  return line.includes('\u00a0') ? '. The line holds a no-break space: type a plain one in its place.' : '';
}
