// What an issue has besides its line in the list. It is asked for again only when it may have changed.
import { paragraphs } from '../../../core/formats/markdown';
import { LIMITS } from '../../../core/limits';
import { tokenOf } from '../../system/lock';
import type { ReadRecord } from './records';
import type { IssueTracker, TrackedIssue } from './tracker';

/** An issue's time of change counts in seconds, so what was read within the same one may have missed something. */
const SETTLING_MS = 2000;
const LONG_UNCHANGED_MS = 5 * 60_000;
/** Not every change moves that time. */
const OLDEST_MS = 30 * 60_000;
const TITLE_LENGTH = 300;

export interface Asking {
  tracker: IssueTracker;
  /** The ids in the list. */
  open: ReadonlySet<string>;
  /** What to ask for even if nothing seems to have changed. */
  anew?: 'all' | 'blockers';
}

/** The same record, if nothing had to be asked. */
export async function detailsOf(
  issue: TrackedIssue,
  known: ReadRecord | undefined,
  asking: Asking,
): Promise<ReadRecord> {
  const { tracker, open, anew } = asking;
  const [now, stamp] = [Date.now(), tokenOf(JSON.stringify(issue))];
  const same = known?.stamp === stamp ? known : undefined;
  const kept = same && anew !== 'all' && isReliable(same, issue, now) ? same : undefined;
  const vouching = kept?.vouching ?? (await tracker.vouching(issue));
  const record = kept ?? { stamp, seenAt: same?.seenAt ?? now, readAt: now, vouching };
  const pinned = known?.vouching.event === vouching.event ? known.taken : undefined;
  if (vouching.isOutdated && !pinned) return record;
  // The text stays pinned, in case their access comes back.
  if (!(await tracker.mayWrite(vouching.login))) return kept ?? { ...record, taken: pinned };

  if (kept?.taken) {
    const isUnsure = kept.taken.blockers.some(({ id, state }) => state !== 'closed' && !open.has(id ?? ''));
    if (!isUnsure && !anew) return kept;
    const blockers = await tracker.blockers(issue.id, kept.taken.body, open);
    const isSame = JSON.stringify(blockers) === JSON.stringify(kept.taken.blockers);
    return isSame ? kept : { ...kept, taken: { ...kept.taken, blockers } };
  }
  // Only its author and those who may write can edit an issue.
  const { title, body } = pinned && !(await tracker.mayWrite(issue.author)) ? pinned : textOf(issue);
  const [comments, blockers] = [await commentsOf(tracker, issue.id), await tracker.blockers(issue.id, body, open)];
  return { ...record, taken: { title, body, comments, blockers } };
}

function isReliable({ seenAt, readAt }: ReadRecord, { changedAt }: TrackedIssue, now: number): boolean {
  const hadSettled = readAt - seenAt >= SETTLING_MS || readAt - Date.parse(changedAt) >= LONG_UNCHANGED_MS;
  return hadSettled && Math.abs(now - readAt) < OLDEST_MS;
}

export function textOf({ title, body }: TrackedIssue): { title: string; body: string } {
  const text = plain(body);
  return {
    title: plain(title).replace(/\s+/g, ' ').slice(0, TITLE_LENGTH),
    body: text.length > LIMITS.issueCharacters ? `${text.slice(0, LIMITS.issueCharacters)}\n[The rest is cut.]` : text,
  };
}

async function commentsOf(tracker: IssueTracker, id: string): Promise<string> {
  const kept: string[] = [];
  for (const { author, body } of await tracker.comments(id))
    if (await tracker.mayWrite(author)) kept.push(plain(`Comment by ${author}:\n${body}`));
  const text = paragraphs(kept);
  return text.length > LIMITS.issueCharacters ? `[The start is cut.]\n${text.slice(-LIMITS.issueCharacters)}` : text;
}

/** It cannot steer a terminal, or name one of the person's screenshots. */
function plain(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .replaceAll('[Screenshot ', '[screenshot ')
    .trim();
}
