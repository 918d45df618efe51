import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import * as z from 'zod';
import { LIMITS } from '../../core/limits';
import { messageOf, Problem } from '../../core/problem';
import { causeOf, readText } from './files';
import { makePrivateFolder, PRIVATE_FILE } from './private-files';

const VERSION = 1;
const envelope = z.looseObject({ version: z.literal(VERSION, 'it was written by a newer Ralph Studio') });

/** One of the app's own JSON files. A missing one reads as the schema's defaults. */
export function readStored<T>(path: string, schema: z.ZodType<T>): T {
  if (!existsSync(path)) return schema.parse({});
  const text = readText(path, LIMITS.configBytes);
  try {
    return schema.parse(envelope.parse(JSON.parse(text.trim())));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(`Cannot use ${path}. Mend or delete it. ${cause}`);
  }
}

export function writeStored(path: string, value: object): void {
  save(path, `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`, { isPrivate: true });
}

/** Refuses a text that would be too large to read back. */
export function requireFit(name: string, text: string, maxBytes: number): void {
  if (Buffer.byteLength(text) > maxBytes)
    throw new Problem(`${name} would be larger than the limit of ${maxBytes / 2 ** 20} MB.`);
}

/** All of the text or, on failure, none of it. */
export function save(path: string, text: string, { isPrivate = false }: { isPrivate?: boolean } = {}): void {
  try {
    if (isPrivate) makePrivateFolder(dirname(path));
    writeAtomically(path, text, isPrivate ? PRIVATE_FILE : {});
  } catch (error) {
    throw new Problem(`Cannot save ${path}: ${causeOf(error)}.`);
  }
}
