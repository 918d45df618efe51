// Checks an item's work as it would be delivered, with nothing but what its commit holds.
import { join } from 'node:path';
import { CHECK_TITLES } from '../../core/flow/checks';
import { loopOf } from '../../core/flow/flow';
import { paragraphs } from '../../core/formats/markdown';
import { fixedTests } from '../../core/proof/compare';
import { reportsOf } from '../../core/proof/failure';
import { blankProof, type CheckRun, type Failure, type Finding, labelOf } from '../../core/proof/proof';
import { isManifest, roleOf } from '../../core/proof/roles';
import { failingIn, hasRun, sessionsOf, testsOf } from '../../core/proof/runs';
import { isJudging } from '../../core/run/baseline';
import type { Outcome } from '../../core/run/events';
import { checkingStage, checksFor } from '../../core/run/routes';
import { type LeftOut, resolvedAs } from '../../core/run/work';
import { treeOf } from '../system/git/commits';
import { differences, snapshot, statsOf } from '../system/git/trees';
import { withAdmittedFiles } from '../workspace/commit';
import { fingerprintOf } from '../workspace/copies';
import { admittedEdits, ownChanges } from '../workspace/own-changes';
import { repositoryOf, seatOf, storeCheckout, workCheckout, workOf } from '../workspace/places';
import { setupDue } from '../workspace/set-up';
import { show } from '../workspace/worktree';
import { type Change, type Commands, commandsOf } from './changes';
import { type ProofContext, SetupFailure, type WantedCheck } from './context';
import { editsBetween } from './edits';
import { type Lack, lacking, lacksText, leanings } from './lacking';
import { lackHold, missingProgramHold, unstartable } from './obstacles';
import { runsBefore, scrutinise } from './scrutiny';
import { Trials } from './trials';

const FAILED_BEFORE =
  'These tests failed before your change too. If they are no part of the task, leave them and say so: the person is then asked.';
const CLEAN_COPY = 'The checks ran in a fresh copy of your commit, as anyone who clones it would have it. That lacks:';

export function wantedChecks({ state, item }: ProofContext): WantedCheck[] {
  const junit = checkingStage(state, item)?.check?.junit ?? state.settings.junit;
  return checksFor(state, item).map((check) => ({ ...check, junit }));
}

export function failureOf(failed: CheckRun[]): Failure {
  return {
    reason: `${CHECK_TITLES[failed[0]?.name ?? 'custom']} failed`,
    output: reportsOf(failed),
    logs: sessionsOf(failed),
  };
}

/** With what is known of the tests that failed before the work. */
export function withHistory(
  { state }: ProofContext,
  failure: Failure,
  failed: CheckRun[],
  before: CheckRun[],
): Failure {
  const known = new Set([...failingIn(before), ...(state.baseline?.failing ?? [])].map(labelOf));
  const tests = [...new Set(failingIn(failed).map(labelOf))].filter((test) => !state.excused.includes(test));
  if (!failed.every((run) => hasRun(run) && failingIn([run]).length) || !tests.every((test) => known.has(test)))
    return failure;
  const [was, now] = [testsOf(before), testsOf(failed)];
  const hasProgress = fixedTests(was, was, now).length > 0 || now.length > was.length;
  return { ...failure, output: paragraphs([failure.output, FAILED_BEFORE]), oldTests: tests, hasProgress };
}

export async function prove(context: ProofContext): Promise<Outcome> {
  const outcome = await new Proving(context).outcome();
  const isSentBack = outcome.type === 'work-checked' && (outcome.finding.failure ?? outcome.finding.doubts);
  if (!isSentBack || context.item.phase !== 'recheck') return outcome;
  // Its agent goes on from work that now lies on other commits, which may need other dependencies.
  await show(context, workOf(context));
  return { ...outcome, setup: setupDue(context) };
}

class Proving {
  private readonly context: ProofContext;
  private readonly trials: Trials;
  private readonly checks: WantedCheck[];
  private leftOut?: LeftOut[];

  constructor(context: ProofContext) {
    this.context = context;
    this.trials = new Trials(context);
    this.checks = wantedChecks(context);
  }

  async outcome(): Promise<Outcome> {
    const found = await this.look();
    return { ...('type' in found ? found : { type: 'work-checked', finding: found }), leftOut: this.leftOut };
  }

  private async look(): Promise<Finding | Outcome> {
    const { context, trials, checks } = this;
    const { state, item } = context;
    const [store, loop, stage] = [
      storeCheckout(context),
      loopOf(state.spec.flow, item.loop),
      checkingStage(state, item),
    ];
    const { work } = await withAdmittedFiles(context, workOf(context));
    const isPlain = loop.scratch || stage?.check?.expect === 'fail';
    const own = isPlain ? undefined : await ownChanges(context, work, true);
    if (!own || 'entangled' in own) {
      const failed = trials.failed(await trials.run(work.files, checks));
      if (failed.length) return { tree: work.files, failure: failureOf(failed) };
      return own ? { type: 'step-held', hold: { kind: 'edits', files: own.entangled } } : {};
    }

    const before = await snapshot(
      store,
      work.base,
      await admittedEdits(store, { base: work.base, commits: own.commits }),
    );
    const list = await differences(store, before, own.files);
    // With nothing to deliver, all that can be said is whether the project passes as the person has it.
    const after = list.length || item.hasCommitted ? own.files : work.files;
    const range: [string, string] = [before, after];
    let known: Promise<Commands> | undefined;
    const commands = (): Promise<Commands> => (known ??= commandsOf(context, before, checks));
    const changes = list.map((each): Change => ({ ...each, role: roleOf(each.path) }));
    const [tree, edits, { withheld, places }] = await Promise.all([
      treeOf(store, own.files),
      editsBetween(context, [after, work.files], () => commandsOf(context, work.files, checks)),
      leanings(
        context,
        range,
        changes,
        checks.map(({ command }) => command),
      ),
    ]);
    if (places.length) {
      const output = `Use a path within the project instead of:\n${places.join('\n')}`;
      return { tree, failure: { reason: 'The change names a folder that only this computer has', output, logs: [] } };
    }

    const isPlainCommand = !stage || !isJudging(loop, stage);
    const earlier = isPlainCommand ? [] : await runsBefore(context, trials, before, checks);
    const runs = await trials
      .run(after, checks, undefined, { withheld })
      .catch((error: unknown) => blamed(error, changes));
    if (!Array.isArray(runs)) return { tree, failure: runs };
    this.leftOut = this.withoutRewritten();
    const failed = trials.failed(runs);
    const isWithEdits = failed.length ? edits.paths.length > 0 : edits.hasJudges;
    const withEdits = isWithEdits
      ? await trials.run(work.files, failed.length ? failed : checks, 'with-edits', { withheld })
      : [];
    const stillFailed = trials.failed(withEdits);
    if (failed.length && isWithEdits && stillFailed.length === 0) return { tree, neededEdits: edits.paths };
    // Their own tests say best what the work still lacks.
    const telling = edits.hasJudges && stillFailed.length ? stillFailed : failed;
    if (telling.length)
      return isPlainCommand
        ? { tree, failure: failureOf(telling) }
        : this.explain(telling, earlier, range, tree, withheld);

    const finding = isPlainCommand
      ? {
          proof:
            item.proof?.tree === tree
              ? item.proof
              : { ...blankProof('checked'), checks: runs.map(({ command }) => command) },
        }
      : await scrutinise(context, trials, { range: [before, own.files], checks, before: earlier, runs, commands });
    const local = (await context.survey()).copies.filter(
      (path) => !withheld.includes(path) && !path.includes('.husky'),
    );
    const sessions = { ...finding.proof?.sessions, 'with-edits': sessionsOf(withEdits) };
    const proof = finding.proof && {
      ...finding.proof,
      tree,
      local,
      sessions,
      edits: isWithEdits ? ('pass' as const) : undefined,
    };
    return { ...finding, tree, proof };
  }

  /** Whose fault a failure is, and what the agent should know of it. */
  private async explain(
    failed: CheckRun[],
    earlier: CheckRun[],
    [before, after]: [string, string],
    tree: string,
    withheld: string[],
  ): Promise<Finding | Outcome> {
    const { context, trials } = this;
    const text = reportsOf(failed);
    const [left, lacks] = [
      this.leftOut ?? context.item.leftOut,
      await lacking(trials.clean, workCheckout(context), text),
    ];
    const own: Lack[] = [...left.map(({ path }) => path), ...withheld].map((path) => ({ path, kind: 'ignored' }));
    const missing = [...own, ...lacks.filter(({ path }) => !own.some((each) => each.path.startsWith(path)))];

    const stuck = unstartable(context, failed);
    const stuckBefore = unstartable(context, await trials.run(before, stuck, 'before'));
    if (stuckBefore.length) return missingProgramHold(stuckBefore);
    const hold = missing.length === 0 && (await lackHold(context, trials, after, failed, false));
    if (hold) return hold;

    const failure = failureOf(failed);
    const output = paragraphs([failure.output, missing.length && `${CLEAN_COPY}\n${lacksText(missing)}`]);
    return { tree, failure: withHistory(context, { ...failure, output }, failed, earlier) };
  }

  /** An ignored file that a check has written too is that check's output, though the agent's own run of it came first. */
  private withoutRewritten(): LeftOut[] | undefined {
    const { state, item } = this.context;
    const isRewritten = ({ path, why }: LeftOut): boolean => {
      const [file, original] = [join(seatOf(this.trials.clean).root, path), join(repositoryOf(state).root, path)];
      return why === 'ignored' && statsOf(file) !== undefined && fingerprintOf(file) !== fingerprintOf(original);
    };
    const kept = item.leftOut.filter(
      (each) => !isRewritten(each) || resolvedAs(item, 'commit', 'copy').includes(each.path),
    );
    return kept.length < item.leftOut.length ? kept : undefined;
  }
}

/** Set-up that fails on changed dependencies is the agent's to mend. Any other is the person's. */
function blamed(error: unknown, changes: Change[]): Failure {
  const hasNewDependencies = changes.some(({ path, role }) => role === 'dependencies' || isManifest(path));
  if (!(error instanceof SetupFailure) || !hasNewDependencies) throw error;
  return {
    reason: 'The dependencies that the commit declares cannot be installed',
    output: `$ ${error.command}\n${error.output}`,
    logs: [],
  };
}
