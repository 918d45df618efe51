// What a check's command leads to: package scripts, Make recipes and script files.
import { isMapping } from '../formats/mappings';
import { jsonIn } from '../formats/text';

const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|(ba|z|da)?sh|ruby|perl|php|source|\.)$/;
const LEADING = /^(\w+=.*|exec|env|time|npx|cross-env|uv|poetry|pipenv|run|if|then|do|!|@)$/;
const JUDGE_NAME = /(^|[/._-])(checks?|verify|validate|lint|ci|gate|smoke|assert|run_?tests?)([/._-]|$)/i;
const LOADING_FLAG =
  /(?:(?<=\b(?:node|tsx|mocha)\b[^;&|]*)\s(?:--require|-r|--import)|(?<=\b(?:mocha|jest|vitest|pytest)\b[^;&|]*)\s(?:--config|-c|--setupFiles\w*))[= ]['"]?(?:\.\/)?([\w./-]+)/g;
const LOADING_KEY =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|require)['"]?\s*:\s*(\[[^\]]*\]|[^'"\n]*['"][^'"]*['"])/g;

export function wordsOf(command: string): string[] {
  return command.split(/[\s;&|()<>'"@=]+/).map((word) => word.replace(/^\.\//, ''));
}

export function scriptsOf(packageJson: string | undefined): Map<string, string> {
  const manifest = jsonIn(packageJson?.trim() ?? '');
  const scripts = isMapping(manifest) && isMapping(manifest.scripts) ? manifest.scripts : {};
  return new Map(Object.entries(scripts).map(([name, script]) => [name, String(script)]));
}

/** The names of the scripts that these commands reach, near or far. */
export function scriptsReached(commands: string[], scripts: Map<string, string>): string[] {
  const [lines, reached] = [new Set(commands), new Set<string>()];
  for (const line of lines) {
    const words = wordsOf(line).map((word) => word.replace(/^(npm:|t$)/, (short) => (short === 't' ? 'test' : '')));
    const isNamed = (name: string): boolean =>
      words.some((word) => (word.includes(':*') ? name.startsWith(word.split('*', 1).join('')) : name === word));
    for (const [name, script] of scripts) {
      if (!isNamed(name) && !isNamed(name.replace(/^(pre|post)/, '')) && !/^((pre|post)?install|prepare)$/.test(name))
        continue;
      reached.add(name);
      lines.add(script);
    }
  }
  return [...reached];
}

/** The commands, and all that they lead to. `read` gives a file's text as it was before the work. */
export async function commandsBehind(
  commands: string[],
  read: (path: string) => Promise<string | undefined>,
): Promise<string[]> {
  const found = new Set(commands);
  for (const command of found) {
    if (/\b(npm|pnpm|yarn|bun|run-[sp]|node --run)\b/.test(command)) {
      const scripts = scriptsOf(await read('package.json'));
      for (const name of scriptsReached([command], scripts)) found.add(scripts.get(name) ?? '');
    }
    if (/\bmake\b/.test(command))
      for (const [recipe] of (await read('Makefile'))?.matchAll(/^\t.*/gm) ?? []) found.add(recipe.trim());
    for (const { path } of filesRunBy(command).filter((each) => /\.(ba)?sh$|(^|\/)[^.]+$/.test(each.path)))
      for (const line of (await read(path))?.split('\n') ?? []) if (!line.startsWith('#')) found.add(line);
  }
  return [...found];
}

/** `isExamined`: its output goes to another program, which does the judging. */
function filesRunBy(command: string): { path: string; isExamined: boolean }[] {
  return [...command.matchAll(/(\$\(|<\(|`)?([^;&|()`\n]+)(\|(?!\|))?/g)].flatMap(([, opening, part = '', pipe]) => {
    const words = part.trim().replace(/^@/, '').replace(/['"]/g, '').split(/\s+/);
    const [program = '', ...rest] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !LEADING.test(word)),
      ),
    );
    const isInterpreted = INTERPRETER.test(program.replace(/.*\//, '')) && !rest.some((word) => /^-[cemp]$/.test(word));
    const path = isInterpreted ? rest.find((word) => !word.startsWith('-')) : program.includes('/') ? program : '';
    const isExamined = Boolean(opening || (pipe && /\|\s*(e?grep|diff|cmp|jq)\b/.test(command)));
    return path && !path.startsWith('/') ? { path: path.replace(/^\.\//, ''), isExamined } : [];
  });
}

/** The script files that judge. One whose output is examined, or that the task names, is the thing that is judged. */
export function judgingScripts(behind: string[], task: string): string[] {
  const loaded = behind.flatMap((command) => [...command.matchAll(LOADING_FLAG)].flatMap(([, path]) => path ?? []));
  return behind
    .flatMap(filesRunBy)
    .filter(({ path, isExamined }) => JUDGE_NAME.test(path) || !(isExamined || task.includes(path.replace(/.*\//, ''))))
    .map(({ path }) => path)
    .concat(loaded);
}

/** What a JavaScript runner's settings have it load before the tests: from their folder, and perhaps with no extension. */
export function setUpFilesIn(name: string, text: string): string[] {
  const manifest = name === 'package.json' ? jsonIn(text.trim()) : undefined;
  const settings = isMapping(manifest) ? JSON.stringify([manifest.jest, manifest.mocha, manifest.ava]) : text;
  return [...settings.matchAll(LOADING_KEY)].flatMap(([, value = '']) =>
    [...value.matchAll(/['"](?:<rootDir>\/)?([^'"]+)['"]/g)].flatMap(([, path]) => path ?? []),
  );
}
