import { isPair, isScalar, isSeq, visit } from 'yaml';
import * as z from 'zod';
import { CHECK_CHOICES } from '../flow/checks';
import { flowFileSchema } from '../flow/schema';
import { yamlDocument } from '../formats/yaml-document';
import type { FlowOutline } from './draft';

type Schema = z.core.JSONSchema.JSONSchema;

export interface Completion {
  start: number;
  end: number;
  label: string;
  text: string;
  about?: string;
}

const MARK = 'cursor-stands-here';
const ROUTES = ['on_fail', 'next', 'freeze'];
const LINKS = ['feeds', 'fed_by', 'forward', 'produces', 'findings', 'loop'];
const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  integer: 'number',
  number: 'number',
  boolean: 'true or false',
  array: 'list',
  object: 'settings',
};

let flowSchema: Schema | undefined;

/** The keys or values that fit at this place of a `ralphflow.yaml`, which may be half written. */
export function completionsAt(source: string, offset: number, outline: FlowOutline): Completion[] {
  const line = source.slice(source.lastIndexOf('\n', offset - 1) + 1, offset);
  const typed = /[\w-]*$/.exec(line)?.[0].replace(/^-+/, '') ?? '';
  const start = offset - typed.length;
  const end = offset + (/^[\w-]*/.exec(source.slice(offset))?.[0].length ?? 0);
  const lead = line.slice(0, line.length - typed.length);
  const isValue = /(:\s+|\[[^\]{]*)$/.test(lead);
  if (!isValue && !/(^\s*|-\s+|[{,]\s*)$/.test(lead)) return [];

  const colon = isValue || source[end] === ':' ? '' : ': ';
  const found = locate(source.slice(0, start) + MARK + colon + source.slice(end));
  if (!found) return [];
  flowSchema ??= z.toJSONSchema(flowFileSchema, { io: 'input', unrepresentable: 'any' });
  const schemas = found.path.reduce((parents, step) => parents.flatMap((each) => below(each, step)), [flowSchema]);
  const keys = schemas.flatMap(({ properties = {} }) => (isValue ? [] : Object.entries(properties)));
  if (keys.length === 0)
    return valuesFor(found.path, schemas, outline).map((label) => ({ start, end, label, text: label }));
  return keys
    .filter(([key]) => !found.siblings.includes(key))
    .map(([label, schema]) => ({ start, end, label, text: label + colon, about: describe(schema as Schema) }));
}

/** The way to the mark: to its value or, if it is a key, to the mapping that has it. */
function locate(marked: string): { path: (string | number)[]; siblings: string[] } | undefined {
  let found: ReturnType<typeof locate>;
  visit(yamlDocument(marked).document, {
    Scalar(role, { value }, ancestors): symbol | undefined {
      if (value !== MARK) return undefined;
      const above = role === 'key' ? ancestors.slice(0, -1) : ancestors;
      const path = above.flatMap((node): (string | number)[] =>
        isPair(node) ? [String(node.key)] : isSeq(node) ? [0] : [],
      );
      const parent = above.at(-1);
      const pairs = parent && 'items' in parent ? parent.items : [];
      found = { path, siblings: pairs.flatMap((pair) => (isPair(pair) && isScalar(pair.key) ? String(pair.key) : [])) };
      return visit.BREAK;
    },
  });
  return found;
}

function below({ properties, additionalProperties, items }: Schema, step: string | number): Schema[] {
  const child = typeof step === 'number' ? items : (properties?.[step] ?? additionalProperties);
  return typeof child === 'object' && !Array.isArray(child) ? (child.anyOf ?? [child]) : [];
}

function valuesFor(path: (string | number)[], schemas: Schema[], { loops }: FlowOutline): string[] {
  const [, loop = ''] = path;
  const key = schemas.length ? String(path.findLast((step) => typeof step === 'string')) : '';
  const stages = loops[loop]?.stages.map(({ name }) => String(name)) ?? [];
  return [
    ...(ROUTES.includes(key) ? stages : []),
    ...(key === 'next' ? ['end'] : []),
    ...(key === 'items' ? ['once'] : []),
    ...(key === 'check' || key === 'run' ? CHECK_CHOICES : []),
    ...(LINKS.includes(key) ? Object.keys(loops) : []),
    ...schemas.flatMap((schema) => (schema.type === 'boolean' ? ['true', 'false'] : (schema.enum?.map(String) ?? []))),
  ];
}

function describe({ anyOf, type, enum: choices }: Schema): string {
  return choices?.join(', ') ?? anyOf?.map(describe).join(', or ') ?? TYPE_WORDS[String(type)] ?? '';
}
