import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { ToolKind, TryFailure } from '../../../core/run/events';
import type { StreamReader } from '../adapter';
import { type AgentEvent, warned } from '../events';
import { failureOf, type Identity, isHopeless, limited, signedOut } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { subjectOf } from '../shared/tools';
import type { ChatLog } from './chats';
import { SHELL_TOOL } from './policy';

const error = z.object({ type: z.string().default(''), message: z.string() });
const streamEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string(), model: z.string().optional() }),
  z.object({ type: z.literal('message'), role: z.string(), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()).catch({}),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    output: z.string().optional(),
    error: error.optional(),
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('result'),
    error: error.optional(),
    stats: z.object({ input_tokens: z.number(), output_tokens: z.number(), cached: z.number().optional() }).optional(),
  }),
]);
type StreamEvent = z.infer<typeof streamEvent>;

const GEMINI: Identity = { title: 'Gemini CLI' };
const TOOL_KINDS: Record<string, ToolKind> = {
  read_file: 'read',
  read_many_files: 'read',
  list_directory: 'read',
  glob: 'read',
  grep_search: 'read',
  write_file: 'write',
  replace: 'edit',
  [SHELL_TOOL]: 'bash',
};

const NO_CREDENTIALS_EXIT = 41;
/** After a refused request it exits with the HTTP status, of which a byte is left. */
const [REFUSED_EXIT, LIMITED_EXIT] = [401 % 256, 429 % 256];
/** Retries show only on standard error, and the provider's words in one can run over several lines. */
const RETRY = /^Attempt (\d+) failed(?: with (?:status )?(\d+))?/;
const END_OF_RETRY = /Retrying (after|with)|Max attempts reached/;
/** Standard error that tells a reader nothing: stack traces, what an event has said, and remarks on the terminal. */
const NOISE = /^(\s|[}\]]|Error executing tool|Error when talking to|YOLO mode|Ripgrep is|Warning: .*(color|terminal))/;
/** By itself it tries ten times, which takes minutes. */
const MOST_ATTEMPTS = { limited: 2, crash: 3 };

/** It has been refused, and is going to ask again. */
export function retried(attempt: number, refusal: { message: string; status?: number }): AgentEvent[] {
  const failure = failureOf(GEMINI, refusal);
  return [
    warned(`Attempt ${attempt}: the model did not answer${refusal.status ? ` (status ${refusal.status})` : ''}.`),
    { type: 'failed', failure, isHopeless: isHopeless(failure, attempt, MOST_ATTEMPTS) },
  ];
}

/** Reads `gemini --output-format stream-json`. */
export class GeminiStream implements StreamReader {
  readonly pieces = /"delta":true}$/;
  /** The command of each shell call that is still going, by its id. */
  private readonly commands = new Map<string, string>();
  /** It comes in pieces, and is told once whole. */
  private message = '';
  private retry = '';
  private model?: string;
  private failure?: TryFailure;

  constructor(private readonly chat: ChatLog) {}

  read(line: string): AgentEvent[] {
    const text = stripVTControlCharacters(line);
    if (RETRY.test(text) || (this.retry && !text.startsWith('{"type"'))) return this.readRetry(text);
    this.retry = '';
    return NOISE.test(text) ? [] : readJsonLine(text, streamEvent, (event) => this.follow(event));
  }

  poll(): AgentEvent[] {
    const events = this.chat.poll();
    // The chat knows which model "auto" has come to.
    if (events.length) this.model = undefined;
    return events;
  }

  closed(exitCode?: number): AgentEvent[] {
    if (this.failure && this.failure.kind !== 'crash') return [];
    if (exitCode === NO_CREDENTIALS_EXIT || exitCode === REFUSED_EXIT)
      return [{ type: 'failed', failure: signedOut(GEMINI) }];
    return exitCode === LIMITED_EXIT ? [{ type: 'failed', failure: limited(GEMINI) }] : [];
  }

  private readRetry(line: string): AgentEvent[] {
    const text = `${this.retry}${line}\n`;
    this.retry = END_OF_RETRY.test(line) ? '' : text;
    if (this.retry) return [];
    const [lead = '', attempt, status] = RETRY.exec(text) ?? [];
    const words = text.slice(lead.length).replace(/^: |\.? Retrying after.*/gs, '');
    return retried(Number(attempt), {
      message: status && !words.includes('{') ? `the model did not answer (status ${status})` : words,
      status: Number(status) || undefined,
    });
  }

  private follow(event: StreamEvent): AgentEvent[] {
    if (event.type === 'message') {
      // The other role is the prompt, echoed.
      if (event.role === 'assistant') this.message += event.content;
      return [];
    }
    const text = this.message;
    this.message = '';
    return [{ type: 'said', text }, ...this.eventsOf(event)];
  }

  private eventsOf(event: Exclude<StreamEvent, { type: 'message' }>): AgentEvent[] {
    switch (event.type) {
      case 'init':
        this.chat.id = event.session_id;
        this.model = event.model;
        return [{ type: 'began', conversation: event.session_id, title: GEMINI.title, model: event.model }];
      case 'tool_use': {
        const [name, subject] = [event.tool_name, subjectOf(event.parameters)];
        if (name === SHELL_TOOL) this.commands.set(event.tool_id, subject);
        return [{ type: 'tool-started', name, subject, kind: TOOL_KINDS[name] }];
      }
      case 'tool_result': {
        const { tool_id, output, error } = event;
        const command = this.commands.get(tool_id);
        this.commands.delete(tool_id);
        const ended: AgentEvent = { type: 'tool-ended', output: output || error?.message || '', isError: !!error };
        if (!command || error?.type !== 'policy_violation') return [ended];
        return [ended, { type: 'asked', wish: `the shell: ${command}`, permissions: [`Bash(${command})`] }];
      }
      case 'error':
        return [warned(event.message)];
      case 'result':
        return [...this.poll(), ...this.ending(event), { type: 'finished' }];
    }
  }

  private ending({ stats, error }: Extract<StreamEvent, { type: 'result' }>): AgentEvent[] {
    const tokens = stats && { input: stats.input_tokens, output: stats.output_tokens, cacheRead: stats.cached };
    const total: AgentEvent[] = tokens ? [{ type: 'total', tokens, model: this.model }] : [];
    // It says this when we end it.
    if (!error || error.type === 'FatalCancellationError') return total;
    // Its own advice follows the provider's words.
    this.failure = failureOf(GEMINI, { message: error.message.replace(/^\[API Error: (.*)\].*$/s, '$1') });
    return [...total, warned(this.failure.message), { type: 'failed', failure: this.failure }];
  }
}
