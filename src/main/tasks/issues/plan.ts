// Planning, running and resetting, where a tracker stands for the task file.
import type { TaskPlan } from '../../../core/api/models';
import { batchesOf, isOpen } from '../../../core/formats/tasks/batches';
import { type IssueQuery, queryName, queryWords, TRACKER_TITLES } from '../../../core/formats/tasks/issues/query';
import { Problem } from '../../../core/problem';
import type { Fact } from '../../../core/run/events';
import { followIssues, specOfIssue } from '../../../core/run/issues/following';
import { judgeAll } from '../../../core/run/judge';
import { titleOfTasks } from '../../../core/run/run-name';
import type { RunState } from '../../../core/run/state';
import { askedTitles } from '../../flows/run-title';
import { closeRun } from '../../runs/afterwards';
import { needOfFile } from '../../runs/claims';
import type { BegunRun, Engine } from '../../runs/engine';
import { startRun } from '../../runs/start';
import { batchFacts, type RunningRequest, type TasksRequest, taskGraphOf, unfinishedRun } from '../graph';
import { connectTracker } from './connect';
import { dealingsOf } from './history';
import { listIssues, type Reading, readIssues } from './read';
import { IssueRecords } from './records';
import { warningsOf } from './source';
import { catchUp } from './tell';

export async function planIssues(
  engine: Engine,
  { project, allowEmpty }: TasksRequest,
  query: IssueQuery,
  isAsked = true,
): Promise<{ plan: TaskPlan; reading: Reading }> {
  const [runs, file] = [engine.runs(project), queryName(query)];
  const unfinished = unfinishedRun(runs, file);
  const reading = await readIssues(engine, { project, query, isAsked, state: unfinished && runs.load(unfinished.id) });
  const { tasks, warnings } = reading;
  if (tasks.length + warnings.length === 0 && !allowEmpty && !unfinished) throw new Problem(noIssueWords(query));
  const plan = {
    file,
    tasks,
    warnings,
    batches: batchesOf(tasks.filter(({ heldBack }) => !heldBack)),
    unfinished,
    options: {},
    looksReversed: false,
    hasArrows: false,
    statesOrder: true,
    readOnly: `To add, change or link these tasks, use ${TRACKER_TITLES[query.kind]}. Each issue is told how its task stands.`,
  };
  return { plan, reading };
}

export function noIssueWords({ kind, name }: IssueQuery): string {
  return kind === 'linear' ? `The project “${name}” has no open issue.` : `No open issue has the label “${name}”.`;
}

/** An issue that is held back joins the run if that ends while it is going. */
export async function runIssues(engine: Engine, request: RunningRequest, query: IssueQuery): Promise<BegunRun> {
  const { project, overrides = {} } = request;
  // Even if no run comes of it. One that does warns of a failure.
  await catchUp(engine, project).catch(() => undefined);
  const { plan, reading } = await planIssues(engine, { ...request, allowEmpty: false }, query);
  // With no views, nothing is written into the project.
  const flow = { ...taskGraphOf(project, plan.file), views: [] };
  const [presets, notices] = [{ pullPer: 'task' as const }, warningsOf(query, reading)];

  if (plan.unfinished) {
    const prelude = (state: RunState): Fact[] => {
      const facts = followIssues(state, reading, true);
      return [...facts, ...batchFacts(judgeAll(facts, Date.now(), { state, seq: 0 }).state, request)];
    };
    return engine.resume(project, plan.unfinished.id, { overrides, spec: { flow, presets }, prelude });
  }
  const tasks = plan.tasks.filter(({ heldBack }) => !heldBack);
  if (!tasks.some(({ status }) => isOpen(status)) && (tasks.length === 0 || tasks.length < plan.tasks.length))
    throw new Problem(['No issue can be started now.', ...notices].join('\n'), 'conflict');
  return startRun(engine, {
    project,
    flow,
    title: titleOfTasks(askedTitles(tasks)) || queryWords(query),
    items: () => tasks.map(specOfIssue),
    presets,
    overrides,
    notices,
    prelude: (state) => batchFacts(state, request),
  });
}

/** Takes our state off every open issue. What has landed, and every pull request, stays. */
export async function resetIssues(engine: Engine, { project }: TasksRequest, query: IssueQuery): Promise<void> {
  const tracker = await connectTracker(engine, project, query);
  // Offline, this fails before the run is given up.
  await listIssues(tracker, query);
  const unfinished = unfinishedRun(engine.runs(project), queryName(query));
  const records = new IssueRecords(engine.home, project, tracker.place);
  if (unfinished) await closeRun(engine, project, unfinished.id);

  const reset = async (): Promise<void> => {
    const dealings = dealingsOf(engine, project).filter(({ link }) => link.place === tracker.place);
    for (const issue of await listIssues(tracker, query)) {
      const own = dealings.filter(({ id }) => id === issue.id);
      if (own.some(({ isClaimed }) => isClaimed)) continue;
      // In Linear, an issue may have been started by a person.
      const isSomebodys = query.kind === 'linear' && issue.shown === 'working' && !records.told(issue.id).shown;
      if (issue.shown && !isSomebodys) await tracker.show(issue, { kind: 'reopened' });
      if (issue.shown || own.length) records.reopen(issue.id);
    }
  };
  await engine.exclusively(project, () => records.locked(reset), needOfFile(project, queryName(query)));
}
