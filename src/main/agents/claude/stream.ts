import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { TryFailure } from '../../../core/run/events';
import type { StreamReader, TryRequest } from '../adapter';
import { type AgentEvent, type FileChange, warned } from '../events';
import { askedFor } from '../shared/allowance';
import { failureOf, type Identity, isHopeless, limited, signedOut, unpaid } from '../shared/failures';
import { GrowingLogs } from '../shared/growing-logs';
import { readJsonLine } from '../shared/json-lines';
import { subjectOf } from '../shared/tools';
import { claudeHome } from './needs';
import { callOf, TOOL_KINDS } from './tools';
import { billedMessage, modelUsage, totalOf, usageIn, usageOf } from './usage';

const toolInput = z.record(z.string(), z.unknown());
const block = z.object({
  type: z.string(),
  id: z.string().optional(),
  tool_use_id: z.string().optional(),
  text: z.string().optional(),
  name: z.string().default('Tool'),
  input: toolInput.default({}),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).catch(''),
  is_error: z.boolean().default(false),
});

const fileChange = z.union([
  z
    .object({ file_path: z.string(), old_string: z.string(), new_string: z.string() })
    .transform((edit): FileChange => ({ path: edit.file_path, before: edit.old_string, after: edit.new_string })),
  z
    .object({ file_path: z.string(), content: z.string() })
    .transform((write): FileChange => ({ path: write.file_path, before: '', after: write.content })),
]);

const streamEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: z.string().optional(),
    model: z.string().optional(),
    error: z.string().optional(),
    error_status: z.number().nullish(),
    attempt: z.number().default(0),
    tasks: z.array(z.object({ task_type: z.string() })).optional(),
  }),
  z.object({
    type: z.enum(['assistant', 'user']),
    message: z.looseObject({ content: z.array(block).catch([]) }),
    error: z.string().optional(),
  }),
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: z.string().nullish(),
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('message_start'), message: billedMessage }),
      z.object({ type: z.literal('message_delta'), usage: z.record(z.string(), z.unknown()) }),
    ]),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({
    type: z.literal('result'),
    // `subtype` says "success" even when the API failed.
    is_error: z.boolean(),
    result: z.string().optional(),
    terminal_reason: z.string().optional(),
    api_error_status: z.number().nullish(),
    total_cost_usd: z.number().optional(),
    modelUsage,
    permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: toolInput })).default([]),
  }),
]);
type Event<Type> = Extract<z.infer<typeof streamEvent>, { type: Type }>;

/** It gives up on a server's errors by itself. */
const MOST_RETRIES = { limited: 3, crash: Infinity };

/** `error` is Claude Code's own word for the kind of a refusal. */
export function refusalOf(
  agent: Identity,
  error: string | undefined,
  { message = '', status, resetsAt }: { message?: string; status?: number | null; resetsAt?: number },
): TryFailure {
  const read = failureOf(agent, { message, status: status ?? undefined });
  if (read.kind === 'unpaid') return read;
  if (error === 'billing_error') return unpaid(agent, message);
  if (error === 'authentication_failed') return signedOut(agent);
  return error === 'rate_limit' && (resetsAt || read.kind !== 'limited') ? limited(agent, resetsAt) : read;
}

/** Reads `claude -p --output-format stream-json`. */
export class ClaudeStream implements StreamReader {
  readonly pieces = /"type":"content_block_delta"/;
  /** By call. Each is drawn in place of its tool's receipt, which speaks to the model. */
  private readonly changes = new Map<string | undefined, FileChange>();
  /** The answer that is arriving, by the call of the subagent that it is for. */
  private readonly arriving = new Map<unknown, z.infer<typeof billedMessage>>();
  private readonly counted = new Set<string>();
  private readonly transcripts: GrowingLogs;
  private conversation?: string;
  private apiError?: string;
  private resetsAt?: number;
  private hasHelpers = false;
  private hasTotal = false;

  constructor(
    private readonly request: Pick<TryRequest, 'cwd' | 'env' | 'resume'>,
    private readonly identity: Identity,
  ) {
    this.transcripts = new GrowingLogs(this.transcriptsOf(request.resume));
  }

  read(line: string): AgentEvent[] {
    return readJsonLine(line, streamEvent, (event) => this.follow(event));
  }

  /** When it is ended it gives no result, but still writes down its cost. */
  closed(): AgentEvent[] {
    if (this.hasTotal) return [];
    const lines = this.transcripts.linesIn(this.transcriptsOf(this.conversation));
    return usageIn(lines).filter(({ type }) => type === 'total');
  }

  private follow(event: z.infer<typeof streamEvent>): AgentEvent[] {
    switch (event.type) {
      case 'system':
        return this.system(event);
      case 'assistant': {
        this.apiError = event.error;
        const billed = billedMessage.safeParse(event.message).data;
        const usage = billed && !event.error && !this.counted.has(billed.id) ? this.count(billed) : [];
        if (!event.error) return [...usage, ...event.message.content.flatMap((each) => this.content(each))];
        const words = event.message.content.map(({ text }) => text).join('\n');
        return [warned(words), this.refused(words)];
      }
      case 'user':
        return event.message.content.flatMap((each) => (each.type === 'tool_result' ? this.content(each) : []));
      case 'stream_event':
        return this.part(event);
      case 'rate_limit_event': {
        const { status, resetsAt } = event.rate_limit_info;
        if (status === 'rejected' && resetsAt) this.resetsAt = resetsAt * 1000;
        return [];
      }
      case 'result':
        return this.result(event);
    }
  }

  private system({ subtype, session_id, model, error, error_status, attempt, tasks }: Event<'system'>): AgentEvent[] {
    this.conversation ??= session_id;
    if (tasks) this.hasHelpers = tasks.some(({ task_type }) => /agent|workflow/.test(task_type));
    if (subtype === 'init') return [{ type: 'began', conversation: session_id, title: this.identity.title, model }];
    if (subtype !== 'api_retry') return [];
    const message = `the model did not answer (${error?.replaceAll('_', ' ')})`;
    const failure = refusalOf(this.identity, error, { message, status: error_status, resetsAt: this.resetsAt });
    return [
      warned(`${message.replace('the', 'The')}. Asking again.`),
      { type: 'failed', failure, isHopeless: isHopeless(failure, attempt, MOST_RETRIES) },
    ];
  }

  /** An `assistant` event has the output as it stood when the answer began. The whole comes at its end. */
  private part({ event, parent_tool_use_id: caller }: Event<'stream_event'>): AgentEvent[] {
    if (event.type === 'message_start') this.arriving.set(caller, event.message);
    const message = this.arriving.get(caller);
    if (!message) return [];
    const later = event.type === 'message_delta' ? Object.entries(event.usage).filter(([, value]) => value) : [];
    return this.count(billedMessage.parse({ ...message, usage: { ...message.usage, ...Object.fromEntries(later) } }));
  }

  private count(message: z.infer<typeof billedMessage>): AgentEvent[] {
    this.counted.add(message.id);
    this.hasTotal = false;
    return [usageOf(message)];
  }

  private content({
    type,
    id,
    tool_use_id,
    text,
    name,
    input,
    content,
    is_error,
  }: z.infer<typeof block>): AgentEvent[] {
    if (type === 'text') return [{ type: 'said', text: text ?? '' }];
    if (type === 'tool_result') {
      const change = this.changes.get(tool_use_id);
      this.changes.delete(tool_use_id);
      const output = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n');
      return [{ type: 'tool-ended', output, isError: is_error, change }];
    }
    if (type !== 'tool_use') return [];
    const change = fileChange.safeParse(input).data;
    if (change) this.changes.set(id, change);
    return [{ type: 'tool-started', name, subject: subjectOf(input), kind: TOOL_KINDS[name] }];
  }

  private refused(message: string, status?: number | null): AgentEvent {
    const failure = refusalOf(this.identity, this.apiError, { message, status, resetsAt: this.resetsAt });
    return { type: 'failed', failure };
  }

  private result(event: Event<'result'>): AgentEvent[] {
    const { is_error, terminal_reason: reason, result, api_error_status, permission_denials } = event;
    this.hasTotal = true;
    const events = [
      totalOf(event.total_cost_usd, event.modelUsage),
      ...permission_denials.map((each) => askedFor(callOf(each.tool_name, each.tool_input), this.request.cwd)),
    ];
    if (reason === 'budget_exhausted') events.push({ type: 'failed', failure: { kind: 'over-budget', message: '' } });
    // An agent that interrupts itself, as classic prompts tell it to, has not crashed.
    else if (is_error && reason !== 'aborted_tools')
      events.push(this.refused(result ?? reason?.replaceAll('_', ' ') ?? 'an error', api_error_status));
    return [...events, { type: 'finished', hasHelpers: this.hasHelpers }];
  }

  private transcriptsOf(conversation: string | undefined): string[] {
    const projects = join(claudeHome(this.request.env), 'projects');
    if (!conversation || !existsSync(projects)) return [];
    return readdirSync(projects)
      .map((project) => join(projects, project, `${conversation}.jsonl`))
      .filter((path) => existsSync(path));
  }
}
