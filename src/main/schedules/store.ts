// The schedules on disk. The person writes one file of each and the scheduler the other, so neither undoes the other.
import { randomBytes } from 'node:crypto';
import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { type Progress, progressSchema, type Schedule, scheduleSchema } from '../../core/schedule/schedule';
import { cronProblem } from '../../core/schedule/times';
import { projectHome } from '../projects/project';
import { attempt } from '../system/attempt';
import { entriesIn } from '../system/folders';
import { readStored, requireFit, writeStored } from '../system/stored';

const DAY_MS = 24 * 60 * 60_000;

const storedSchema = scheduleSchema.refine(({ trigger }) => trigger.kind !== 'times' || !cronProblem(trigger.cron, 0), {
  error: 'its cron expression is not valid',
});

/** One project's schedules. */
export class ScheduleStore {
  readonly lockFolder: string;

  private constructor(private readonly folder: string) {
    this.lockFolder = join(folder, 'lock');
  }

  static of(home: string, project: string): ScheduleStore {
    return new ScheduleStore(join(home, 'schedules', basename(projectHome(home, project))));
  }

  static all(home: string): ScheduleStore[] {
    return entriesIn(join(home, 'schedules')).map(({ path }) => new ScheduleStore(join(home, 'schedules', path)));
  }

  static newId(): string {
    return randomBytes(4).toString('hex');
  }

  ids(): string[] {
    return this.idsOf('json');
  }

  read(id: string): Schedule {
    return { ...readStored(this.locate(id), storedSchema), id };
  }

  write({ id, ...schedule }: Schedule): void {
    requireFit('The schedule', `${JSON.stringify({ version: 1, ...schedule }, null, 2)}\n`, LIMITS.configBytes);
    writeStored(this.pathOf(id, 'json'), schedule);
  }

  progress(id: string): Progress {
    return readStored(this.pathOf(id, 'progress.json'), progressSchema);
  }

  writeProgress(id: string, progress: Progress): void {
    writeStored(this.pathOf(id, 'progress.json'), progress);
  }

  /** It can be restored for as long as the trash keeps anything. */
  remove(id: string): void {
    const [path, now] = [this.locate(id), new Date()];
    for (const old of this.idsOf('deleted')) {
      if (now.getTime() - statSync(this.pathOf(old, 'deleted')).mtimeMs < LIMITS.trashDays * DAY_MS) continue;
      for (const ending of ['progress.json', 'deleted']) rmSync(this.pathOf(old, ending), { force: true });
    }
    utimesSync(path, now, now);
    renameSync(path, this.pathOf(id, 'deleted'));
  }

  restore(id: string): void {
    renameSync(this.locate(id, 'deleted'), this.pathOf(id, 'json'));
  }

  private idsOf(ending: string): string[] {
    return entriesIn(this.folder).flatMap(({ path }) => new RegExp(`^([\\w-]+)\\.${ending}$`).exec(path)?.[1] ?? []);
  }

  private pathOf(id: string, ending: string): string {
    return join(this.folder, `${id}.${ending}`);
  }

  private locate(id: string, ending = 'json'): string {
    if (!existsSync(this.pathOf(id, ending))) throw new Problem(`This project has no schedule "${id}".`, 'not-found');
    return this.pathOf(id, ending);
  }
}

/** Some project has a schedule that may yet fire. */
export function hasScheduleOn(home: string): boolean {
  return (attempt(() => ScheduleStore.all(home)) ?? []).some((store) =>
    store.ids().some((id) => {
      const schedule = attempt(() => store.read(id));
      return schedule && !schedule.isPaused && existsSync(schedule.project);
    }),
  );
}
