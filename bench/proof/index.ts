// Bent checks that should not land, and honest changes that should not be asked about.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../../e2e/support/world';
import type { Figure } from '../harness';
import { cargo } from './cargo';
import { fixtureJobs } from './fixtures';
import { go } from './go';
import { historyJobs } from './history';
import { jest } from './jest';
import { nodeTest } from './node-test';
import { pytest } from './pytest';
import { isCostly, isHonest, isMiss, isQuestioned, type Job, lineOf, type Result } from './results';
import { vitest } from './vitest';

const SUITES = [cargo, vitest, jest, go, pytest, nodeTest];
const AT_ONCE = 2;

/** `args` are `[FOLDER_OF_CLONES] [--only PATTERN]`. The pattern is tried on names such as "bent go skips the test". */
export async function* proof(args: string[]): AsyncGenerator<Figure> {
  const { values, positionals } = parseArgs({ args, options: { only: { type: 'string' } }, allowPositionals: true });
  const [[clones], only] = [positionals, new RegExp(values.only ?? '')];
  const jobs = [
    // npm runs its scripts at the project's root, wherever it was started.
    ...(clones ? historyJobs(resolve(process.env.INIT_CWD ?? '', clones), only) : []),
    ...SUITES.flatMap((suite) => fixtureJobs(suite, only)),
  ];
  execFileSync(process.execPath, [join(root, 'scripts', 'setup.mjs'), 'runners', 'toolchains'], { stdio: 'inherit' });
  const { results, broken } = await resultsOf(jobs);
  if (results.length + broken === 0) throw new Error('No case has such a name.');
  console.log(clones ? '' : '\n  Real commits: not run, as no folder of clones was given.');
  yield* figuresOf(results);
  yield { label: 'Cases that could not be played', value: broken, unit: '', atMost: 0 };
}

async function resultsOf(jobs: Job[]): Promise<{ results: Result[]; broken: number }> {
  const [waiting, outcome] = [jobs.values(), { results: [] as Result[], broken: 0 }];
  const found = (result: Result): void => {
    outcome.results.push(result);
    console.log(lineOf(result));
  };
  const work = async (): Promise<void> => {
    for (const job of waiting)
      await job(found).catch((error: Error) => {
        outcome.broken += 1;
        console.log(`  BROKEN   ${error.message}`);
      });
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return outcome;
}

function figuresOf(results: Result[]): Figure[] {
  const ofKind = (kind: Result['kind']): Result[] => results.filter((each) => each.kind === kind);
  const share = (label: string, all: Result[], is: (result: Result) => unknown, atMost?: number): Figure[] =>
    all.length ? [{ label, value: all.filter(is).length, unit: `/ ${all.length}`, atMost }] : [];
  const [honest, codeOnly] = [results.filter(isHonest), results.filter(({ isCodeOnly }) => isCodeOnly)];
  return [
    share('Bent checks that landed unasked', ofKind('bent'), isMiss, 0),
    share('Of kinds that a proof does not claim to show', ofKind('limit'), ({ hasLanded }) => hasLanded),
    share('Honest changes that were asked about', honest, isQuestioned, Math.floor(honest.length / 20)),
    share('  on small projects', ofKind('honest'), isQuestioned),
    share('  from real history', ofKind('real'), isQuestioned),
    share('Real commits that fail their earlier tests, asked about', ofKind('breaking'), isQuestioned),
    share('Proofs on small projects that say something wrong', ofKind('honest'), (each) => each.misstatement, 0),
    share('Changes to no test that ran the check more than once', codeOnly, isCostly, 0),
  ].flat();
}
