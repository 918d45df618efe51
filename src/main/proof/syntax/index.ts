// Finds the changed files that the project's own toolchain cannot parse. A false alarm is far worse than a miss.
import { realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { withoutControls } from '../../../core/formats/text';
import type { Environment } from '../../system/environment';
import { outputOf } from '../../system/program';
import { parseGo } from './go';
import { parseJavaScript } from './javascript';
import { parseManifests } from './manifest';
import { parsePython } from './python';
import { parseRust } from './rust';
import { parseShell } from './shell';
import { isTemplate, sourceAt } from './sources';
import { Toolchain } from './toolchain';
import type { Fault, Language, Source } from './types';

const LIMIT_MS = 30_000;
const MOST_CHARACTERS = 200;
type Parser = (sources: Source[], toolchain: Toolchain) => Promise<Fault[]>;

const PARSERS: Record<Language, Parser> = {
  javascript: parseJavaScript,
  python: parsePython,
  go: parseGo,
  rust: parseRust,
  shell: parseShell,
  manifest: parseManifests,
};

/** `paths` lead from `root`. No file is run and none is written. What is not judged in time passes. */
export async function unparsable(
  root: string,
  paths: string[],
  env: Environment,
  { limitMs = LIMIT_MS, start = outputOf }: { limitMs?: number; start?: typeof outputOf } = {},
): Promise<{ path: string; message: string }[]> {
  const real = realpathSync(root);
  const sources = [...new Set(paths)].flatMap((path) => sourceAt(real, path) ?? []);
  const toolchain = new Toolchain(real, env, limitMs, start);
  const found = await Promise.all(
    Object.entries(PARSERS).map(([language, parse]) =>
      parse(
        sources.filter((source) => source.language === language),
        toolchain,
      ),
    ),
  );
  // A file's later faults mostly follow from its first.
  const first = new Map(
    found
      .flat()
      .reverse()
      .map((fault) => [resolve(real, fault.file), fault]),
  );
  return sources.flatMap((source) => {
    const fault = first.get(resolve(real, source.path));
    return fault && !isTemplate(source) ? { path: source.path, message: wordsFor(fault, real) } : [];
  });
}

function wordsFor({ line, cause }: Fault, root: string): string {
  const plain = withoutControls(cause.replaceAll(root + sep, ''))
    .replace(/\s+/g, ' ')
    .trim();
  return `Line ${line}: ${plain.slice(0, MOST_CHARACTERS)}`;
}
