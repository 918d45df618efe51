// For which kinds of file it can be believed that one which was not seen did not run.
import { existsSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { type Found, valuesOf } from './findings';
import { OTHER_RUNTIMES } from './hook/protocol';
import type { Project } from './project';

const JAVASCRIPT = ['.js', '.cjs', '.mjs', '.jsx'];
const TYPESCRIPT = ['.ts', '.cts', '.mts', '.tsx'];
const BUILD_FOLDER = /(^|\/)(dist|build|out|\.next|\.output|\.svelte-kit)\//;
const ISOLATED_PYTHON = /\b(tox|docker)\b|\bpython[\d.]* -\w*[IES]\b/;

export interface Evidence {
  project: Project;
  findings: Found[];
  ran: string[];
  command: string;
  startedMs: number;
}

export function watchedExtensions(evidence: Evidence): string[] {
  const { findings, ran, command } = evidence;
  const [watched, blind] = [valuesOf(findings, 'watched'), valuesOf(findings, 'blind')];
  const isWatched = (language: string): boolean => watched.includes(language) && !blind.includes(language);
  const seesPython = ran.some((path) => path.endsWith('.py')) && !ISOLATED_PYTHON.test(command);
  return [
    ...(blind.includes('node') ? [] : nodeExtensions(evidence)),
    ...(seesPython && !blind.includes('python') ? ['.py'] : []),
    ...(isWatched('go') ? ['.go'] : []),
    ...(isWatched('rust') ? ['.rs'] : []),
  ];
}

function nodeExtensions({ project, findings, ran, command, startedMs }: Evidence): string[] {
  const ended = new Set(valuesOf(findings, 'ended'));
  const killed = findings.flatMap(({ began, main }) => (began && main && !ended.has(began) ? [main] : []));
  const expected = project.sourcesAmong([...killed, ...valuesOf(findings, 'imported')]);
  if (OTHER_RUNTIMES.test(command) || expected.some((path) => !ran.includes(path))) return [];

  const scripts = ran.filter((path) => JAVASCRIPT.includes(extname(path)));
  const isBuilt = (path: string): boolean =>
    BUILD_FOLDER.test(path) ||
    existsSync(join(project.root, `${path}.map`)) ||
    (statSync(join(project.root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > startedMs;
  if (scripts.some(isBuilt)) return [];

  const isCompiled = (path: string): boolean =>
    ['.ts', '.d.ts'].some((ending) => existsSync(join(project.root, path.replace(/\.\w+$/, ending))));
  const runsTypeScript = ran.some((path) => TYPESCRIPT.includes(extname(path))) && !scripts.some(isCompiled);
  return runsTypeScript ? [...JAVASCRIPT, ...TYPESCRIPT] : JAVASCRIPT;
}
