// Files that hold both code and what judges it: each is put together from the code of one version and the tests of another.
import { isMapping } from '../formats/mappings';
import { jsonIn } from '../formats/text';
import { scriptsOf, scriptsReached } from './commands';
import { nameOf } from './roles';

const RUNNER_KEYS = [
  'jest',
  'mocha',
  'ava',
  'tap',
  'c8',
  'nyc',
  'xo',
  'eslintConfig',
  'eslintIgnore',
  'prettier',
  'babel',
  'config',
];
const RUNNER_TABLE = /^\[+\s*(tool[.:])?(pytest|coverage|ruff|mypy|pyright|flake8|pylint|black|tox|poe)\b/;
const RUST_TESTS =
  /^([ \t]*)#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+\s*(?:;|\{(?:.*\}[ \t]*$|[\s\S]*?^\1\}))/gm;

/** It is `code` itself if the two have the same tests and settings. `commands` are those behind the checks. */
export function spliced(path: string, code: string, tests: string, commands: string[]): string {
  if (nameOf(path) === 'package.json') return splicedManifest(code, tests, commands);
  const parts = path.endsWith('.rs') ? rustParts : tableParts;
  const [own, other] = [parts(code), parts(tests)];
  return own.judges.trim() === other.judges.trim() ? code : `${own.rest}\n${other.judges}\n`;
}

function splicedManifest(code: string, tests: string, commands: string[]): string {
  const [own, other] = [jsonIn(code.trim()), jsonIn(tests.trim())];
  if (!isMapping(own) || !isMapping(other)) return code;
  const [ownScripts, otherScripts] = [scriptsOf(code), scriptsOf(tests)];
  const reached = [...scriptsReached(commands, ownScripts), ...scriptsReached(commands, otherScripts)];
  const isSame =
    reached.every((name) => ownScripts.get(name) === otherScripts.get(name)) &&
    RUNNER_KEYS.every((key) => JSON.stringify(own[key]) === JSON.stringify(other[key]));
  const taken = Object.fromEntries(['scripts', ...RUNNER_KEYS].map((key) => [key, other[key]]));
  return isSame ? code : `${JSON.stringify({ ...own, ...taken }, null, 2)}\n`;
}

interface Parts {
  judges: string;
  rest: string;
}

function tableParts(text: string): Parts {
  const tables = text.split(/^(?=\[+[\w."':\- ]+\]+\s*(?:#.*)?$)/m);
  const joined = (isJudge: boolean): string =>
    tables
      .filter((table) => RUNNER_TABLE.test(table) === isJudge)
      .map((table) => table.trim())
      .join('\n');
  return { judges: joined(true), rest: joined(false) };
}

function rustParts(text: string): Parts {
  return { judges: (text.match(RUST_TESTS) ?? []).join('\n'), rest: text.replace(RUST_TESTS, '') };
}
