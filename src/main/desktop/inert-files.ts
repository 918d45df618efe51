// Which files the system may be given to open. Whatever is not listed here is taken to be a program.
import { lstatSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { readBytes } from '../system/files';
import { readPlain } from '../system/plain-files';

const TEXT_BYTES = 2 * 2 ** 20;
const SNIFFED_BYTES = 4096;
const ANY_EXECUTE = 0o111;

/** Some desktops go by a file's start and not its name, and would take these for a script, a page or a launcher. */
const NO_TEXT = /^(\xef\xbb\xbf)?\s*(#!|<|%!|MZ)|\[Desktop Entry\]|<(!doctype|html|head|body|script|svg)|\0/i;

const isText = (start: string): boolean => !NO_TEXT.test(start);
const begins = (signature: RegExp) => (start: string) => signature.test(start);

/** Each ending, with how a file that deserves it starts. */
const INERT = new Map<string, (start: string) => boolean>([
  ...['.txt', '.md', '.markdown', '.log', '.json', '.yaml', '.yml', '.toml'].map((ending) => [ending, isText] as const),
  ['.png', begins(/^\x89PNG/)],
  ['.jpg', begins(/^\xff\xd8\xff/)],
  ['.jpeg', begins(/^\xff\xd8\xff/)],
  ['.gif', begins(/^GIF8/)],
  ['.webp', begins(/^RIFF.{4}WEBP/s)],
]);

/** `path` has no links in it. */
export function isInert(path: string): boolean {
  const stats = lstatSync(path);
  const fits = INERT.get(extname(path).toLowerCase());
  // On Windows, what follows a colon is a stream of the file before it.
  if (!fits || !stats.isFile() || stats.mode & ANY_EXECUTE || basename(path).includes(':')) return false;
  return fits(readBytes(path, 0, SNIFFED_BYTES).toString('latin1'));
}

/** Undefined for a folder, and for a file that is too large or no text. */
export function textOf(path: string): string | undefined {
  const bytes = readPlain(path, TEXT_BYTES);
  return bytes?.includes(0) ? undefined : bytes?.toString('utf8');
}
