import * as z from 'zod';
import type { StreamReader } from '../adapter';
import { type AgentEvent, warned } from '../events';
import { askedFor, type Call } from '../shared/allowance';
import { failureOf, type Identity, isHopeless, signedOut } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { subjectOf } from '../shared/tools';
import { callOf, REFUSAL, TOOL_KINDS } from './calls';

const count = z.number().default(0);
const usage = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  cost: z.object({ total: count }).optional(),
});
const text = z
  .array(z.object({ text: z.string().optional() }))
  .catch([])
  .transform((parts) => parts.flatMap((part) => part.text ?? []).join('\n'));
/** The prompt and each tool's result come as messages too, in other roles. */
const answer = z.object({
  role: z.literal('assistant'),
  model: z.string().optional(),
  content: text,
  usage: usage.optional(),
  stopReason: z.string().optional(),
  errorMessage: z.string().default('an error'),
});

export const piEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string() }),
  z.object({ type: z.literal('agent_settled') }),
  z.object({ type: z.literal('message_end'), message: answer }),
  z.object({ type: z.literal('compaction_end'), result: z.object({ usage }) }),
  z.object({
    type: z.literal('tool_execution_start'),
    toolCallId: z.string(),
    toolName: z.string(),
    args: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({
    type: z.literal('tool_execution_end'),
    toolCallId: z.string(),
    result: z.object({ content: text }),
    isError: z.boolean(),
  }),
]);

const PI: Identity = { title: 'Pi' };
/** On standard error, before it makes any request. */
const NO_CREDENTIALS = /^(No API key found|No models available)/;
/** One refusal may pass in a moment. A longer limit is the engine's to wait out, or to go round. */
const MOST_ATTEMPTS = { limited: 2, crash: 3 };

/** Reads `pi --mode json`, which exits with 0 whatever became of its requests. */
export class PiStream implements StreamReader {
  readonly pieces = /^{"type":"(message|tool_execution)_update"/;
  /** Those that are still going, by id. */
  private readonly calls = new Map<string, Call>();
  private model?: string;
  private requests = 0;
  private attempt = 0;

  constructor(private readonly cwd: string) {}

  read(line: string): AgentEvent[] {
    const events = readJsonLine(line, piEvent, (event) => this.follow(event));
    return NO_CREDENTIALS.test(line) ? [...events, { type: 'failed', failure: signedOut(PI) }] : events;
  }

  follow(event: z.infer<typeof piEvent>): AgentEvent[] {
    switch (event.type) {
      case 'session':
        return [{ type: 'began', conversation: event.id }];
      case 'message_end':
        return this.hear(event.message);
      case 'compaction_end':
        return [this.usageOf(event.result.usage), { type: 'noted', text: 'The conversation was shortened.' }];
      case 'tool_execution_start': {
        const { toolName: name, args, toolCallId } = event;
        this.calls.set(toolCallId, callOf(name, args));
        return [{ type: 'tool-started', name, subject: subjectOf(args), kind: TOOL_KINDS[name] }];
      }
      case 'tool_execution_end': {
        const { toolCallId, isError, result } = event;
        const call = this.calls.get(toolCallId);
        this.calls.delete(toolCallId);
        const ended: AgentEvent = { type: 'tool-ended', output: result.content, isError };
        return call && isError && result.content === REFUSAL ? [ended, askedFor(call, this.cwd)] : [ended];
      }
      case 'agent_settled':
        return [{ type: 'finished' }];
    }
  }

  private hear({ model, content, usage, stopReason, errorMessage }: z.infer<typeof answer>): AgentEvent[] {
    const events: AgentEvent[] = model === this.model ? [] : [{ type: 'began', title: PI.title, model }];
    this.model = model;
    events.push(...(usage ? [this.usageOf(usage)] : []), { type: 'said', text: content });
    this.attempt = stopReason === 'error' ? this.attempt + 1 : 0;
    if (!this.attempt) return events;
    const failure = failureOf(PI, { message: errorMessage });
    return [
      ...events,
      warned(failure.message),
      { type: 'failed', failure, isHopeless: isHopeless(failure, this.attempt, MOST_ATTEMPTS) },
    ];
  }

  /** It says 0 for a model whose price it does not know. */
  private usageOf({ input, output, cacheRead, cacheWrite, cost }: z.infer<typeof usage>): AgentEvent {
    this.requests += 1;
    const tokens = { input: input + cacheRead + cacheWrite, output, cacheRead, cacheWrite };
    return {
      type: 'usage',
      request: String(this.requests),
      model: this.model,
      tokens,
      costUsd: cost?.total || undefined,
    };
  }
}
