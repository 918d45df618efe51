import type { Usage } from '../../core/run/events';
import type { AgentEvent, Tokens } from './events';
import type { Pricing } from './prices';

type Request = Omit<Extract<AgentEvent, { type: 'usage' }>, 'type' | 'request'>;
type Total = Extract<AgentEvent, { type: 'total' }>;

/** What one try has used. The agent's own figures count where it gives them, and the price table's elsewhere. */
export class Meter {
  private readonly requests = new Map<string, Usage>();
  private total?: Total;
  /** The latest that was used, and the latest without a price. */
  private model?: string;
  unpriced?: string;

  /** `earlier` is what the conversation's earlier tries were charged. */
  constructor(
    private readonly pricing: Pricing,
    private readonly earlier?: Usage,
  ) {}

  count(event: Extract<AgentEvent, { type: 'usage' | 'total' }>): void {
    this.model = event.model ?? this.model;
    if (event.type === 'total') {
      this.total = { ...this.total, ...event };
      return;
    }
    const usage = this.priced(event);
    this.requests.set(event.request, usage);
    if (usage.costUsd === undefined) this.unpriced = this.model ?? 'its model';
  }

  usage(): Usage | undefined {
    const parts = [...this.requests.values()];
    if (!this.total) return parts.length ? sum(parts) : undefined;
    const counted = sum(parts);
    const { tokens = { input: counted.inputTokens, output: counted.outputTokens }, costUsd } = this.ownShare(
      this.total,
    );
    const rest = { input: tokens.input - counted.inputTokens, output: tokens.output - counted.outputTokens };
    // A total that falls short was given before the last requests, or has lost count of a try that was killed.
    if (rest.input < 0) return counted;
    if (costUsd !== undefined) return { costUsd, inputTokens: tokens.input, outputTokens: tokens.output };
    if (rest.input === 0) return counted;
    const cacheRead = parts.length ? 0 : tokens.cacheRead;
    return sum([...parts, this.priced({ tokens: { ...rest, output: Math.max(0, rest.output), cacheRead } })]);
  }

  private ownShare({ tokens, costUsd, isCumulative }: Total): { tokens?: Tokens; costUsd?: number } {
    const { earlier } = this;
    if (!isCumulative || !earlier) return { tokens, costUsd };
    return {
      tokens: tokens && {
        input: Math.max(0, tokens.input - earlier.inputTokens),
        output: Math.max(0, tokens.output - earlier.outputTokens),
      },
      costUsd: costUsd === undefined ? undefined : Math.max(0, costUsd - (earlier.costUsd ?? 0)),
    };
  }

  private priced({ model = this.model, tokens, costUsd }: Request): Usage {
    const usage = { inputTokens: tokens.input, outputTokens: tokens.output };
    if (costUsd !== undefined || tokens.input + tokens.output === 0) return { ...usage, costUsd: costUsd ?? 0 };
    const estimate = model === undefined ? undefined : this.pricing(model, tokens);
    return estimate === undefined ? usage : { ...usage, costUsd: estimate, isEstimate: true };
  }
}

function sum(parts: Usage[]): Usage {
  const add = (figure: (part: Usage) => number): number => parts.reduce((total, part) => total + figure(part), 0);
  const costUsd = add((part) => part.costUsd ?? 0);
  const hasGaps = parts.some((part) => part.costUsd === undefined);
  return {
    costUsd: hasGaps && !costUsd ? undefined : costUsd,
    inputTokens: add((part) => part.inputTokens),
    outputTokens: add((part) => part.outputTokens),
    isEstimate: parts.some((part) => part.isEstimate) || undefined,
    isPartial: (hasGaps && costUsd > 0) || undefined,
  };
}
