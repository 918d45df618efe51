// Shows that each proposed check can fail, by breaking the code in the clean copy in which it has just passed.
import { bullets, paragraphs } from '../../core/formats/markdown';
import { judgingScripts } from '../../core/proof/commands';
import type { CheckRun, Failure } from '../../core/proof/proof';
import { jobsOf, passes } from '../../core/proof/runs';
import { filesToSpoil, ranNoTest, SPOILED_TEXT } from '../../core/proof/spoiling';
import { trackedPaths } from '../system/git/listings';
import { statsWithin } from '../system/git/trees';
import { writePlain } from '../system/plain-files';
import { restoreSources } from '../workspace/clean-copy';
import { repositoryOf, seatOf, workCheckout } from '../workspace/places';
import type { WorkContext } from '../workspace/survey';
import { commandsOf } from './changes';
import type { ProofContext } from './context';

const NAMED_FILES = 10;

/** Why these checks, which pass on `commit`, are not good enough, if they are not. */
export async function unfailingAmong(
  context: ProofContext,
  commit: string,
  runs: CheckRun[],
): Promise<Failure | undefined> {
  const clean = { ...context, isClean: true };
  const [{ root }, { prefix }] = [seatOf(clean), repositoryOf(context.state)];
  const paths = (await trackedPaths(workCheckout(clean))).filter(
    (path) => path.startsWith(prefix) && statsWithin(root, path)?.isFile(),
  );
  const { behind, usesRecipes } = await commandsOf(context, commit, runs);
  // A file whose syntax is checked is judged, and is no script of the check's.
  const running = behind.map((command) => command.replace(/\bnode\s+--check\b/g, 'true'));
  const judges = { usesRecipes, scripts: new Set(judgingScripts(running, '').map((path) => prefix + path)) };

  const faults: string[] = [];
  for (const run of runs) {
    const spoiled = filesToSpoil(paths, judges, run);
    if (ranNoTest(run)) faults.push(`\`${run.command}\` passes without running any test.`);
    else if (await passesWithout(context, clean, run, spoiled)) faults.push(indifference(run, spoiled));
  }
  if (faults.length === 0) return undefined;
  const advice = "Have it run or read the project's own files and fail when they are wrong, or leave it out.";
  return { reason: 'A proposed check cannot fail', output: paragraphs([...faults, advice]), logs: jobsOf(runs) };
}

async function passesWithout(
  context: ProofContext,
  clean: WorkContext,
  { name, command }: CheckRun,
  files: string[],
): Promise<boolean> {
  try {
    for (const path of files) writePlain(seatOf(clean).root, path, SPOILED_TEXT);
    return passes(await context.check({ name, command }, { trial: 'spoiled' }), []);
  } finally {
    await restoreSources(clean);
  }
}

function indifference({ command }: CheckRun, spoiled: string[]): string {
  if (spoiled.length === 0) return `\`${command}\` has no file of the project to judge.`;
  const more = spoiled.length > NAMED_FILES ? [`and ${spoiled.length - NAMED_FILES} more`] : [];
  const files = bullets([...spoiled.slice(0, NAMED_FILES), ...more]);
  return `\`${command}\` still passes with nonsense in place of these files:\n${files}`;
}
