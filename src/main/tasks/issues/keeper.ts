import { setTimeout as sleep } from 'node:timers/promises';
import { issueQueryOfFlow } from '../../../core/flow/source';
import type { RunState } from '../../../core/run/state';
import type { TaskSource } from '../../engine/context';
import { recentProjects } from '../../projects/recent';
import type { ActiveRun, Engine } from '../../runs/engine';
import { attempt } from '../../system/attempt';
import { hasIssueRecords } from './records';
import { IssueSource } from './source';
import { catchUp, tellIssues } from './tell';

const USUAL_POLL_MS = 30_000;
/** What is not told by then is told by the next process. */
const CLOSING_MS = 15_000;

/** All that a host does for the issues of its runs. */
export class IssueKeeper {
  private readonly everyMs = Math.min(Math.max(Number(process.env.RALPH_STUDIO_POLL_MS) || USUAL_POLL_MS, 50), 2 ** 30);
  private readonly pending = new Set<Promise<unknown>>();
  private timer?: NodeJS.Timeout;
  private isSweeping = false;

  constructor(private readonly engine: Engine) {}

  /** A run that was branched has left its tracker behind. */
  sourcesOf(state: RunState): TaskSource[] {
    const query = issueQueryOfFlow(state.spec.flow);
    return query && !state.spec.branchedFrom ? [new IssueSource(this.engine, query, this.everyMs, state)] : [];
  }

  attend({ driver, finished }: ActiveRun): void {
    const tell = (): Promise<void> => tellIssues(this.engine, driver.state);
    if (issueQueryOfFlow(driver.state.spec.flow)) this.track(finished.then(tell, tell));
  }

  /** Keeps making up for what was missed offline, or in a crash. */
  stayUp(): void {
    const { engine } = this;
    this.timer ??= setInterval(() => {
      if (this.isSweeping) return;
      this.isSweeping = true;
      const projects = (attempt(() => recentProjects(engine.home)) ?? []).map(({ path }) => path);
      const told = projects.filter((path) => hasIssueRecords(engine.home, path)).map((path) => catchUp(engine, path));
      void Promise.allSettled(told).then(() => {
        this.isSweeping = false;
      });
    }, this.everyMs).unref();
  }

  /** Call it once the engine has closed. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    if (this.pending.size)
      await Promise.race([Promise.all(this.pending), sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private track(work: Promise<unknown>): void {
    const tracked = work.finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
  }
}
