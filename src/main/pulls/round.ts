// Does all that is due for a run's pull requests, once. `dueOf` decides, and every step is safe to repeat.
import { ForgeTrouble, quotable } from '../../core/forge/trouble';
import type { PullRequest } from '../../core/forge/types';
import { Problem } from '../../core/problem';
import { type Due, dueOf } from '../../core/run/pulls/due';
import type { Pull, Trouble } from '../../core/run/pulls/model';
import { pullOf } from '../../core/run/pulls/pull';
import { digestsOf } from '../../core/run/pulls/text';
import type { RunState } from '../../core/run/state';
import { targetOf } from '../../core/run/work';
import type { Connection } from '../forges/forges';
import { causeOf } from '../system/files';
import { tellIssues } from '../tasks/issues/tell';
import { noteEnd, push, syncBranch } from './branch';
import { inspect } from './causes';
import { goOnForPulls, keepsCrashing } from './going-on';
import { type TendedRun, Visit } from './visit';
import { adopt, answer, describe, open, setStatus } from './writing';

export interface Terms {
  /** What it finds is given to an agent. */
  mends?: boolean;
  /** The person has asked, so one that was closed is looked at too. */
  isAsked?: boolean;
  /** Whether a pull request that met trouble has waited long enough. */
  mayRetry(pull: Pull): boolean;
}

const CRASHING = 'Its mend was interrupted several times in a row. Resume the run to try again.';
/** Far more than a round of mending can leave to do. A branch that never stops moving waits for the next look. */
const MOST_STEPS = 100;

export async function tendRun(run: TendedRun, terms: Terms): Promise<void> {
  let connecting: Promise<Connection> | undefined;
  const before = run.state.pulls;
  for (const { branch } of before) {
    if (run.closing.aborted || run.isDrivenElsewhere) return;
    const [{ state }, pull] = [run, pullOf(run.state, branch)];
    const due = dueFor(state, pull);
    const mayBeReopened = terms.isAsked && pull.seen?.state === 'closed' && !state.discarded;
    if ((!due && !mayBeReopened) || due?.kind === 'wait' || (pull.trouble && !terms.mayRetry(pull))) continue;
    try {
      const isCrashing = due?.kind === 'resume' && keepsCrashing(run.runFolder);
      if (due?.kind === 'resume' && !isCrashing) await goOnForPulls(run.engine, run.project, run.id);
      connecting ??= run.engine.forges.connect(run.project, targetOf(state));
      await tendPull(new Visit(run, branch, await connecting), terms);
      await note(run, branch, isCrashing ? { kind: 'refused', message: CRASHING } : undefined);
    } catch (error) {
      if (run.closing.aborted || run.isDrivenElsewhere) return;
      // Somebody is resuming the run at this moment. The next round finds the same things to do.
      if (error instanceof Problem && !(error instanceof ForgeTrouble) && error.kind === 'conflict') continue;
      await note(run, branch, troubleOf(error));
    }
  }
  if (run.state.pulls !== before) await tellIssues(run.engine, run.state);
}

function dueFor(state: RunState, pull: Pull): Due | undefined {
  const isWanted = pull.number !== undefined && pull.seen?.state !== 'merged';
  return dueOf(state, pull, isWanted ? digestsOf(state, pull) : { text: '', status: '' }, Date.now());
}

function troubleOf(error: unknown): Trouble {
  return error instanceof ForgeTrouble ? error.trouble : { kind: 'refused', message: quotable(causeOf(error)) };
}

/** Git says how long it tried, which is no news. */
async function note(run: TendedRun, pull: string, trouble: Trouble | undefined): Promise<void> {
  const gist = (each?: Trouble): string => [each?.kind, each?.message.replace(/\d+/g, ''), each?.until].join();
  if (gist(trouble) !== gist(pullOf(run.state, pull).trouble))
    await run.record({ type: 'pull-troubled', pull, trouble });
}

async function tendPull(visit: Visit, { mends = false }: Terms): Promise<void> {
  const { forge } = visit.connection;
  const { number, pushed, unpushed, seen } = visit.pull;
  let present = number === undefined ? (pushed ? await adopt(visit) : undefined) : await forge.pull(number);
  if (present && present.state !== 'open') return noteEnd(visit, present);
  if (seen?.state === 'closed') await visit.record({ type: 'pull-seen', seen: { ...seen, state: 'open' } });

  const isInStep = present && present.head.commit === pushed && unpushed.length === 0;
  if (!isInStep && !(await syncBranch(visit)) && pushed) {
    if (present) throw new ForgeTrouble('missing', `The branch ${visit.branch} was deleted. Restore it to go on.`);
    await push(visit, pushed);
  }

  // A token that may not set a status can do all the rest.
  let refusal: unknown;
  const next = (): Due | undefined => {
    const { state, pull } = visit;
    const status = refusal ? { commit: pull.pushed ?? '', digest: digestsOf(state, pull).status } : pull.status;
    return dueFor(state.status === 'interrupted' ? { ...state, isTending: false } : state, { ...pull, status });
  };
  for (let [due, steps] = [next(), 0]; due && steps < MOST_STEPS; [due, steps] = [next(), steps + 1]) {
    visit.run.closing.throwIfAborted();
    if (due.kind === 'push') await push(visit, due.commit);
    else if (due.kind === 'open') present = (pushed ? undefined : await adopt(visit)) ?? (await open(visit));
    else if (!present) break;
    else if (due.kind === 'status') refusal = await setStatus(visit, due.commit).catch(asRefusal);
    else if (due.kind === 'describe') present = await describe(visit, present.number);
    else if (due.kind === 'answer') await answer(visit, present.number, due.reply);
    else break;
  }

  const head = visit.pull.pushed;
  if (present && present.state !== 'open') return noteEnd(visit, present);
  const needsNothing = present && head && (await inspect(visit, present, head, mends));
  if (present && needsNothing && next()?.kind === 'merge') await merge(visit, present, head);
  if (refusal && visit.pull.seen?.state !== 'merged') throw refusal;
}

function asRefusal(error: unknown): ForgeTrouble {
  if (error instanceof ForgeTrouble && (error.status === 403 || error.status === 422)) return error;
  throw error;
}

/** No forge merges a draft. Only the person's word on this pull request makes one ready. */
async function merge(visit: Visit, { number, isDraft }: PullRequest, commit: string): Promise<void> {
  const { forge } = visit.connection;
  if (isDraft && !visit.pull.isMergeAsked) return;
  if (isDraft) await forge.updatePull(number, { isDraft: false });
  if ((await forge.merge(number, commit)) !== 'merged') return;
  await noteEnd(visit, { ...(await forge.pull(number)), state: 'merged' });
}
