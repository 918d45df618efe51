// What another computer says of a run is believed only as far as it cannot reach beyond that run here.
import type { Flow } from '../flow/flow';
import { messageOf, Problem } from '../problem';
import { apply } from '../run/apply';
import type { RunEvent, Work } from '../run/events';
import type { RunSettings } from '../run/spec';
import { findTask, type RunState } from '../run/state';
import type { Task } from '../run/task';

/** These rename the run, or move the person's branch. */
const MADE_HERE: RunEvent['type'][] = [
  'run-started',
  'run-upgraded',
  'run-branched',
  'run-undone',
  'rival-taken-back',
  'drop-begun',
  'drop-ended',
];
export const OBJECT_ID = /^([\da-f]{40}|[\da-f]{64})$/;
const NAME = /^\w[\w./+-]*$/;

export class Unbelievable extends Problem {
  constructor(cause: string) {
    super(`What it sent was refused, because ${cause}.`, 'conflict');
  }
}

/** It stays inside the folder that it starts from, on any system, and out of git's own files. */
export function isPlainPath(path: unknown): boolean {
  if (typeof path !== 'string' || /^[a-z]:|[\\\0]/i.test(path)) return false;
  return path
    .replace(/\/$/, '')
    .split('/')
    .every((name) => !/^(|\.\.?|\.git|git~1)[. ]*$/i.test(name));
}

export function isRefOfRun({ spec }: RunState, ref: string): boolean {
  const own = `refs/heads/${spec.branch}`;
  if (ref === own || ref === `refs/ralph/${spec.id}/experiments`) return true;
  return ref.startsWith(own) && /^[-_][^\s/:*?[\\^~\p{Cc}]+$/u.test(ref.slice(own.length));
}

export function hasPlainPaths({ folder, loops }: Flow): boolean {
  const paths = loops.flatMap(({ promptFile, tracker, taskFile, stages }) => [
    promptFile,
    tracker,
    taskFile,
    ...stages.map(({ produces }) => produces?.file),
  ]);
  return [folder, ...paths].every((path) => !path || isPlainPath(path));
}

/** Of the settings there, what the person is to be shown. The rest would say what may be run and reached here. */
export function withTheirFindings(own: RunSettings, theirs: Partial<RunSettings>): RunSettings {
  const { sandbox, sandboxLack, overridingKeys, runBudgetUsd = own.runBudgetUsd } = theirs;
  return { ...own, sandbox, sandboxLack, overridingKeys, runBudgetUsd };
}

/** The event as it is to be recorded here, and the state that it leads to. */
export function admit(before: RunState, given: RunEvent, seq: number): { event: RunEvent; state: RunState } {
  if (given?.seq !== seq || !Number.isFinite(given.at)) throw new Unbelievable('an event is missing or out of order');
  if (MADE_HERE.includes(given.type)) throw new Unbelievable('it holds a step that only this computer takes');
  try {
    const event =
      given.type === 'run-resumed'
        ? { ...given, spec: undefined, settings: withTheirFindings(before.settings, given.settings) }
        : given;
    const state = apply(before, event);
    if (!keepsToItself(before, state)) throw new Unbelievable('it names a place outside the run');
    return { event, state };
  } catch (error) {
    throw error instanceof Unbelievable ? error : new Unbelievable(`it is damaged: ${messageOf(error)}`);
  }
}

const areIds = (ids: unknown[]): boolean =>
  ids.every((id) => id === undefined || (typeof id === 'string' && OBJECT_ID.test(id)));
const areCounts = (counts: unknown[]): boolean =>
  counts.every((count) => count === undefined || Number.isSafeInteger(count));

function keepsToItself(before: RunState, state: RunState): boolean {
  const { base, pulls } = state;
  const isOwn = (branch?: string): boolean => branch === undefined || isRefOfRun(state, `refs/heads/${branch}`);
  // In a run that was branched, a task that had failed still has its branch of the original.
  const isKept = ({ key, branch, shelved }: Task): boolean => {
    const was = findTask(before, key);
    return was !== undefined && was.branch === branch && was.shelved === shelved;
  };
  const tasks = state.tasks.filter((task, at) => task !== before.tasks[at]);
  const jobs = state.jobs.filter((job, at) => job !== before.jobs[at]);
  return (
    (['target', 'deliver', 'changes', 'tip', 'version1'] as const).every((name) => state[name] === before[name]) &&
    Number.isFinite(state.spentUsd) &&
    areCounts([state.pool]) &&
    (base === before.base || (base !== undefined && NAME.test(base.remote) && NAME.test(base.branch))) &&
    areIds([base?.commit, ...jobs.flatMap((job) => [job.before, job.after])]) &&
    pulls.every(
      ({ branch, base, tip, pushed, unpushed, url }) =>
        isOwn(branch) &&
        areIds([base, tip, pushed, ...unpushed.map(({ commit }) => commit)]) &&
        (url === undefined || /^https?:\/\//.test(url)),
    ) &&
    tasks.every((task) => (isOwn(task.branch) || isKept(task)) && isOwn(task.pull) && isContained(task))
  );
}

function idsOf(work: Work | undefined): unknown[] {
  if (!work) return [];
  const { base, start, files, unmerged, commits } = work;
  return [base, start, files, unmerged?.head, unmerged?.marked, ...commits.map(({ id }) => id)];
}

function isContained(task: Task): boolean {
  const { work, draft, stacked, unstacked, merge, step, question } = task;
  const resolutions = [...task.resolutions, ...(question?.options ?? []).flatMap((each) => each.resolution ?? [])];
  return (
    areCounts([task.slot, task.unsaved, step && 'session' in step ? step.session : undefined]) &&
    areCounts(task.checks.map(({ session }) => session)) &&
    areIds([work, draft, unstacked?.work].flatMap(idsOf)) &&
    areIds([merge?.tree, stacked?.ground]) &&
    areIds([task.shelved, task.guardSnapshot, merge?.head, merge?.target, task.mend?.base]) &&
    areIds(task.commits.map(({ id }) => id)) &&
    areIds(task.changes.flatMap(({ before, after }) => [before, after])) &&
    [...task.leftOut, ...(unstacked?.leftOut ?? [])].every(({ path }) => isPlainPath(path)) &&
    task.conflicts.every(isPlainPath) &&
    resolutions.every((each) => !('files' in each) || each.files.every(isPlainPath))
  );
}
