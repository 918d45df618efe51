// From a tracker's issues to tasks, their order and what holds them back.
import { isOpen } from '../batches';
import type { IssueLink, ListedStatus, ListedTask, TaskWarning } from '../types';

export interface Blocking {
  /** Absent for one in another repository. */
  id?: string;
  /** Such as `#12` or `acme/api#7`. */
  reference: string;
  state: 'open' | 'closed' | 'missing';
}

export interface ReadIssue {
  id: string;
  link: IssueLink;
  title: string;
  text: string;
  status: ListedStatus;
  blockers: Blocking[];
  /** Its work has begun in this run, so its order is past. */
  hasBegun?: boolean;
  /** It is finished, but this run lacks its work. Ends the sentence "It waits for #12, …". */
  lack?: string;
  /** Why it cannot start, whatever its blockers. */
  hold?: string;
  notes: string[];
}

export interface OrderedIssues {
  tasks: ListedTask[];
  warnings: TaskWarning[];
}

/** `inRun` has the ids of the run's own tasks, which keep their place in the order once their issues have closed. */
export function orderIssues(issues: ReadIssue[], inRun: ReadonlySet<string> = new Set()): OrderedIssues {
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const nodes = issues.map((issue) => ({ issue, ...needsOf(issue, byId, inRun) }));
  const waiting = new Map(nodes.filter(({ issue }) => isWaiting(issue)).map((node) => [node.issue.id, node]));

  const reach = (id: string): Set<string> => {
    const found = new Set(waiting.get(id)?.needs);
    for (const each of found) for (const next of waiting.get(each)?.needs ?? []) found.add(next);
    return found;
  };
  const reached = new Map([...waiting.keys()].map((id) => [id, reach(id)]));
  const circleOf = (id: string): string[] => [...(reached.get(id) ?? [])].filter((each) => reached.get(each)?.has(id));
  const referenceOf = (id: string): string => byId.get(id)?.link.reference ?? id;
  for (const [id, node] of waiting) {
    const others = circleOf(id).filter((each) => each !== id);
    if (others.length === 0) continue;
    const named = [...others.slice(0, 5).map(referenceOf), ...(others.length > 5 ? ['others'] : [])].join(', ');
    node.hold ??= `It is in a circle with ${named}: each waits for another, so none can start. Take one of those links away.`;
  }

  const warnings: TaskWarning[] = [];
  const tasks = nodes.map(({ issue: { id, link, title, text, status, notes }, needs, hold, unknown }, at) => {
    const cause = [...(reached.get(id) ?? [])].find((each) => waiting.get(each)?.hold);
    const heldBack = hold ?? (cause && `It waits for ${referenceOf(cause)}, which is held back.`);
    const place = { line: at + 1, issue: link };
    for (const message of [...notes, ...unknown, heldBack ?? []].flat()) warnings.push({ ...place, message });
    const circle = circleOf(id);
    const waitsFor = needs.filter((each) => byId.has(each) && !circle.includes(each));
    return { ...place, id, title, text, status, needs, waitsFor, ...(heldBack && { heldBack }) };
  });
  return { tasks, warnings };
}

function isWaiting({ status, hasBegun }: ReadIssue): boolean {
  return isOpen(status) && !hasBegun;
}

function needsOf(
  issue: ReadIssue,
  byId: ReadonlyMap<string, ReadIssue>,
  inRun: ReadonlySet<string>,
): { needs: string[]; unknown: string[]; hold?: string } {
  const [needs, holds, unknown] = [new Set<string>(), [issue.hold], [] as string[]];
  for (const { id, reference, state } of issue.blockers) {
    const blocker = id === undefined ? undefined : byId.get(id);
    if (blocker === issue) continue;
    if (id !== undefined && (blocker || inRun.has(id))) {
      needs.add(id);
      holds.push(blocker?.lack && `It waits for ${reference}, ${blocker.lack}.`);
    } else if (state === 'open') holds.push(`It waits for ${reference}, which is open and not among these tasks.`);
    else if (state === 'missing' && id === undefined) holds.push(`It waits for ${reference}, which cannot be seen.`);
    else if (state === 'missing') unknown.push(`It names ${reference}, which does not exist and so sets no order.`);
  }
  return isWaiting(issue)
    ? { needs: [...needs], unknown, hold: holds.find(Boolean) }
    : { needs: [...needs], unknown: [] };
}
