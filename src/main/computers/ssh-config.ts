// The hosts that the person's SSH config names. What each one means is left to ssh.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse, resolve, sep } from 'node:path';
import { parseHost } from '../../core/computers/host';
import { LIMITS } from '../../core/limits';
import { attempt, textIfAny } from '../system/attempt';
import type { Environment } from '../system/environment';

/** In the config's order. Patterns are left out, as they name no one computer. */
export function configuredHosts(env: Environment): string[] {
  const home = env.HOME || homedir();
  const seen = new Set<string>();
  const hostsIn = (file: string): string[] => {
    const real = attempt(() => realpathSync(file));
    if (!real || seen.has(real)) return [];
    seen.add(real);
    return linesOf(real).flatMap(({ keyword, words }) => {
      if (keyword === 'host') return words.filter(isAlias);
      if (keyword !== 'include') return [];
      const paths = words.map((word) =>
        resolve(
          home,
          '.ssh',
          word.replace(/^(~|%d)(?=[\\/])/, () => home),
        ),
      );
      return paths.flatMap(matching).flatMap(hostsIn);
    });
  };
  return [...new Set(hostsIn(join(home, '.ssh', 'config')))];
}

function isAlias(word: string): boolean {
  const parts = parseHost(word);
  return typeof parts !== 'string' && parts.address === word;
}

function linesOf(file: string): { keyword: string; words: string[] }[] {
  const stats = statSync(file);
  const text = stats.isFile() && stats.size <= LIMITS.configBytes ? (textIfAny(file) ?? '') : '';
  return text.split(/\r?\n/).map((line) => {
    const [, keyword = '', rest = ''] = /^(\w+)[\s=]+(.*)$/.exec(line.trim()) ?? [];
    const words = [...rest.matchAll(/"([^"]*)"|'([^']*)'|#.*|\S+/g)].filter(([word]) => !word.startsWith('#'));
    return { keyword: keyword.toLowerCase(), words: words.map(([word, double, single]) => double ?? single ?? word) };
  });
}

/** The paths that a pattern with `*`, `?` or `[…]` stands for. */
function matching(pattern: string): string[] {
  const { root } = parse(pattern);
  let paths = [root];
  for (const part of pattern.slice(root.length).split(sep))
    paths = paths.flatMap((folder) => namesLike(part, folder).map((name) => join(folder, name)));
  return paths;
}

function namesLike(part: string, folder: string): string[] {
  if (!/[*?[]/.test(part)) return [part];
  const source = part
    .replace(/[.+^$(){}|\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.')
    .replaceAll('[!', '[^');
  const like = attempt(() => new RegExp(`^${part.startsWith('.') ? '' : '(?!\\.)'}${source}$`));
  return (attempt(() => readdirSync(folder)) ?? []).filter((name) => like?.test(name)).sort();
}
