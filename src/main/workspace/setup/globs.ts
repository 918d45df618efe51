// The patterns of workspaces and of .gitignore.
import { posix } from 'node:path';
import { attempt } from '../../system/attempt';
import { type Folder, namesIn, textOf } from './folder';

const SIGNS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
/** The lock file speaks for members beyond this. */
const MOST_LOOKS = 1000;

function matches(pattern: string, way: string): boolean {
  const source = pattern
    .replace(/\*\*\/?|[*?.+^$()|\\]/g, (sign) => SIGNS[sign] ?? `\\${sign}`)
    .replace(/\{([^}]*)\}/g, (_, choices: string) => `(?:${choices.replaceAll(',', '|')})`);
  return attempt(() => new RegExp(`^${source}$`).test(way)) ?? false;
}

const tidy = (pattern: string): string => posix.normalize(pattern).replace(/\/$/, '');

/** A pattern that starts with `!` leaves out. */
export function isMember(root: Folder, patterns: string[], folder: Folder): boolean {
  const hits = patterns.filter((pattern) => matches(tidy(pattern.replace(/^!/, '')), root.wayTo(folder)));
  return hits.length > 0 && !hits.some((pattern) => pattern.startsWith('!'));
}

/** `**` stops at a package, whose sources are most of the tree. */
export function membersOf(root: Folder, patterns: string[], manifest: string): Folder[] {
  let looks = 0;
  const expand = (folder: Folder, [part, ...rest]: string[]): Folder[] => {
    if (++looks > MOST_LOOKS) return [];
    if (part === undefined) return folder.way !== root.way && folder.has(manifest) ? [folder] : [];
    if (!/[*?{[]/.test(part)) return expand(folder.child(part), rest);
    const inner = namesIn(folder.path, MOST_LOOKS, 'folders').filter((name) => !/^(\.|node_modules$)/.test(name));
    return inner.flatMap((name) => {
      const child = folder.child(name);
      if (part !== '**') return matches(part, name) ? expand(child, rest) : [];
      return expand(child, child.has(manifest) ? [] : [part, ...rest]);
    });
  };
  return patterns
    .flatMap((pattern) => (pattern.startsWith('!') ? [] : expand(root, tidy(pattern).split('/'))))
    .filter((folder) => isMember(root, patterns, folder));
}

/** By the repository's own rules. Asking git would take a process. */
export function isIgnored(folder: Folder, name: string): boolean {
  const lineage = folder.lineage.reverse();
  const excluded = textOf(`${folder.places.original}/.git/info/exclude`);
  const rules = lineage.flatMap((above, depth) => {
    const way = above.wayTo(folder.child(name));
    return `${depth ? '' : excluded}\n${above.text('.gitignore')}`.split('\n').filter((line) => {
      const pattern = line.trimEnd().replace(/^!/, '');
      return pattern.includes('/') ? matches(pattern.replace(/^\//, ''), way) : matches(pattern, name);
    });
  });
  return rules.at(-1)?.startsWith('!') === false;
}
