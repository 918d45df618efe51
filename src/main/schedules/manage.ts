// What the person does with schedules.
import { isDeepStrictEqual } from 'node:util';
import type { Saving, ScheduleList, ScheduleView } from '../../core/api/schedules';
import { messageOf, Problem } from '../../core/problem';
import type { RunSettings } from '../../core/run/spec';
import { budgetWords } from '../../core/run/words';
import { holdOf, nextTime } from '../../core/schedule/policy';
import { choicesSchema, NAME_LENGTH, type Schedule, scheduleSchema } from '../../core/schedule/schedule';
import { cronProblem } from '../../core/schedule/times';
import { requestWords } from '../../core/schedule/words';
import { readLimits } from '../engine/together/limits';
import { readSettings } from '../projects/project';
import type { Engine } from '../runs/engine';
import { summaryOf } from '../runs/summaries';
import { attempt } from '../system/attempt';
import { withLock } from '../system/lock';
import { Firing } from './firing';
import { lastRunOf } from './last-run';
import { checkedRequest } from './requests';
import { ScheduleStore } from './store';

const MOST_SCHEDULES = 100;
const EDITING = 'editing';

export function listSchedules(engine: Engine, project: string): ScheduleList {
  const store = ScheduleStore.of(engine.home, project);
  const list: ScheduleList = { schedules: [], unreadable: [] };
  for (const id of store.ids()) {
    try {
      list.schedules.push(viewOf(engine, store, store.read(id)));
    } catch (error) {
      list.unreadable.push({ id, message: messageOf(error) });
    }
  }
  list.schedules.sort((a, b) => a.createdAt - b.createdAt);
  return list;
}

function viewOf(engine: Engine, store: ScheduleStore, schedule: Schedule): ScheduleView {
  const [progress, runs] = [store.progress(schedule.id), engine.runs(schedule.project)];
  return {
    ...schedule,
    nextAt: nextTime(schedule, progress, Date.now()),
    hold: holdOf(schedule.trigger, lastRunOf(runs, progress.run)),
    trouble: schedule.trigger.kind === 'new-issues' ? progress.trouble : undefined,
    history: progress.history.map((entry) => {
      const { run } = entry;
      return {
        ...entry,
        summary: run ? attempt(() => summaryOf(runs.locate(run), () => runs.isLive(run))) : undefined,
      };
    }),
  };
}

/** `flags` are those of the command that asks. */
export async function saveSchedule(
  engine: Engine,
  saving: Saving,
  { runBudgetUsd, ...flags }: Partial<RunSettings> = {},
): Promise<ScheduleView> {
  const { project, trigger } = saving;
  const problem = trigger.kind === 'times' && cronProblem(trigger.cron, Date.now());
  if (problem) throw new Problem(problem);
  if (trigger.kind === 'new-issues' && saving.request.kind !== 'tasks')
    throw new Problem('Only a tracker or a task file can have new issues.');
  const request = await checkedRequest(engine, project, saving.request);
  const store = ScheduleStore.of(engine.home, project);

  return withLock(store.lockFolder, EDITING, async () => {
    const before = saving.schedule === undefined ? undefined : store.read(saving.schedule);
    if (!before && store.ids().length >= MOST_SCHEDULES)
      throw new Problem(`A project can have up to ${MOST_SCHEDULES} schedules.`);
    const now = Date.now();
    // The window knows only the choices, and an edit there keeps the other flags.
    const kept = Object.entries(before?.settings ?? {}).filter(
      ([name]) => !saving.settings || !(name in choicesSchema.shape),
    );
    const settings = scheduleSchema.shape.settings.safeParse({
      ...Object.fromEntries(kept),
      ...saving.settings,
      ...flags,
    });
    if (!settings.success) throw new Problem(`These settings cannot be saved: ${settings.error.issues[0]?.message}.`);
    const schedule: Schedule = {
      id: before?.id ?? ScheduleStore.newId(),
      project,
      name: saving.name || requestWords(request).slice(0, NAME_LENGTH) || 'A task',
      trigger,
      request,
      budgetUsd: budgetFor(engine.home, project, saving.budgetUsd ?? runBudgetUsd ?? before?.budgetUsd),
      settings: settings.data,
      isPaused: before?.isPaused ?? false,
      since: before && isDeepStrictEqual(before.trigger, trigger) ? before.since : now,
      createdAt: before?.createdAt ?? now,
    };
    store.write(schedule);
    return viewOf(engine, store, schedule);
  });
}

function budgetFor(home: string, project: string, wanted: number | undefined): number {
  const { dailyBudgetUsd = Infinity } = readLimits(home);
  if (wanted === undefined) return Math.min(readSettings(home, project).runBudgetUsd, dailyBudgetUsd);
  if (wanted > dailyBudgetUsd)
    throw new Problem(`A schedule's budget cannot be above the daily budget of ${budgetWords(dailyBudgetUsd)}.`);
  return wanted;
}

export function setPaused(engine: Engine, project: string, id: string, isPaused: boolean): Promise<ScheduleView> {
  const store = ScheduleStore.of(engine.home, project);
  return withLock(store.lockFolder, EDITING, async () => {
    const before = store.read(id);
    const schedule = { ...before, isPaused, since: before.isPaused && !isPaused ? Date.now() : before.since };
    store.write(schedule);
    return viewOf(engine, store, schedule);
  });
}

export function runSchedule(engine: Engine, project: string, id: string): Promise<string> {
  const store = ScheduleStore.of(engine.home, project);
  return withLock(store.lockFolder, id, async () => new Firing(engine, store, id).runNow());
}

export function removeSchedule(home: string, project: string, id: string): Promise<void> {
  const store = ScheduleStore.of(home, project);
  return withLock(store.lockFolder, EDITING, async () => store.remove(id));
}

export function restoreSchedule(home: string, project: string, id: string): Promise<void> {
  const store = ScheduleStore.of(home, project);
  return withLock(store.lockFolder, EDITING, async () => store.restore(id));
}
