import type { ToolCounts, TryFailure } from '../../core/run/events';
import type { AgentEvent } from './events';
import type { Meter } from './meter';

export interface TryReport {
  conversation?: string;
  tools: ToolCounts;
  failure?: TryFailure;
  /** The last thing that the agent itself said. */
  finalMessage?: string;
}

/** What an agent's events add up to. */
export class TryRecord {
  private readonly tools: ToolCounts = {};
  private readonly refused: Extract<AgentEvent, { type: 'asked' }>[] = [];
  private conversation?: string;
  private finalMessage?: string;
  private failure?: TryFailure;
  private hasAnswered = false;
  isHopeless = false;
  /** Set for as long as its last word stands. */
  finished?: { at: number; hasHelpers?: boolean };

  constructor(
    private readonly title: string,
    readonly meter: Meter,
  ) {}

  add(event: AgentEvent): void {
    switch (event.type) {
      case 'began':
        this.conversation ??= event.conversation;
        return;
      case 'said':
        if (!event.text.trim()) return;
        this.finalMessage = event.text;
        this.goOn();
        return;
      case 'tool-started':
        this.tools[event.kind ?? 'other'] = (this.tools[event.kind ?? 'other'] ?? 0) + 1;
        this.goOn();
        return;
      case 'usage':
      case 'total':
        this.meter.count(event);
        return;
      case 'asked':
        this.refused.push(event);
        return;
      case 'failed':
        // What it says as we end it must not hide the reason why we did.
        if (!this.isHopeless) this.failure = event.failure;
        this.isHopeless ||= event.isHopeless === true;
        return;
      case 'finished':
        this.finished = { at: performance.now(), hasHelpers: event.hasHelpers };
        return;
      case 'tool-ended':
      case 'noted':
        return;
    }
  }

  report(): TryReport {
    const { tools, finalMessage } = this;
    // Agents keep no conversation in which the model never answered.
    const conversation = this.hasAnswered ? this.conversation : undefined;
    return { conversation, tools, finalMessage, failure: this.failure ?? this.denial() };
  }

  private goOn(): void {
    this.hasAnswered = true;
    this.finished = undefined;
    if (!this.isHopeless) this.failure = undefined;
  }

  private denial(): TryFailure | undefined {
    if (this.refused.length === 0) return undefined;
    const wishes = new Set(this.refused.map(({ wish }) => wish));
    return {
      kind: 'denied',
      message: `${this.title} asks for permission to use ${[...wishes].join('\n')}`,
      permissions: this.refused.flatMap(({ permissions }) => permissions),
    };
  }
}
