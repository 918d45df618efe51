import { agentTitle, costOf } from '../../core/run/agents';
import type { Usage } from '../../core/run/events';
import { spendOf } from '../../core/run/summary';
import type { Reader } from '../agents/adapter';
import type { AgentEvent } from '../agents/events';
import { Meter } from '../agents/meter';
import type { Pricing } from '../agents/prices';
import { draw } from '../agents/story';
import { TryRecord, type TryReport } from '../agents/try-record';
import type { StepContext } from './context';
import type { TryStep } from './try-terms';

/** After its last word, an agent has this long to save its conversation and exit by itself. */
const LINGER_MS = 2000;

interface Watched {
  reader: Reader;
  pricing: Pricing;
  cwd: string;
  /** In its own interface, an agent draws itself, and the person says when a failure or a last word is the end. */
  isAttended: boolean;
  /** The CLI ends the try at its budget by itself. */
  keepsBudget?: boolean;
  hasResult(): boolean;
}

/** Follows one try by its agent's events: draws them, charges for them, and says when the try has to be ended. */
export class TryWatch {
  private readonly record: TryRecord;
  private charged?: string;

  constructor(
    private readonly context: StepContext,
    private readonly step: TryStep,
    private readonly watched: Watched,
  ) {
    const earlier = context.state.jobs.filter(({ conversation }) => step.resume && conversation === step.resume);
    const meter = new Meter(watched.pricing, earlier.length ? spendOf(earlier) : undefined);
    this.record = new TryRecord(agentTitle(step.agent).replace(/ \(.*/s, ''), meter);
  }

  /** Gives the text to show. */
  read(line: string): string {
    return this.take(this.watched.reader.read?.(line) ?? []);
  }

  take(events: AgentEvent[]): string {
    const { isAttended, cwd } = this.watched;
    for (const event of events) {
      const isThePersons = event.type === 'asked' || (event.type === 'failed' && !event.isHopeless);
      if (!isAttended || !isThePersons) this.record.add(event);
    }
    if (events.some(({ type }) => type === 'usage' || type === 'total')) this.charge();
    return isAttended ? '' : events.map((event) => draw(event, cwd)).join('');
  }

  /** Why the try has to be ended now, if it has. */
  verdict(): 'budget' | 'hopeless' | 'over' | undefined {
    const { reader, isAttended, keepsBudget, hasResult } = this.watched;
    // A conversation with the person is held to the run's budget alone.
    const budgetUsd = (!isAttended && !keepsBudget && this.step.budgetUsd) || Infinity;
    this.take(reader.poll?.() ?? []);
    const { finished, isHopeless } = this.record;
    if (isHopeless) return 'hopeless';
    if (finished && !isAttended && (!finished.hasHelpers || hasResult()))
      return performance.now() - finished.at > LINGER_MS ? 'over' : undefined;
    const costUsd = this.usage()?.costUsd ?? 0;
    const { spentUsd, settings } = this.context.latest();
    return costUsd >= budgetUsd || (costUsd > 0 && spentUsd >= settings.runBudgetUsd) ? 'budget' : undefined;
  }

  /** Once the agent is gone. */
  close(exitCode?: number): void {
    const { reader } = this.watched;
    this.take([...(reader.poll?.() ?? []), ...(reader.closed?.(exitCode) ?? [])]);
  }

  report(): TryReport {
    return this.record.report();
  }

  usage(): Usage | undefined {
    return this.record.meter.usage();
  }

  private charge(): void {
    const { context, step } = this;
    const usage = this.usage();
    if (!usage || JSON.stringify(usage) === this.charged) return;
    this.charged = JSON.stringify(usage);
    context.record({ type: 'turn-metered', item: context.task.key, usage });

    const { unpriced } = this.record.meter;
    if (!unpriced || costOf(step.agent) !== 'metered' || this.watched.keepsBudget) return;
    const message = `The price of ${unpriced} is unknown, so the budget cannot be enforced for ${agentTitle(step.agent)}.`;
    if (!context.latest().warnings.includes(message)) context.record({ type: 'warned', message });
  }
}
