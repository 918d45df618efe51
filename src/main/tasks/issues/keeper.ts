import { setTimeout as sleep } from 'node:timers/promises';
import { issueQueryOfFlow } from '../../../core/flow/source';
import type { RunState } from '../../../core/run/state';
import type { TaskSource } from '../../engine/context';
import { pollMs } from '../../forges/poll-pace';
import { recentProjects } from '../../projects/recent';
import { visitOf } from '../../runs/away';
import type { ActiveRun, Engine } from '../../runs/engine';
import { attempt } from '../../system/attempt';
import { hasIssueRecords } from './records';
import { IssueSource } from './source';
import { catchUp, tellIssues } from './tell';

/** What is not told by then is told by the next process. */
const CLOSING_MS = 15_000;

/** All that a host does for the issues of its runs. */
export class IssueKeeper {
  private readonly everyMs = pollMs();
  private readonly projects = new Set<string>();
  private timer?: NodeJS.Timeout;
  private sweeping?: Promise<void>;
  private staysUp = false;

  constructor(private readonly engine: Engine) {}

  /** A run that was branched has left its tracker behind, and so has one that another computer sent. */
  sourcesOf(state: RunState): TaskSource[] {
    const query = issueQueryOfFlow(state.spec.flow);
    const isSent = query && visitOf(this.engine.runs(state.spec.project).folderOf(state.spec.id));
    return query && !state.spec.branchedFrom && !isSent
      ? [new IssueSource(this.engine, query, this.everyMs, state)]
      : [];
  }

  /** Its pull requests may go on changing after it has halted, so its project stays in view. */
  attend({ driver, finished }: ActiveRun): void {
    if (!issueQueryOfFlow(driver.state.spec.flow)) return;
    const tell = (): Promise<void> => tellIssues(this.engine, driver.state);
    this.projects.add(driver.state.spec.project);
    finished.then(tell, tell);
    this.keepSweeping();
  }

  /** Makes up in all recent projects for what was missed offline, or in a crash. */
  stayUp(): void {
    this.staysUp = true;
    this.keepSweeping();
  }

  /** Call it once nothing more is added to any journal. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    if (this.projects.size) await Promise.race([this.sweep([]), sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private keepSweeping(): void {
    this.timer ??= setInterval(() => {
      const recent = (this.staysUp && attempt(() => recentProjects(this.engine.home))) || [];
      this.sweeping ??= this.sweep(recent.map(({ path }) => path)).then(() => {
        this.sweeping = undefined;
      });
    }, this.everyMs).unref();
  }

  private async sweep(others: string[]): Promise<void> {
    const { engine } = this;
    const projects = [...new Set([...this.projects, ...others])].filter((each) => hasIssueRecords(engine.home, each));
    await Promise.allSettled(projects.map((project) => catchUp(engine, project)));
  }
}
