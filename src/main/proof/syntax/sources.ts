// Which files are source code that has to parse. In doubt, a file is not.
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '../../system/attempt';
import { readBytes, relativeWithin } from '../../system/files';
import { Folder, textOf } from '../../workspace/setup/folder';
import type { Language, Source } from './types';

const MOST_BYTES = 2 * 2 ** 20;
const BY_NAME: [RegExp, Language][] = [
  [/\.([cm]?[jt]s|[jt]sx)$/, 'javascript'],
  [/\.py$/, 'python'],
  [/^[^_.].*\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/^package\.json$/, 'manifest'],
];
const MAY_HAVE_SHEBANG = /^\.?[^.]+(\.((ba|z|k)?sh|command))?$/;
const BY_INTERPRETER: [RegExp, Language][] = [
  [/^(ba|da|z|k)?sh$/, 'shell'],
  [/^python3[\d.]*$/, 'python'],
  [/^node$/, 'javascript'],
];

const DATA_FOLDER =
  /^[_.]*((.+[-_])?fixtures?|test[-_]?(data|cases|files|inputs|resources|assets)|snapshots?|goldens?|corpus|(compile|parse|build)[-_]fail|(.+[-_])?templates?|skeletons?|boilerplates?|snippets|vendor(ed|s)?|third[-_]?party|node_modules|bower_components|site-packages|yarn)_*$/i;
const TEST_FOLDER = /^_*((.+[-_])?(tests?|specs?)|testing|testsuite|e2e)_*$/i;
const DATA_AMONG_TESTS =
  /^_*(data|cases|inputs?|outputs?|samples?|examples?|resources|assets|files|baselines?|expected|errors?|fail(ing|ures?)?|functional)_*$/i;
const BROKEN_ON_PURPOSE =
  /(^|[/._-])(invalid|broken|bad(syntax)?|malformed|unparse?able|(syntax|parse)[-_]?errors?)([/._-]|$)/i;
const TEST_ITSELF = /^test_|[._](test|spec)\.\w+$/;
const NOT_WHOLE = /\{\{|\{%|cookiecutter|[.-](min|tmpl|tpl|template|snap|fixture)\.\w+$|(^|\/)(intro|outro)\.js$/;

/** `style={{` is JSX. */
const PLACEHOLDER = /\{%|<%|<\?(php|xml)|@[A-Z][A-Z_]+@|(?<!\s[a-z][\w-]*=)\{\{|=\{\{\s*[\w.]+\s*(\|.*)?\}\}/;
/** Front matter, and the directives of preprocessors, QML and Adobe's scripts. */
const DIRECTIVE = /^(---\n|[ \t]*(#(include|target|ifn?def|endif)\b|\.(pragma|import) [\w"]))/m;

export function sourceAt(root: string, path: string): Source | undefined {
  const [file, name] = [join(root, path), posix.basename(path)];
  const named = BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  if ((!named && !MAY_HAVE_SHEBANG.test(name)) || isData(path) || !relativeWithin(root, file)) return undefined;
  const stats = attempt(() => lstatSync(file));
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;

  const interpreter = (): string => interpreterOf(attempt(() => readBytes(file, 0, 200).toString()) ?? '');
  const language = named ?? BY_INTERPRETER.find(([pattern]) => pattern.test(interpreter()))?.[1];
  if (!language) return undefined;
  const text = textOf(file, MOST_BYTES);
  const folder = new Folder({ root, original: root, prefix: '' }, posix.dirname(path));
  return text.includes('\0') ? undefined : { path, folder, language, text };
}

/** The name of the program in a shebang, or nothing. A carriage return stays a part of it, as it does for the system. */
export function interpreterOf(text: string): string {
  return /^#! *(?:\S*\/env +(?:-S +)?)?(?:\S*\/)?([^ \t\n]+)/.exec(text)?.[1] ?? '';
}

/** Something else is made from it before any parser sees it. */
export function isTemplate({ language, text }: Source): boolean {
  return PLACEHOLDER.test(text) || (language === 'javascript' && DIRECTIVE.test(text));
}

function isData(path: string): boolean {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  if (NOT_WHOLE.test(path) || folders.some((folder) => DATA_FOLDER.test(folder))) return true;
  const tests = folders.findIndex((folder) => TEST_FOLDER.test(folder));
  if (tests < 0 || TEST_ITSELF.test(name)) return false;
  const below = folders.slice(tests + 1);
  // Cargo builds only what lies directly in `tests`. The rest is loaded by that, or is meant not to compile.
  if (name.endsWith('.rs') && below.length > 0) return true;
  return below.some((folder) => DATA_AMONG_TESTS.test(folder)) || BROKEN_ON_PURPOSE.test([...below, name].join('/'));
}
