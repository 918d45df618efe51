// Which files are nobody's work, and which must never enter a commit.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LeftOut } from '../../core/run/events';
import { readBytes } from '../system/files';
import { existing } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import { fileAbove, statsOf } from '../system/git/trees';

export const LARGE_BYTES = 10 * 2 ** 20;
const PEEK_BYTES = 16 * 1024;

/** Nobody writes these by hand. */
const MADE_FOLDER =
  /^(node_modules|bower_components|\.venv|__pycache__|__pypackages__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.tox|\.nox|\.eggs|.+\.egg-info|htmlcov|\.nyc_output|\.next|\.nuxt|\.svelte-kit|\.turbo|\.parcel-cache|\.pnpm-store|\.gradle|\.terraform|\.ipynb_checkpoints)$/;
const MADE_FILE =
  /^(\.DS_Store|Thumbs\.db|\.coverage(\..+\.\d+.*)?|\.eslintcache|lcov\.info|.+\.(pyc|pyo|tsbuildinfo))$/;
/** Where the project ignores them, these are build output, caches or scratch. */
const OUTPUT_FOLDER =
  /^(_build|lib-cov|\.te?mp|Pods|DerivedData|test-results|playwright-report|storybook-static|_site|\.output|\.vite|\.yarn|\.angular|\.expo|\.vercel|\.wrangler|\.direnv|\.bundle|\.dart_tool|\.idea|\.vs|\.build|cmake-build-.*|staticfiles|\.astro|\.docusaurus|\.nx|\.swc|\.serverless|\..*[cC]ache)$/;
/** So are these, but deep in the sources a broad ignore rule may have caught a folder that an agent wrote by hand. */
const OUTPUT_WORD = /^(dist|target|obj|coverage|logs?|venv|.*[cC]ache)$/;
/** These mostly are, and now and then hold a script or a result that was asked for. */
const DOUBTFUL_WORD = /^(build|out|te?mp|vendor)$/;
/** And these are, beside a file of the tool that fills them. */
const TOOL_FOLDERS: Record<string, RegExp> = {
  bin: /\.(cs|fs|vb)proj$|^(\.classpath|pom\.xml|build\.gradle.*)$/,
  deps: /^mix\.exs$/,
  es: /^(tsconfig.*|\.babelrc.*|babel\.config\..+)$/,
  lib: /^(tsconfig.*|\.babelrc.*|babel\.config\..+)$/,
  site: /^mkdocs\.ya?ml$/,
};
const SOURCE_FOLDER = /^(src|lib|app|pkg|internal|cmd|scripts)$/;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|Makefile|CMakeLists\.txt|.+\.(cs|fs)proj)$/;
const FIXTURES = /(^|\/)(_*fixtures?_*|testdata)\//;
const OUTPUT_FILE =
  /^(.*[cC]ache|(junit|coverage|cover)\.\w+|\.pnp\..+|next-env\.d\.ts|(package-lock\.json|yarn\.lock|pnpm-lock\.yaml|Cargo\.lock|uv\.lock|Gemfile\.lock)|_version\.py|.+(\.(log|tmp|bak|orig|swp|pid|o|a|d|aux|so|dylib|dll|exe|class|map|out|prof|tgz)|~))$/;
const COVERAGE_REPORT = /^(lcov.*|clover\.xml|cobertura.*|coverage.*\.(json|xml)|index\.html)$/;
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|c|cc|cpp|h|cs|php|vue|svelte|md)$/;

const ENV_FILE = /^(\.(env|dev\.vars)(\..+)?|.+\.env)$/i;
const EXAMPLE = /(^|[._-])(example|sample|template|dist|defaults?|schema)([._-]|$)|\.(d\.ts|[cm]?[jt]s)$/i;
const SECRET_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|\.?credentials(\.json)?|client_secret.*\.json|.+\.(p12|pfx|jks|keystore))$/i;
const SECRET_CONTENT = /^-----BEGIN [A-Z ]*PRIVATE KEY|^\s*\{[^}]*"private_key"\s*:\s*"-----BEGIN/;

export function isSecret(root: string, path: string): boolean {
  const name = basename(path);
  if (SECRET_FILE.test(name) || (ENV_FILE.test(name) && !EXAMPLE.test(name))) return true;
  if (SOURCE.test(name) || !statsOf(join(root, path))?.isFile()) return false;
  const start = readBytes(join(root, path), 0, PEEK_BYTES).toString('latin1');
  if (name === '.npmrc') return /_(auth\w*|password)\s*=\s*[^$\s]/.test(start);
  if (name === '.envrc') return /(token|secret|key|password)\w*=["']?[^$\s"']/i.test(start);
  return /\.(pem|key)$/i.test(name) ? start.includes('PRIVATE KEY') : SECRET_CONTENT.test(start);
}

export function isEnvironment(folder: string): boolean {
  return ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(folder, name)));
}

function holds(folder: string, name: RegExp): boolean {
  return readdirSync(folder).some((each) => name.test(each));
}

/** What an agent's own program keeps in a project. */
export function isAgentsOwn(path: string): boolean {
  return /(^|\/)\.(claude|codex|gemini|opencode|pi)\/|(^|\/)\.aider/.test(path);
}

function isMadeFolder(root: string, path: string): boolean {
  const [name, folder] = [basename(path), join(root, path)];
  if (name === 'node_modules' && FIXTURES.test(path)) return false;
  if (MADE_FOLDER.test(name) || isEnvironment(folder) || existsSync(join(folder, 'CACHEDIR.TAG'))) return true;
  if (name !== 'coverage' || !statsOf(folder)?.isDirectory()) return false;
  const names = readdirSync(folder);
  const isAtTop = !path.replace(/\/$/, '').includes('/') || holds(join(folder, '..'), MANIFEST);
  return names.some((each) => COVERAGE_REPORT.test(each)) || (isAtTop && !names.some((each) => SOURCE.test(each)));
}

/**
 * For a path that git ignores: it is a cache, an environment or build output. A folder ends in a slash.
 * With `isStrict`, a doubt counts against it.
 */
export function isOutput(root: string, path: string, isStrict = false): boolean {
  const parts = path.split('/');
  const name = parts.pop() ?? '';
  const isAmongSources = (parents: string[]): boolean =>
    parents.some((part) => SOURCE_FOLDER.test(part)) && !holds(join(root, ...parents), MANIFEST);
  const isOutputFolder = (part: string, at: number): boolean =>
    MADE_FOLDER.test(part) ||
    OUTPUT_FOLDER.test(part) ||
    (Object.hasOwn(TOOL_FOLDERS, part) && holds(join(root, ...parts.slice(0, at)), TOOL_FOLDERS[part] ?? MANIFEST)) ||
    ((OUTPUT_WORD.test(part) || (!isStrict && DOUBTFUL_WORD.test(part))) && !isAmongSources(parts.slice(0, at)));
  if (parts.some(isOutputFolder)) return true;
  if (!name) return isMadeFolder(root, path);
  if (ENV_FILE.test(name)) return false;
  return MADE_FILE.test(name) || MADE_FOLDER.test(name) || OUTPUT_FILE.test(name) || isProgram(join(root, path));
}

function isProgram(file: string): boolean {
  const stats = statsOf(file);
  return Boolean(stats?.isFile() && Number(stats.mode) & 0o100) && readBytes(file, 0, 64).includes(0);
}

export interface SortedFiles {
  committable: string[];
  leftOut: LeftOut[];
}

/** Sorts files that `commit` lacks and git does not ignore. What a tool made is in neither list, unless the project tracks such. */
export async function sortNewFiles(
  checkout: Checkout,
  commit: string | undefined,
  paths: string[],
): Promise<SortedFiles> {
  const root = checkout.cwd;
  const verdicts = new Map<string, boolean>();
  const madeFolderOf = (path: string): string | undefined => {
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
      const folder = path.slice(0, end);
      if (!verdicts.has(folder)) verdicts.set(folder, isMadeFolder(root, folder));
      if (verdicts.get(folder)) return folder;
    }
    return undefined;
  };
  const homes = paths.map(madeFolderOf);
  const asked = commit ? [...new Set(homes)].flatMap((folder) => (folder ? `${commit}:${folder}` : [])) : [];
  const tracked = new Set(await existing(checkout, asked));

  const sorted: SortedFiles = { committable: [], leftOut: [] };
  for (const [at, path] of paths.entries()) {
    const name = basename(path);
    if ((homes[at] && !tracked.has(`${commit}:${homes[at]}`)) || MADE_FILE.test(name) || MADE_FOLDER.test(name))
      continue;
    if (path.endsWith('/')) sorted.leftOut.push({ path, why: 'repository' });
    else if (isSecret(root, path)) sorted.leftOut.push({ path, why: 'secret' });
    else if (isLarge(root, path)) sorted.leftOut.push({ path, why: 'large' });
    else sorted.committable.push(path);
  }
  return sorted;
}

export function isLarge(root: string, path: string): boolean {
  return Number(statsOf(join(root, path))?.size ?? 0) > LARGE_BYTES;
}

/** The files at or under a path, but for the folders that `passesOver` names. Links are not followed. */
export function* filesUnder(root: string, path: string, passesOver?: (folder: string) => boolean): Generator<string> {
  if (!fileAbove(root, path)) yield* filesAt(root, path, passesOver);
}

function* filesAt(root: string, path: string, passesOver?: (folder: string) => boolean): Generator<string> {
  const bare = path.replace(/\/$/, '');
  const stats = statsOf(join(root, bare));
  if (stats?.isFile() || stats?.isSymbolicLink()) yield bare;
  if (!stats?.isDirectory() || passesOver?.(`${bare}/`)) return;
  for (const name of readdirSync(join(root, bare))) yield* filesAt(root, `${bare}/${name}`, passesOver);
}
