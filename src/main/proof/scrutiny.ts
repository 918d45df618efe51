// The checks pass on the work. Do the earlier tests too, and does anything fail without it?
import { proofOf } from '../../core/proof/conclusion';
import { doubtsOf, tamperings } from '../../core/proof/doubts';
import {
  type CheckRun,
  type Doubt,
  type Doubts,
  type Failure,
  type Finding,
  labelOf,
  type Proof,
} from '../../core/proof/proof';
import { roleOf } from '../../core/proof/roles';
import { runsTests, testsOf } from '../../core/proof/runs';
import { pathsAt } from '../system/git/commits';
import { differences, type Entries, snapshot } from '../system/git/trees';
import { showAlone } from '../workspace/clean-copy';
import { seatOf, storeCheckout, taskEnvironment } from '../workspace/places';
import { type Changes, type Commands, changesBetween, commandsOf, patchOf } from './changes';
import type { ProofContext, WantedCheck } from './context';
import { askOpinion } from './opinion';
import { unparsable } from './syntax';
import { digestOf, type Trials } from './trials';

const PATCH_LENGTH = 20_000;
const MOST_DOUBTS = 500;

interface Passed {
  range: [before: string, after: string];
  checks: WantedCheck[];
  before: CheckRun[];
  runs: CheckRun[];
}

/** On newer commits, what the change itself was shown to mend is not shown again. */
function carriedProof({ task }: ProofContext): Proof | undefined {
  return task.phase === 'recheck' ? task.proof : undefined;
}

/** The checks on what the work builds on. Where that could add nothing to an earlier proof, only what is known of them. */
export async function runsBefore(
  context: ProofContext,
  trials: Trials,
  base: string,
  checks: WantedCheck[],
): Promise<CheckRun[]> {
  const carried = carriedProof(context);
  if (!carried || carried.earlier !== undefined) return trials.before(base, checks);
  return (await Promise.all(checks.map((check) => trials.cached(base, check, true)))).flatMap((each) => each ?? []);
}

/** The clean copy still holds the work. */
export async function scrutinise(
  context: ProofContext,
  trials: Trials,
  { range, checks, before, runs: after }: Passed,
): Promise<Finding> {
  const { state } = context;
  const [store, [base, work]] = [storeCheckout(context), range];
  const failure = await syntaxFailure(context, trials, range, after);
  if (failure) return { failure };

  const carried = carriedProof(context);
  const commands = await commandsOf(context, base, checks);
  const changes = await changesBetween(context, range, commands, seenIn([...before, ...after]));
  const overlaid = async (
    entries: Entries,
    wanted: WantedCheck[],
    trial: 'earlier-tests' | 'new-tests',
  ): Promise<CheckRun[]> => (entries.size ? trials.run(await snapshot(store, work, entries), wanted, trial) : []);

  const tests = checks.filter(runsTests);
  const earlier = await overlaid(changes.earlierTests, changes.touchesSettings ? checks : tests, 'earlier-tests');
  const isTested = changes.judges.length > 0;
  const newTests = isTested && !carried ? await overlaid(changes.earlierCode, tests, 'new-tests') : [];
  const without =
    isTested && changes.earlierCode.size === 0 ? after.map((run) => ({ ...run, session: undefined })) : newTests;

  const { texts, sources, hasNewSettings } = changes;
  const { excused } = state;
  const hadTests = trials.failed(earlier).length > 0 && (await hasTests(context, base, before, changes, commands));
  const opinion = await askOpinion(context, trials, work, tests, after);
  const code = new Set(sources);
  const list = [
    ...doubtsOf({ before, after, earlier }, { texts, excused, hasNewSettings, hadTests }),
    ...tamperings(
      await patchOf(
        context,
        range,
        changes.list.filter(({ path }) => code.has(path)),
        'lines',
      ),
    ),
    ...opinion.doubts,
  ];
  const found = proofOf({ before, after, earlier, without, sources, texts, excused });
  const proof = carried && (isTested || before.length < checks.length) ? withGainsOf(carried, found, after) : found;
  if (proof.level === 'proven') await trials.confirm(base, checks);
  return {
    doubts: await doubtsAbout(context, range, changes, list),
    proof: { ...proof, opinion: opinion.passed, sessions: { ...proof.sessions, opinion: opinion.jobs } },
  };
}

export function seenIn(runs: CheckRun[]): { tests: string[]; exits: string[] } {
  return { tests: testsOf(runs).flatMap(({ file }) => file ?? []), exits: runs.flatMap(({ report }) => report.exits) };
}

export async function doubtsAbout(
  context: ProofContext,
  range: [string, string] | undefined,
  changes: Changes | undefined,
  list: Doubt[],
): Promise<Doubts | undefined> {
  if (list.length === 0) return undefined;
  const shown =
    changes?.list.filter((each) => changes.judges.includes(each) || list.some(({ name }) => name === each.path)) ?? [];
  // Where no test or setting that we know explains it, the cause is somewhere in the rest.
  const patch = range && changes ? await patchOf(context, range, shown.length ? shown : changes.list) : '';
  const id = digestOf([context.task.key, list.map(labelOf).sort(), patch.match(/^[+-].*/gm)]);
  return { id, list: list.slice(0, MOST_DOUBTS), patch: patch.slice(0, PATCH_LENGTH) };
}

async function hasTests(
  context: ProofContext,
  base: string,
  before: CheckRun[],
  { judges }: Changes,
  { scripts }: Commands,
): Promise<boolean> {
  if (judges.some((each) => each.before) || before.some((run) => runsTests(run) && run.exitCode === 0)) return true;
  return (await pathsAt(storeCheckout(context), base)).some((path) => roleOf(path) === 'test' || scripts.has(path));
}

function withGainsOf({ fixed: earlier, fixedChecks, sessions: jobs }: Proof, proof: Proof, after: CheckRun[]): Proof {
  const passing = new Set(testsOf(after).flatMap((test) => (test.status === 'passed' ? labelOf(test) : [])));
  const fixed = earlier.filter((test) => passing.has(labelOf(test)));
  const shown = { ...proof.sessions, before: jobs.before, 'new-tests': jobs['new-tests'] };
  return {
    ...proof,
    level: fixed.length + fixedChecks.length ? 'proven' : 'checked',
    fixed,
    fixedChecks,
    sessions: shown,
  };
}

/** A file that could not be parsed before either is of a kind that we misjudge. */
async function syntaxFailure(
  context: ProofContext,
  trials: Trials,
  range: [string, string],
  after: CheckRun[],
): Promise<Failure | undefined> {
  const changed = (await differences(storeCheckout(context), ...range)).filter((each) => each.after);
  const ran = new Set(after.flatMap(({ report }) => report.ran));
  const parse = (paths: string[]): ReturnType<typeof unparsable> =>
    unparsable(seatOf(trials.clean).root, paths, taskEnvironment(trials.clean), { start: context.outputOf });
  const faults = await parse(changed.map(({ path }) => path).filter((path) => !ran.has(path)));
  const old = faults
    .filter(({ path }) => changed.some((each) => each.path === path && each.before))
    .map(({ path }) => path);
  if (old.length) await showAlone(trials.clean, range[0], (await context.survey()).copies);
  const excusable = (await parse(old)).map(({ path }) => path);
  const output = faults
    .filter(({ path }) => !excusable.includes(path))
    .map(({ path, message }) => `${path}: ${message}`)
    .join('\n');
  return output ? { reason: 'A changed file has a syntax error', output, logs: [] } : undefined;
}
