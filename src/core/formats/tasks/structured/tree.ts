import type { Span } from '../splice';

/** YAML and JSON in one shape. Every scalar is the text that the file spells, so `01` and `1.10` survive. */
export type Value = Scalar | List | Mapping;

export interface Scalar extends Span {
  kind: 'scalar';
  /** Empty for null. */
  text: string;
}

export interface List extends Span {
  kind: 'list';
  /** Written in brackets. */
  flow: boolean;
  items: Value[];
}

export interface Mapping extends Span {
  kind: 'mapping';
  flow: boolean;
  pairs: Pair[];
}

/** Spans from its key to the end of its value. */
export interface Pair extends Span {
  key: string;
  /** The key in lower case and without separators, so that `depends_on` and `dependsOn` are one name. */
  name: string;
  keyEnd: number;
  value: Value;
  /** Merged in from elsewhere by YAML's `<<`, so not to be changed in place. */
  inherited?: boolean;
}

export function pairOf(key: Scalar, value: Value): Pair {
  const name = key.text.toLowerCase().replace(/[-_ ]/g, '');
  return { key: key.text, name, start: key.start, keyEnd: key.end, end: Math.max(value.end, key.end), value };
}

/** The pair with the earliest of these names. */
export function pairIn(value: Value | undefined, names: readonly string[]): Pair | undefined {
  if (value?.kind !== 'mapping') return undefined;
  for (const name of names) {
    const pair = value.pairs.find((candidate) => candidate.name === name);
    if (pair) return pair;
  }
  return undefined;
}

export function textIn(value: Value | undefined, ...names: string[]): string {
  return textOf(pairIn(value, names)?.value);
}

export function itemsOf(value: Value | undefined): Value[] {
  return value?.kind === 'list' ? value.items : [];
}

export function textOf(value: Value | undefined): string {
  return value?.kind === 'scalar' ? value.text.trim() : '';
}
