// The events of `go test -json`, as results and as the text that `go test` would have printed.
import type { TestResult } from '../../../../core/proof/report';
import { wholeFailure } from '../hook/tell';

export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  ImportPath?: string;
  FailedBuild?: string;
}

interface Test {
  output: string;
  outcome?: string;
}

interface Package {
  tests: Map<string, Test>;
  /** Outside any test. */
  output: string;
}

export interface Ended {
  results: TestResult[];
  /** What `go test` prints without `-v`. */
  summary: string;
  /** Its test binary did not reach the end, where it writes its coverage. */
  hasCrashed: boolean;
}

const FRAMING = /^\s*(=== (RUN|PAUSE|CONT|NAME|ATTR) |--- (PASS|FAIL|SKIP): ).*\n?/gm;
const VERDICT = /^(ok {2}|FAIL|\? {3})\t.*\n?/gm;

export class Packages {
  private readonly running = new Map<string, Package>();
  private readonly buildOutput = new Map<string, string>();

  /** Gives a package's outcome with its last event. */
  add(event: GoEvent, folderOf: (name: string) => string | undefined): Ended | undefined {
    const { Action, Package: name, Test: testName, Output = '', ImportPath } = event;
    if (ImportPath) this.buildOutput.set(ImportPath, (this.buildOutput.get(ImportPath) ?? '') + Output);
    if (!name) return undefined;
    const found = this.running.get(name) ?? { tests: new Map<string, Test>(), output: '' };
    this.running.set(name, found);
    const isOutcome = ['pass', 'fail', 'skip'].includes(Action);

    if (testName) {
      const test = found.tests.get(testName) ?? { output: '' };
      found.tests.set(testName, test);
      test.output += Output;
      // With `-count`, one failure stands.
      if (isOutcome && test.outcome !== 'fail') test.outcome = Action;
      return undefined;
    }
    found.output += Output;
    if (!isOutcome) return undefined;
    this.running.delete(name);
    return end(found, Action === 'fail', folderOf(name), this.buildOutput.get(event.FailedBuild ?? '') ?? '');
  }
}

function end({ tests, output }: Package, hasFailed: boolean, file: string | undefined, buildOutput: string): Ended {
  const parents = new Set<string>();
  const failingParents = new Set<string>();
  const failing = [...tests].filter(([, { outcome }]) => outcome === 'fail' || (!outcome && hasFailed));
  for (const name of tests.keys()) for (const above of ancestorsOf(name)) parents.add(above);
  for (const [name] of failing) for (const above of ancestorsOf(name)) failingParents.add(above);

  const results: TestResult[] = [];
  for (const [path, { output: said, outcome }] of tests) {
    const name = path.split('/').join(' > ');
    const message = said.replace(FRAMING, '').replace(/^ {4}/gm, '');
    if (outcome === 'fail' || (!outcome && hasFailed)) {
      // Go does not say whose failure a parent's is. One that has printed nothing has only its subtests'.
      if (!failingParents.has(path) || message.trim()) results.push({ name, file, status: 'failed', message });
    } else if (outcome && !parents.has(path)) {
      results.push({ name, file, status: outcome === 'pass' ? 'passed' : 'skipped' });
    }
  }
  if (hasFailed && !failing.length)
    results.push(wholeFailure(file, buildOutput || output.replace(/^coverage: .*\n/gm, '')));

  const details = failing.map(([name, test]) => {
    const indent = '    '.repeat(ancestorsOf(name).filter((above) => tests.has(above)).length);
    const verdict = /--- FAIL: .*\n/.exec(test.output)?.[0] ?? '';
    return (verdict + test.output.replace(FRAMING, '')).replace(/^(?=.)/gm, indent);
  });
  return {
    results,
    summary: hasFailed ? details.join('') + output : (output.match(VERDICT)?.join('') ?? output),
    hasCrashed: hasFailed && !/^(PASS|FAIL)$/m.test(output),
  };
}

function ancestorsOf(name: string): string[] {
  const parts = name.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}
