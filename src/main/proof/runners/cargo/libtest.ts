// What one test binary printed. Stable Rust has no other format.
import { resolve } from 'node:path';
import type { TestResult } from '../../../../core/proof/report';
import { wholeFailure } from '../hook/tell';

export interface Binary {
  /** The crate's root source. */
  source: string;
  /** What the paths in its documentation tests' names start from. Undefined for other tests. */
  docsRoot?: string;
  /** The names of its tests, from the binary itself. */
  list(): string[] | undefined;
}

const TEST = /^test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. (ok$|FAILED|ignored)?/;
const DOC_TEST = /^(.+?) - (?:(.+) )?\(line \d+\)/;
const FAILED = /^error: (test|doctest) failed/m;

export function resultsOf(output: string, binary: Binary): TestResult[] {
  const { outcomes, captured, isNested, isFinished } = scan(output);
  // A test may have run another test binary with its output left open.
  const own = isNested ? binary.list() : undefined;
  const hasFailed = FAILED.test(output);
  const results: TestResult[] = [];
  for (const [name, outcome] of outcomes) {
    if ((own && !own.includes(name)) || (!outcome && !isFinished && !hasFailed)) continue;
    const status = outcome ?? (isFinished ? 'passed' : 'failed');
    const message = status === 'failed' ? panicFirst(captured.get(name) ?? output, name) : undefined;
    results.push({ ...placeOf(name, binary), status, message });
  }
  const isExplained = results.some(({ status }) => status === 'failed');
  return hasFailed && !isExplained ? [...results, wholeFailure(binary.source, output.slice(-1500))] : results;
}

interface Scan {
  /** Undefined where the test's own output came between its name and its outcome. */
  outcomes: Map<string, TestResult['status'] | undefined>;
  captured: Map<string, string>;
  isNested: boolean;
  isFinished: boolean;
}

function scan(output: string): Scan {
  const found: Scan = { outcomes: new Map(), captured: new Map(), isNested: false, isFinished: false };
  const lines = output.split('\n');
  let depth = 0;
  let capturing: string | undefined;
  for (const [index, line] of lines.entries()) {
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (heading && found.outcomes.has(heading)) {
      capturing = heading;
      found.captured.set(heading, '');
    } else if (line === 'failures:' || line === 'successes:') {
      const listed = namesAfter(lines, index).filter((name) => found.outcomes.has(name));
      if (listed.length) capturing = undefined;
      if (line === 'failures:') for (const name of listed) found.outcomes.set(name, 'failed');
    } else if (capturing) {
      found.captured.set(capturing, `${found.captured.get(capturing)}${line}\n`);
    } else if (/^running \d+ tests?$/.test(line)) {
      found.isNested ||= depth > 0;
      depth += 1;
    } else if (line.startsWith('test result: ')) {
      depth -= 1;
    } else if (depth > 0) {
      const [, name, word] = TEST.exec(line) ?? [];
      if (name) found.outcomes.set(name, word ? statusOf(word) : undefined);
    }
  }
  return { ...found, isFinished: depth === 0 };
}

function statusOf(word: string): TestResult['status'] {
  return word === 'ok' ? 'passed' : word === 'FAILED' ? 'failed' : 'skipped';
}

function namesAfter(lines: string[], index: number): string[] {
  const names: string[] = [];
  for (let next = index + 1; lines[next]?.startsWith('    '); next += 1) names.push(lines[next]?.trim() ?? '');
  return names;
}

function placeOf(name: string, { source, docsRoot }: Binary): Pick<TestResult, 'name' | 'file'> {
  const [, file, item] = DOC_TEST.exec(name) ?? [];
  if (!file || !docsRoot) return { name: name.split('::').join(' > '), file: source };
  return { name: ['doc', ...(item?.split('::') ?? [])].join(' > '), file: resolve(docsRoot, file) };
}

/** The assertion, where it is, and then what the test printed. A thread's number differs in every run. */
function panicFirst(output: string, name: string): string {
  const text = output.replace(/^note: run with `RUST_BACKTRACE.*\n?/gm, '');
  const panics = [...text.matchAll(/^thread '(.*)'(?: \(\d+\))? panicked at (.+):\n/gm)];
  const panic = panics.find((match) => match[1] === name) ?? panics[0];
  if (!panic) return text;
  const start = panic.index + panic[0].length;
  return `${text.slice(start).trim()}\n    at ${panic[2]}\n${text.slice(0, panic.index).trim()}`;
}
