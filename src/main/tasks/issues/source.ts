import { type IssueQuery, queryName } from '../../../core/formats/tasks/issues/query';
import { warningWords } from '../../../core/formats/tasks/places';
import type { Fact } from '../../../core/run/events';
import { followIssues } from '../../../core/run/issues/following';
import { standingOfTask } from '../../../core/run/issues/standing';
import { canBeWithdrawn } from '../../../core/run/issues/withdrawal';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import type { TaskSource } from '../../engine/context';
import type { Engine } from '../../runs/engine';
import { causeOf } from '../../system/files';
import { connectTracker } from './connect';
import { type Reading, readIssues, whyGone } from './read';
import { catchUp } from './tell';

const MOST_WARNINGS = 20;

type Errand = 'look' | 'tell';

/** Keeps a run and its tracker in step. The driver never waits for the network, but before it begins and before a landing. */
export class IssueSource implements TaskSource {
  isSettling: boolean;
  private lookedAt: number;
  private reading?: Reading;
  private readonly facts: Fact[] = [];
  private readonly going = new Map<Errand, Promise<void>>();
  private readonly failing = new Set<Errand>();
  /** The run as it was when its issues were last compared, and what they were to be told then. */
  private compared?: { state: RunState; news: string };

  constructor(
    private readonly engine: Engine,
    private readonly query: IssueQuery,
    private readonly everyMs: number,
    state: RunState,
  ) {
    const isJustListed = state.jobs.length === 0 && state.updatedAt - state.startedAt < 1000;
    this.isSettling = !isJustListed && !state.isTending;
    this.lookedAt = this.isSettling ? 0 : Date.now();
  }

  poll(state: RunState): Fact[] {
    const facts = [...(this.reading ? this.factsOf(state, this.reading) : []), ...this.facts.splice(0)];
    this.reading = undefined;
    // With facts on their way to the journal, `state` is behind.
    if (facts.length) return facts;
    if (this.lookedAt && !this.going.has('look')) this.isSettling = false;

    const isDue = !this.going.has('look') && Math.abs(Date.now() - this.lookedAt) >= this.everyMs;
    if (isDue) this.begin('look', state, () => this.look(state));
    if (!this.going.has('tell') && (this.hasNews(state) || (isDue && this.failing.has('tell'))))
      this.begin('tell', state, () => catchUp(this.engine, state.spec.project));
    return [];
  }

  async beforeLanding(state: RunState, task: Task): Promise<void> {
    if (!task.issue || !canBeWithdrawn(task)) return;
    try {
      const tracker = await connectTracker(this.engine, state.spec.project, this.query, state.spec.repository?.branch);
      const reason = await whyGone(tracker, task);
      if (reason) this.facts.push({ type: 'item-withdrawn', item: task.key, reason });
    } catch (error) {
      this.fail('look', state, error);
    }
  }

  private async look(state: RunState): Promise<void> {
    try {
      if (!state.isTending)
        this.reading = await readIssues(this.engine, { project: state.spec.project, query: this.query, state });
    } finally {
      this.lookedAt = Date.now();
    }
  }

  private factsOf(state: RunState, reading: Reading): Fact[] {
    const said = new Set([...state.spec.notices, ...state.warnings]);
    const warnings = warningsOf(this.query, reading).filter((message) => !said.has(message));
    return [...followIssues(state, reading), ...warnings.map((message): Fact => ({ type: 'warned', message }))];
  }

  private hasNews(state: RunState): boolean {
    if (this.compared?.state === state) return false;
    const news = JSON.stringify(state.tasks.map((task) => [task.issue?.opening, standingOfTask(state, task)]));
    const isNew = news !== this.compared?.news;
    this.compared = { state, news };
    return isNew;
  }

  private begin(errand: Errand, state: RunState, work: () => Promise<void>): void {
    const ended = work().then(
      () => void this.failing.delete(errand),
      (error: unknown) => this.fail(errand, state, error),
    );
    this.going.set(
      errand,
      ended.finally(() => this.going.delete(errand)),
    );
  }

  /** One warning for as long as anything keeps failing. */
  private fail(errand: Errand, { warnings }: RunState, error: unknown): void {
    const message = `${causeOf(error).replace(/\.?$/, '.')} The run goes on with the issues that it knew, and brings them up to date when it can.`;
    if (this.failing.size === 0 && !warnings.includes(message)) this.facts.push({ type: 'warned', message });
    this.failing.add(errand);
  }
}

export function warningsOf(query: IssueQuery, { warnings }: Pick<Reading, 'warnings'>): string[] {
  return warnings.slice(0, MOST_WARNINGS).map((warning) => warningWords(queryName(query), warning));
}
