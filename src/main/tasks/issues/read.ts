// One look at a tracker. It gives all that it has to say, or fails.
import { paragraphs } from '../../../core/formats/markdown';
import { type OrderedIssues, orderIssues, type ReadIssue } from '../../../core/formats/tasks/issues/order';
import { type IssueQuery, queryName, sourceKeyOf } from '../../../core/formats/tasks/issues/query';
import type { ListedStatus, TaskWarning } from '../../../core/formats/tasks/types';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { hasBegun, type IssueNews } from '../../../core/run/issues/following';
import { meaningOf, STANDINGS } from '../../../core/run/issues/standing';
import { canBeWithdrawn } from '../../../core/run/issues/withdrawal';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import type { Engine } from '../../runs/engine';
import { connectTracker } from './connect';
import { type Asking, detailsOf, textOf } from './details';
import { type Dealing, dealingsOf } from './history';
import { IssueRecords, type ToldRecord } from './records';
import type { IssueTracker, TrackedIssue } from './tracker';

const AT_ONCE = 4;
/** When the person asks, up to so many issues are read whole. */
const FEW = 50;

export interface Look {
  project: string;
  query: IssueQuery;
  /** The run that has the issues, or would go on with them. */
  state?: RunState;
  /** The person is waiting for it, so less is taken from memory. */
  isAsked?: boolean;
}

export type Reading = OrderedIssues & IssueNews;

export async function readIssues(engine: Engine, { project, query, state, isAsked }: Look): Promise<Reading> {
  const tracker = await connectTracker(engine, project, query, state?.spec.repository?.branch);
  const own = new Map(state?.tasks.flatMap((task) => (task.issue ? [[task.id, task] as const] : [])));
  for (const task of own.values()) requireSamePlace(tracker, task);
  const records = new IssueRecords(engine.home, project, tracker.place);
  const source = sourceKeyOf(queryName(query));

  return records.locked(async () => {
    const listed = await listIssues(tracker, query);
    const open = new Set(listed.map(({ id }) => id));
    const asking: Asking = { tracker, open, anew: isAsked ? (listed.length > FEW ? 'blockers' : 'all') : undefined };
    const dealings = dealingsOf(engine, project).filter(({ link }) => link.place === tracker.place);
    const [refused, gone] = [[] as TaskWarning[], new Map<string, string>()];

    const issues = await fewAtOnce(listed, async (issue): Promise<ReadIssue[]> => {
      const { id, reference, url } = issue;
      const known = records.read(source, id);
      const record = await detailsOf(issue, known, asking);
      const isVouched = await tracker.mayWrite(record.vouching.login);
      const isChosenAnew = known !== undefined && known.vouching.event !== record.vouching.event;
      const told = isVouched ? await openingOf(tracker, records, issue, isChosenAnew) : records.told(id);
      if (record !== known) records.keepRead(source, id, record);
      const link = { reference, url, place: tracker.place, opening: told.opening };
      if (!isVouched || !record.taken) {
        const message =
          isVouched && record.vouching.isOutdated
            ? `It is left out, because its author has no write access and has edited it since it was chosen. ${tracker.words.edited}`
            : tracker.words.unvouched(record.vouching.login);
        refused.push({ line: 0, issue: link, message });
        gone.set(id, 'Nobody with write access stands behind its issue any more.');
        return [];
      }

      const { title, body, comments, blockers } = record.taken;
      const [now, task] = [textOf(issue), own.get(id)];
      const others = dealings.filter((each) => each.id === id && each.link.opening === told.opening);
      const isOwn = task && hasBegun(task) && task.issue?.opening === told.opening;
      const { notes = [], ...standing } = isOwn
        ? { status: statusOf(task), hasBegun: true, notes: [] }
        : pastOf(tracker, issue, told, others, { run: state?.spec.id, task });
      if (now.title !== title || now.body !== body)
        notes.push(
          `Its author has no write access, so an edit since it was taken does not count. ${tracker.words.edited}`,
        );
      return [
        { id, link, title: title || reference, text: paragraphs([body, comments]), blockers, notes, ...standing },
      ];
    });

    // A list can miss an issue while others come and go, so each that it lacks is asked for by itself.
    for (const task of own.values()) {
      const reason = !open.has(task.id) && canBeWithdrawn(task) && (await whyGone(tracker, task));
      if (reason) gone.set(task.id, reason);
    }
    const inRun = new Set([...own.values()].filter((task) => !task.mark && !task.withdrawn).map(({ id }) => id));
    const { tasks, warnings } = orderIssues(issues.flat(), inRun);
    return { tasks, warnings: [...warnings, ...refused], gone };
  });
}

export async function listIssues(tracker: IssueTracker, query: IssueQuery): Promise<TrackedIssue[]> {
  const listed = await tracker.list(LIMITS.issues);
  if (listed.length <= LIMITS.issues) return listed;
  throw new Problem(`${queryName(query)} has more than the limit of ${LIMITS.issues} open issues. Choose fewer.`);
}

/** Undefined while its issue is still to be worked on. */
export async function whyGone(tracker: IssueTracker, task: Task): Promise<string | undefined> {
  requireSamePlace(tracker, task);
  const issue = await tracker.find(task.id);
  if (!issue) return 'Its issue was deleted or moved.';
  if (!issue.isOpen) return 'Its issue was closed.';
  return issue.isChosen ? undefined : tracker.words.unchosen;
}

/** The same number is another issue there. */
function requireSamePlace({ place }: IssueTracker, { issue }: Task): void {
  if (issue && issue.place !== place)
    throw new Problem(`The unfinished run has the issues of ${issue.place}, but the project is on ${place} now.`);
}

/** Notices that a person has opened the issue again: by choosing it anew, by reopening it, or by taking our state off. */
async function openingOf(
  tracker: IssueTracker,
  records: IssueRecords,
  { id, shown, author }: TrackedIssue,
  isChosenAnew: boolean,
): Promise<ToldRecord> {
  const record = records.told(id);
  const isCleared = record.told?.isFinal && record.shown && !shown;
  if (isChosenAnew) return records.reopen(id, shown);
  // Its author can reopen an issue without write access.
  const isReopened = record.told?.wasClosed && (await tracker.mayWrite(author));
  if (!isCleared && !isReopened) return record;
  // A list may lag behind the issue itself.
  const issue = await tracker.find(id);
  return issue?.isOpen && (isReopened || !issue.shown) ? records.reopen(id, issue.shown) : record;
}

function statusOf({ status }: Task): ListedStatus {
  return status === 'waiting' ? 'running' : status;
}

/** What other runs have done for it, here or on another computer. */
function pastOf(
  { words }: IssueTracker,
  { shown }: TrackedIssue,
  told: ToldRecord,
  dealings: Dealing[],
  own: { run?: string; task?: Task },
): Pick<ReadIssue, 'status' | 'lack' | 'hold'> & { notes?: string[] } {
  const standing = dealings.find((each) => each.standing)?.standing;
  const { settles, lack, words: said } = (standing && meaningOf(standing)) ?? {};
  if (settles) return { status: settles, lack, notes: settles === 'skipped' ? [`${said} ${words.reopen}`] : [] };
  // A state of our own counts only if the run that set it has been deleted.
  if (shown !== told.shown || (told.told && !standing)) {
    if (shown === 'in review') return { status: 'done', lack: STANDINGS.review.lack };
    if (shown === 'done') return { status: 'done', lack: 'which was done elsewhere and is still open' };
  }
  const isTaken = !own.task && dealings.some(({ isClaimed, run }) => isClaimed && run !== own.run);
  return { status: 'todo', hold: isTaken ? 'Another run is working on it.' : undefined };
}

/** In their order. After a failure nothing more is begun, and nothing is left going. */
async function fewAtOnce<In, Out>(all: In[], work: (each: In) => Promise<Out>): Promise<Out[]> {
  const results: Out[] = [];
  for (let from = 0; from < all.length; from += AT_ONCE) {
    const started = all.slice(from, from + AT_ONCE).map(work);
    await Promise.allSettled(started);
    results.push(...(await Promise.all(started)));
  }
  return results;
}
