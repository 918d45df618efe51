import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../system/attempt';
import { readPlain } from '../../system/plain-files';
import { FINDINGS_FILE } from './hook/protocol';

const MOST_BYTES = 256 * 2 ** 20;

const text = z.string().optional();
const line = z.object({
  test: z
    .object({
      name: z.string(),
      file: text,
      status: z.enum(['passed', 'failed', 'skipped']),
      message: text,
      isWhole: z.boolean().optional(),
    })
    .optional(),
  ran: text,
  imported: text,
  exit: text,
  watched: text,
  blind: text,
  began: text,
  main: text,
  ended: text,
});

/** A `Finding`, as it is read back. */
export type Found = z.infer<typeof line>;

/** A line may be torn by a kill, and any of the check's processes could have written to the file. */
export function readFindings(folder: string): Found[] {
  const written = readPlain(join(folder, FINDINGS_FILE), MOST_BYTES)?.toString() ?? '';
  return written.split('\n').flatMap((json) => (json && attempt(() => line.parse(JSON.parse(json)))) || []);
}

export function valuesOf<Key extends keyof Found>(findings: Found[], key: Key): NonNullable<Found[Key]>[] {
  return [...new Set(findings.flatMap((finding) => finding[key] ?? []))] as NonNullable<Found[Key]>[];
}
