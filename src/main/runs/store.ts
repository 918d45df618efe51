// A project's runs on disk. Reading needs no lock, so it works on runs that another process is driving.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunList, RunUpdate } from '../../core/api/models';
import { withPicksAwaited } from '../../core/best/group';
import { messageOf, Problem } from '../../core/problem';
import { interrupt } from '../../core/run/resume';
import { isActive, type RunState } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { JournalReader, journalPath } from '../engine/journal';
import { projectHome } from '../projects/project';
import { sizeChange, sizeOf } from '../system/files';
import { liveClaims } from '../system/lock';
import { awayOf, isAway, visitOf } from './away';
import { summaryOf } from './summaries';

const LIVENESS_POLL_MS = 300;
/** Runs are listed by the time in their ids, because a branched one has the start of its original. */
const ID_TIME_LENGTH = 'YYYYMMDD-HHMMSS'.length;

/** Why an engine of this process had to let go of a run, by folder. The journal could not be told. */
const breakdowns = new Map<string, string>();

export class RunStore {
  private readonly folder: string;
  readonly lockFolder: string;
  readonly runsFolder: string;

  constructor(home: string, project: string) {
    this.folder = projectHome(home, project);
    this.lockFolder = join(this.folder, 'lock');
    this.runsFolder = join(this.folder, 'runs');
  }

  /** Sorts by time, and is fit for a folder's or a branch's name. */
  static newId(): string {
    const [date, time] = new Date().toISOString().replace(/[-:]/g, '').split(/[T.]/);
    return `${date}-${time}-${randomBytes(2).toString('hex')}`;
  }

  folderOf(run: string): string {
    return join(this.runsFolder, run);
  }

  /** The folder of a run that exists. */
  locate(run: string): string {
    if (!/^[\w-]+$/.test(run) || !existsSync(journalPath(this.folderOf(run))))
      throw new Problem(`This project has no run "${run}".`, 'not-found');
    return this.folderOf(run);
  }

  isLive(run: string): boolean {
    return isLive(this.folder, run);
  }

  /** Another computer has its journal. */
  isAway(run: string): boolean {
    return isAway(this.folderOf(run));
  }

  /** The id of the process that drives it. */
  driverOf(run: string): number | undefined {
    return driverOf(this.folder, run);
  }

  setBreakdown(run: string, message: string | undefined): void {
    if (message) breakdowns.set(this.folderOf(run), message);
    else breakdowns.delete(this.folderOf(run));
  }

  load(run: string): RunState {
    const isLive = this.isLive(run);
    const state = new JournalReader(this.locate(run)).fold();
    return isLive ? state : interrupt(state);
  }

  list(): RunList {
    return listRuns(this.folder);
  }

  /** The newest run of a kind, if it is going or can go on. An older one would redo what has landed since. */
  unfinished(isOfKind: (run: RunSummary) => boolean): RunSummary | undefined {
    const latest = this.list().runs.find(isOfKind);
    if (latest && visitOf(this.folderOf(latest.id))) return undefined;
    return latest && !latest.onlyTends && (latest.resumable || isActive(latest.status)) ? latest : undefined;
  }

  async *watch(run: string, signal?: AbortSignal): AsyncGenerator<RunUpdate> {
    const reader = new JournalReader(this.locate(run));
    let wasLive: boolean | undefined;
    while (!signal?.aborted) {
      // Asked on both sides of the read, so that a run that starts or halts meanwhile never looks interrupted.
      const isLiveBefore = this.isLive(run);
      const size = sizeOf(reader.path);
      const events = size > reader.offset ? reader.next() : [];
      const live = isLiveBefore || this.isLive(run);
      if (events.length || live !== wasLive) yield { events, live, breakdown: breakdowns.get(this.folderOf(run)) };
      wasLive = live;
      await sizeChange(reader.path, size, LIVENESS_POLL_MS);
    }
  }
}

function driverOf(projectFolder: string, run: string): number | undefined {
  return liveClaims(join(projectFolder, 'lock')).find((claim) => claim.purpose === run)?.pid;
}

function isLive(projectFolder: string, run: string): boolean {
  return driverOf(projectFolder, run) !== undefined || isAway(join(projectFolder, 'runs', run));
}

function withWhereabouts(summary: RunSummary, runFolder: string): RunSummary {
  const away = summary.host ? awayOf(runFolder) : undefined;
  if (!away || away.stage === 'back') return summary;
  const { host, lostAt, trouble, stage } = away;
  return { ...summary, away: { host, lostAt, trouble, isUnsent: stage === 'sending' } };
}

/** Newest first. */
export function listRuns(projectFolder: string): RunList {
  const [list, runsFolder]: [RunList, string] = [{ runs: [], unreadable: [] }, join(projectFolder, 'runs')];
  for (const id of existsSync(runsFolder) ? readdirSync(runsFolder) : []) {
    const folder = join(runsFolder, id);
    try {
      if (existsSync(journalPath(folder)))
        list.runs.push(
          withWhereabouts(
            summaryOf(folder, () => isLive(projectFolder, id)),
            folder,
          ),
        );
    } catch (error) {
      list.unreadable.push({ id, message: messageOf(error) });
    }
  }
  list.runs.sort(
    (a, b) => b.id.slice(0, ID_TIME_LENGTH).localeCompare(a.id.slice(0, ID_TIME_LENGTH)) || b.startedAt - a.startedAt,
  );
  return { ...list, runs: withPicksAwaited(list.runs) };
}
