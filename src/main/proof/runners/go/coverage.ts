import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { answerOf } from '../shim/child';
import type { GoFlags } from './flags';

/** A module that `replace` points at may be a folder of the project. It has no coverage, so being built in is all that is known. */
const LISTING = `{{if .Module}}{{if or .Module.Main .Module.Replace}}{{.Dir}}{{range .GoFiles}}\t{{.}}{{end}}{{range .CgoFiles}}\t{{.}}{{end}}{{end}}{{end}}`;

/** Of the files that were built into the tests, those that have no statements or of which one ran. */
export function filesThatRan(
  profile: string,
  tested: string[],
  flags: GoFlags,
  cwd: string,
  folderOf: (name: string) => string | undefined,
): string[] | undefined {
  const hasRun = new Map<string, boolean>();
  for (const [, name = '', statements, count] of readFileSync(profile, 'utf8').matchAll(/^(.+):\S+ (\d+) (\d+)$/gm)) {
    const path = join(folderOf(dirname(name)) ?? '', basename(name));
    if (statements !== '0' || count !== '0') hasRun.set(path, hasRun.get(path) || count !== '0');
  }

  const chosen = ['tags', 'mod', 'modfile'].flatMap((name) => (flags.has(name) ? `-${name}=${flags.value(name)}` : []));
  const race = flags.has('race') ? ['-race'] : [];
  const listing = answerOf('go', ['list', '-e', '-deps', '-test', ...chosen, ...race, '-f', LISTING, ...tested], cwd);
  if (!listing) return undefined;
  const built = listing.split('\n').flatMap((line) => {
    const [folder = '', ...names] = line.split('\t');
    return names.map((name) => join(folder, name));
  });
  return [...new Set(built)].filter((path) => hasRun.get(path) ?? true);
}
