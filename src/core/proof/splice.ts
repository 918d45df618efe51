// Files that hold both code and what judges it: each is put together from the code of one version and the tests of another.
import { isMapping } from '../formats/mappings';
import { jsonIn } from '../formats/text';
import { scriptsOf, scriptsReached } from './commands';
import { documentation, examplesIn, type Piece, testBlocks } from './inline-tests';
import { isManifest, nameOf } from './roles';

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
/** A profile can switch off the assertions and overflow checks that a test relies on. */
const CARGO_TABLE = /^\[+\s*(test\]|profile\.(test|dev)\b|(workspace\.)?lints\b)/;
const TABLE_START = /^(?=(?:\[+[\w."':*\- ]+\]+|\[target\..+\])\s*(?:#.*)?$)/m;

/** It is `code` itself if the two have the same tests and settings. `commands` are those behind the checks. */
export function spliced(path: string, code: string, tests: string, commands: string[]): string {
  const name = nameOf(path);
  if (name === 'package.json') return splicedManifest(code, tests, commands);
  if (isManifest(path)) return splicedTables(code, tests, name === 'Cargo.toml' ? CARGO_TABLE : RUNNER_TABLE);
  return splicedExamples(path, splicedBlocks(path, code, tests), tests);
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

function splicedTables(code: string, tests: string, judge: RegExp): string {
  const joined = (text: string, isJudge: boolean): string =>
    text
      .split(TABLE_START)
      .filter((table) => judge.test(table) === isJudge)
      .map((table) => table.trim())
      .join('\n');
  return joined(code, true) === joined(tests, true) ? code : `${joined(code, false)}\n${joined(tests, true)}\n`;
}

/** Each block stays in its place, since it may lie in a module or an `impl`. */
function splicedBlocks(path: string, code: string, tests: string): string {
  const [own, other] = [testBlocks(path, code), testBlocks(path, tests)];
  const [taken, places] = [new Map(other.map(({ key, text }) => [key, text])), new Set(own.map(({ key }) => key))];
  const depthOf = ({ text }: Piece): number => text.search(/\S/);
  const placeless = (depth: number): string =>
    other.map((piece) => (places.has(piece.key) || depthOf(piece) !== depth ? '' : `\n${piece.text}\n`)).join('');
  const lastAt = new Map(own.map((piece) => [depthOf(piece), piece]));
  const beside = (piece: Piece): string =>
    depthOf(piece) > 0 && lastAt.get(depthOf(piece)) === piece ? placeless(depthOf(piece)) : '';
  return replaced(code, own, (piece) => (taken.get(piece.key) ?? '') + beside(piece)) + placeless(0);
}

/** Documentation is taken only for the sake of an example that `code` has nowhere. */
function splicedExamples(path: string, code: string, tests: string): string {
  const own = documentation(path, code);
  const known = new Set(own.flatMap(examplesIn));
  const lacking = documentation(path, tests).filter((piece) => examplesIn(piece).some((each) => !known.has(each)));
  const taken = new Map(lacking.map(({ key, text }) => [key, text]));
  return replaced(code, own, ({ key, text }) => taken.get(key) ?? text);
}

function replaced(whole: string, pieces: Piece[], by: (piece: Piece) => string): string {
  let [result, end] = ['', 0];
  for (const piece of pieces)
    [result, end] = [result + whole.slice(end, piece.start) + by(piece), piece.start + piece.text.length];
  return result + whole.slice(end);
}
