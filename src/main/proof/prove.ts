// Checks a task's work as it would be delivered, with nothing but what its commit holds.

import { join } from 'node:path';
import { loopOf } from '../../core/flow/flow';
import { blankProof, type CheckRun, type Finding, type Proof } from '../../core/proof/proof';
import { roleOf } from '../../core/proof/roles';
import { jobsOf } from '../../core/proof/runs';
import { isJudging } from '../../core/run/baseline';
import type { LeftOut, Outcome } from '../../core/run/events';
import { checkingStage, checksFor } from '../../core/run/routes';
import { resolvedAs } from '../../core/run/work';
import { treeOf } from '../system/git/commits';
import { differences, snapshot, statsOf } from '../system/git/trees';
import { withAdmittedFiles } from '../workspace/commit';
import { fingerprintOf } from '../workspace/copies';
import { admittedEdits, ownChanges } from '../workspace/own-changes';
import { repositoryOf, seatOf, storeCheckout, workOf } from '../workspace/places';
import { setupDue } from '../workspace/set-up';
import { show } from '../workspace/worktree';
import { isCheckedBelow, runsBelow } from './below';
import { type Change, commandsOf } from './changes';
import type { ProofContext, WantedCheck } from './context';
import { editsBetween } from './edits';
import { explain, failureOf, setupFailureOf } from './failures';
import { leanings } from './lacking';
import { runsBefore, scrutinise } from './scrutiny';
import { unfailingAmong } from './spoil';
import { Trials } from './trials';

/** Three snapshots. */
interface Candidate {
  /** What the work builds on, with any edits that the person has let in. */
  before: string;
  /** What would be delivered. */
  own: string;
  /** That with the person's uncommitted edits. */
  whole: string;
}

export function wantedChecks({ state, task }: ProofContext): WantedCheck[] {
  const junit = checkingStage(state, task)?.check?.junit ?? state.settings.junit;
  return checksFor(state, task).map((check) => ({ ...check, junit }));
}

export async function prove(context: ProofContext): Promise<Outcome> {
  const proving = new Proving(context);
  const found = await proving.look();
  const { leftOut } = proving;
  if ('type' in found) return { ...found, leftOut };
  const outcome: Outcome = { type: 'work-checked', finding: found, leftOut };
  if (!(found.failure ?? found.doubts) || context.task.phase !== 'recheck' || context.task.stacked) return outcome;
  if (context.isOnWorker) return outcome;
  // Its agent goes on from work that now lies on other commits, which may need other dependencies.
  await show(context, workOf(context));
  return { ...outcome, setup: setupDue(context) };
}

class Proving {
  /** Set if the checks have shown that some of the task's left-out files are nobody's work. */
  leftOut?: LeftOut[];
  private readonly trials: Trials;
  private readonly checks: WantedCheck[];

  constructor(private readonly context: ProofContext) {
    this.trials = new Trials(context);
    this.checks = wantedChecks(context);
  }

  async look(): Promise<Finding | Outcome> {
    const { context, trials } = this;
    const { state, task } = context;
    const { work } = await withAdmittedFiles(context, workOf(context));
    const isProof = !loopOf(state.spec.flow, task.loop).scratch && checkingStage(state, task)?.check?.expect === 'pass';
    const own = isProof ? await ownChanges(context, work, true) : undefined;
    if (!own || 'entangled' in own) {
      const failed = trials.failed(await trials.run(work.files, this.checks));
      if (failed.length) return { tree: work.files, failure: failureOf(failed) };
      return own ? { type: 'step-held', hold: { kind: 'edits', files: own.entangled } } : {};
    }
    const store = storeCheckout(context);
    const before = await snapshot(store, work.base, await admittedEdits(store, { ...work, commits: own.commits }));
    const tree = await treeOf(store, own.files);
    const found = await this.examine({ before, own: own.files, whole: work.files }, tree);
    return 'type' in found ? found : { ...found, tree, proof: found.proof && { ...found.proof, tree } };
  }

  private async examine({ before, own, whole }: Candidate, tree: string): Promise<Finding | Outcome> {
    const { context, trials, checks } = this;
    const { state, task } = context;
    const changes = (await differences(storeCheckout(context), before, own)).map(
      (each): Change => ({ ...each, role: roleOf(each.path) }),
    );
    // With nothing to deliver, all that can be said is whether the project passes as the person has it.
    const isIdle = changes.length === 0 && !task.hasCommitted;
    const range: [string, string] = [before, isIdle ? whole : own];
    const [edits, { withheld, failure }] = await Promise.all([
      editsBetween(context, [range[1], whole], () => commandsOf(context, whole, checks)),
      leanings(context, range, changes, checks),
    ]);
    if (failure) return { failure };

    const stage = checkingStage(state, task);
    const isCompared = stage !== undefined && isJudging(loopOf(state.spec.flow, task.loop), stage);
    const isLate = isCompared && isCheckedBelow(context, checks);
    const first = isCompared && !isLate ? await runsBefore(context, trials, before, checks) : [];
    const runs = await trials
      .run(range[1], checks, undefined, { withheld })
      .catch((error: unknown) => setupFailureOf(error, changes));
    if (!Array.isArray(runs)) return { failure: runs };
    this.leftOut = this.withoutRewritten();

    const alone = trials.failed(runs);
    const again = alone.length && edits.paths.length ? alone : edits.hasJudges ? checks : [];
    const withEdits = await trials.run(whole, again, 'with-edits', { withheld });
    const together = trials.failed(withEdits);
    if (alone.length && withEdits.length && together.length === 0) {
      const jobs = { work: jobsOf(runs), 'with-edits': jobsOf(withEdits) };
      return { neededEdits: edits.paths, proof: { ...blankProof('unchecked'), edits: 'needed', sessions: jobs } };
    }
    // Their own tests say best what the work still lacks.
    const failed = edits.hasJudges && together.length ? together : alone;
    const earlier = isLate ? await runsBelow(context, trials, range, checks, failed.length > 0) : first;
    if (failed.length) {
      const absent = [
        ...(this.leftOut ?? task.leftOut),
        ...withheld.map((path) => ({ path, why: 'ignored' as const })),
      ];
      const cause = isCompared
        ? await explain(context, trials, { range, before: earlier, failed, absent })
        : failureOf(failed);
      return 'type' in cause ? cause : { failure: cause };
    }

    const unfailing =
      stage?.proposesChecks && task.phase === 'check' && (await unfailingAmong(context, range[1], runs));
    if (unfailing) return { failure: unfailing };

    const finding: Finding =
      isCompared && !isIdle
        ? await scrutinise(context, trials, { range, checks, before: earlier, runs })
        : { proof: task.proof?.tree === tree && !stage?.proposesChecks ? task.proof : bareProof(runs) };
    const local = (await context.survey()).copies.filter(
      (path) => !withheld.includes(path) && !path.includes('.husky'),
    );
    const jobs = { ...finding.proof?.sessions, 'with-edits': jobsOf(withEdits) };
    return {
      ...finding,
      proof: finding.proof && { ...finding.proof, local, sessions: jobs, edits: withEdits.length ? 'pass' : undefined },
    };
  }

  /** An ignored file that a check has written too is that check's output, though the agent's own run of it came first. */
  private withoutRewritten(): LeftOut[] | undefined {
    const { state, task } = this.context;
    const isRewritten = ({ path, why }: LeftOut): boolean => {
      const [file, original] = [join(seatOf(this.trials.clean).root, path), join(repositoryOf(state).root, path)];
      return why === 'ignored' && statsOf(file) !== undefined && fingerprintOf(file) !== fingerprintOf(original);
    };
    const kept = task.leftOut.filter(
      (each) => !isRewritten(each) || resolvedAs(task, 'commit', 'copy').includes(each.path),
    );
    return kept.length < task.leftOut.length ? kept : undefined;
  }
}

function bareProof(runs: CheckRun[]): Proof {
  return { ...blankProof('checked'), checks: runs.map(({ command }) => command), sessions: { work: jobsOf(runs) } };
}
