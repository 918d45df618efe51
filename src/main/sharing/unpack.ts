import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import * as z from 'zod';
import { messageOf, Problem } from '../../core/problem';
import { seal } from '../engine/replay/stored-index';
import { sizeOf } from '../system/files';
import { privateStream } from '../system/private-files';
import { asVersion3 } from './casts';
import { JOURNAL_ENTRY, limitOf, MANIFEST, RUN_FILE_LIMITS } from './run-file';

const NOT_A_RUN = 'it is not a run that Ralph Studio exported';
const manifestSchema = z.object({ format: z.literal(MANIFEST.format), version: z.int() });

/** Unpacks an exported run. Its table of contents is judged first, so that a bad file is refused at once. */
export async function unpack(file: string, folder: string): Promise<void> {
  const zip = await openPromise(file, { autoClose: false }).catch(() => {
    throw new Problem(`${NOT_A_RUN}, or it was cut short`);
  });
  try {
    const entries = await contentsOf(zip, sizeOf(file));
    const manifest = entries.get(MANIFEST.name);
    if (!manifest) throw new Problem(NOT_A_RUN);
    await extract(zip, manifest, folder);
    const { data } = manifestSchema.safeParse(JSON.parse(readFileSync(join(folder, MANIFEST.name), 'utf8')));
    if (!data) throw new Problem(NOT_A_RUN);
    if (data.version !== MANIFEST.version) throw new Problem('a newer Ralph Studio exported it. Update to open it');
    for (const entry of entries.values()) if (entry !== manifest) await extract(zip, entry, folder);
    if (!existsSync(join(folder, JOURNAL_ENTRY))) throw new Problem('it holds no record of a run');
  } catch (error) {
    if (error instanceof Problem || (error as NodeJS.ErrnoException).syscall) throw error;
    const isEscape = /^(invalid relative path|absolute path)/.test(messageOf(error));
    throw new Problem(isEscape ? 'it names a file outside its own folder' : `it is damaged (${messageOf(error)})`);
  } finally {
    zip.close();
  }
}

async function contentsOf(zip: ZipFile, fileBytes: number): Promise<Map<string, Entry>> {
  if (zip.entryCount > RUN_FILE_LIMITS.entries) throw new Problem('it holds too many files');
  const most = Math.max(RUN_FILE_LIMITS.harmlessBytes, fileBytes * RUN_FILE_LIMITS.expansion);
  const entries = new Map<string, Entry>();
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    const limit = limitOf(entry.fileName);
    if (limit === undefined) continue;
    bytes += entry.uncompressedSize;
    if (bytes > RUN_FILE_LIMITS.bytes) throw new Problem('it would unpack to more than the limit of 4 GB');
    if (bytes > most) throw new Problem('it would unpack to hundreds of times its size, which no exported run does');
    if (entry.uncompressedSize > limit)
      throw new Problem(`its ${entry.fileName} is over the limit of ${limit / 2 ** 20} MB`);
    entries.set(entry.fileName, entry);
  }
  return entries;
}

async function extract(zip: ZipFile, entry: Entry, folder: string): Promise<void> {
  const path = join(folder, entry.fileName);
  const isCast = path.endsWith('.cast');
  mkdirSync(dirname(path), { recursive: true });
  const bytes = verified(await zip.openReadStreamPromise(entry), entry);
  await pipeline(isCast ? asVersion3(bytes) : bytes, privateStream(path)).catch((error: unknown) => {
    throw error instanceof Problem ? new Problem(`in its ${entry.fileName}, ${error.message}`) : error;
  });
  if (isCast) await seal(dirname(path));
}

/** yauzl holds an entry to its stated size, and leaves the checksum to us. */
async function* verified(bytes: AsyncIterable<Buffer>, entry: Entry): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const piece of bytes) {
    sum = crc32(piece, sum);
    yield piece;
  }
  if (sum !== entry.crc32) throw new Error(`${entry.fileName} does not match its checksum`);
}
