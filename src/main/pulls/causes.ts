// Looks at an open pull request for what it needs.
import { ciOf, objectorsAmong, PROOF_STATUS, requestsAmong } from '../../core/forge/requests';
import type { CiJob, PullRequest, Remark } from '../../core/forge/types';
import { paragraphs } from '../../core/formats/markdown';
import { mendLimitOf, openMendOf, unheard } from '../../core/run/pulls/limits';
import type { Cause } from '../../core/run/pulls/model';
import type { Forge } from '../forges/forge';
import { existing } from '../system/git/commits';
import { conflictingBase } from './branch';
import type { Visit } from './visit';

const MOST_EARLIER = 5;

/** Records where it stands and, with `mends`, asks for a round. Gives whether it needs nothing. */
export async function inspect(visit: Visit, present: PullRequest, head: string, mends: boolean): Promise<boolean> {
  const { forge } = visit.connection;
  const jobs = await jobsOf(visit, present, head);
  const commit = await conflictingBase(visit, present, head);
  await visit.record({
    type: 'pull-seen',
    seen: { state: 'open', head, ci: ciOf(jobs), hasConflict: Boolean(commit) },
  });
  const { state, pull } = visit;
  // What is found now would be about a commit that is being replaced.
  if (openMendOf(state, pull) || pull.unpushed.length > 0) return false;

  const causes: Cause[] = commit ? unheard(state, pull, [{ id: `conflict-${commit}`, kind: 'conflict', commit }]) : [];
  // Gitea counts the statuses of each commit from 1.
  const failed = jobs.filter((job) => job.state === 'failed').map((job) => ({ id: `${job.id}-${job.commit}`, job }));
  const needsLogs = mends && !mendLimitOf(state, pull);
  for (const { id, job } of unheard(state, pull, failed))
    causes.push({ id, kind: 'ci', name: job.name, log: needsLogs ? await forge.logOf(job) : '' });
  const remarks = await forge.remarks(present.number);
  for (const remark of unheard(state, pull, requestsAmong(remarks)))
    if (await forge.mayWrite(remark.author)) causes.push(await causeOf(forge, remark, remarks));

  if (mends || causes.length === 0) await visit.record({ type: 'mend-requested', causes });
  // The person's word on merging stands, also once no round is left for a remark.
  if (pull.isMergeAsked) return causes.length === 0 || Boolean(mendLimitOf(state, pull));
  // An answer does not settle a review that asks for changes: only its reviewer can.
  for (const login of objectorsAmong(remarks)) if (await forge.mayWrite(login)) return false;
  return causes.length === 0;
}

/** A forge that does not hold the repository itself has an id of its own for the head, and may keep checks there. */
async function jobsOf({ checkout, connection }: Visit, present: PullRequest, head: string): Promise<CiJob[]> {
  const named = present.head.commit;
  const isAlias = named && named !== head && (await existing(checkout, [named])).length === 0;
  const jobs = [...(await connection.forge.ci(head)), ...(isAlias ? await connection.forge.ci(named) : [])];
  return jobs.filter(({ name }) => name !== PROOF_STATUS);
}

async function causeOf(forge: Forge, remark: Remark, all: Remark[]): Promise<Cause> {
  const { id, author, body, place, thread } = remark;
  const earlier: string[] = [];
  const before = all.slice(0, all.indexOf(remark)).filter((each) => each.thread === thread);
  for (const each of before.slice(-MOST_EARLIER))
    if (await forge.mayWrite(each.author)) earlier.push(`${each.author}: ${each.body.replace(/^<!--.*/gm, '').trim()}`);
  const text = paragraphs([body, earlier.length && 'Earlier in this thread:', ...earlier]);
  return { id, kind: 'remark', author, text, path: place?.path, line: place?.line, hunk: place?.hunk };
}
