// Runs the tests of a second opinion on the work. They enter no commit.
import { testDoubt } from '../../core/proof/doubts';
import { type CheckRun, type Doubt, labelOf } from '../../core/proof/proof';
import { roleOf } from '../../core/proof/roles';
import { failingIn, jobsOf, testsOf } from '../../core/proof/runs';
import { checkingStage } from '../../core/run/routes';
import { textAt } from '../system/git/commits';
import { differences, sideOf, snapshot } from '../system/git/trees';
import { storeCheckout } from '../workspace/places';
import type { ProofContext, WantedCheck } from './context';
import type { Trials } from './trials';

const TEXT_LENGTH = 20_000;

export async function askOpinion(
  context: ProofContext,
  trials: Trials,
  work: string,
  checks: WantedCheck[],
  after: CheckRun[],
): Promise<{ doubts: Doubt[]; passed?: number; jobs?: number[] }> {
  const { state, task } = context;
  if (!task.opinion || !checkingStage(state, task)?.secondOpinion) return { doubts: [] };
  const store = storeCheckout(context);
  const written = (await differences(store, task.opinion.before, task.opinion.after)).filter(
    ({ path, after }) => after && ['test', 'data'].includes(roleOf(path)),
  );
  if (written.length === 0) return { doubts: [], passed: 0 };
  const runs = await trials.run(await snapshot(store, work, sideOf(written, 'after')), checks, 'opinion');
  const texts = { before: new Map<string, string>(), after: new Map<string, string>() };
  const failed = trials.failed(runs);
  for (const { path } of failed.length ? written : [])
    texts.after.set(path, (await textAt(store, task.opinion.after, path)) ?? '');
  const doubts = failed.flatMap((run): Doubt[] => {
    const failing = failingIn([run]).filter((test) => !state.excused.includes(labelOf(test)));
    if (failing.length) return failing.map((test) => testDoubt(test, 'opinion', texts));
    return [
      {
        name: run.command,
        why: 'opinion',
        after: [...texts.after.values()].join('\n').slice(0, TEXT_LENGTH),
        message: run.output,
      },
    ];
  });
  const own = new Set(testsOf(after).map(labelOf));
  const ran = written.filter(({ path }) => runs.some(({ report }) => report.ran.includes(path)));
  const passed = testsOf(runs).length
    ? testsOf(runs).filter((test) => test.status === 'passed' && !own.has(labelOf(test))).length
    : ran.length * Number(failed.length === 0);
  return { doubts, passed, jobs: jobsOf(runs) };
}
