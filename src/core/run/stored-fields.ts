// Where the journal holds a field of an item otherwise than the code does. Released journals fix its side.
import type { Item } from './state';

/** The journal has no value for these while they are empty. */
export const UNWRITTEN = {
  remarks: [],
  heard: 0,
  blocks: [],
  failures: [],
  flaky: [],
  refusals: [],
} satisfies Partial<Item>;

export function toStored(field: string, value: unknown): unknown {
  return field in UNWRITTEN && JSON.stringify(value) === JSON.stringify(fromStored(field, null)) ? undefined : value;
}

export function fromStored(field: string, value: unknown): unknown {
  return value ?? Reflect.get(UNWRITTEN, field);
}
