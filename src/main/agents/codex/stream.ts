import * as z from 'zod';
import type { StreamReader } from '../adapter';
import { type AgentEvent, warned } from '../events';
import { failureOf, isHopeless } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { CODEX, type ThreadLog, tokenUsage } from './thread-log';

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    id: z.string(),
    command: z.string(),
    aggregated_output: z.string().default(''),
    status: z.string(),
  }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string(), kind: z.string() })) }),
  z.object({ type: z.literal('mcp_tool_call'), server: z.string(), tool: z.string() }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);
type CodexItem = z.infer<typeof item>;

const streamEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('turn.completed'), usage: tokenUsage }),
]);

const SHELL_WRAPPING = /^\S+ -l?c (['"]?)(.*)\1$/s;
/** After a 429 it sleeps for as long as the server says, and does not tell how long that is. */
const MOST_RETRIES = { limited: 1, crash: Infinity };

/** Reads `codex exec --json`. */
export class CodexStream implements StreamReader {
  private readonly commands = new Set<string>();
  private refusals = 0;

  constructor(
    private readonly log: ThreadLog,
    private readonly model?: string,
  ) {}

  read(line: string): AgentEvent[] {
    if (line === 'Reading prompt from stdin...') return [];
    return readJsonLine(line, streamEvent, (event) => this.follow(event));
  }

  poll(): AgentEvent[] {
    return this.log.poll();
  }

  private follow(event: z.infer<typeof streamEvent>): AgentEvent[] {
    switch (event.type) {
      case 'thread.started':
        this.log.thread = event.thread_id;
        return [{ type: 'began', conversation: event.thread_id, title: CODEX.title }];
      case 'item.started':
        return event.item.type === 'command_execution' ? this.announce(event.item) : [];
      case 'item.completed':
        this.refusals = 0;
        return this.eventsOf(event.item);
      case 'error': {
        // Some are only warnings, and it retries after the rest.
        const failure = failureOf(CODEX, event);
        if (failure.kind !== 'crash') this.refusals += 1;
        if (!isHopeless(failure, this.refusals, MOST_RETRIES)) return [warned(event.message)];
        return [warned(event.message), { type: 'failed', failure, isHopeless: true }];
      }
      case 'turn.failed':
        return [{ type: 'failed', failure: failureOf(CODEX, event.error) }, { type: 'finished' }];
      case 'turn.completed':
        return [
          ...this.poll(),
          { type: 'total', tokens: event.usage, model: this.model, isCumulative: true },
          { type: 'finished' },
        ];
    }
  }

  private eventsOf(item: CodexItem): AgentEvent[] {
    switch (item.type) {
      case 'agent_message':
        return [{ type: 'said', text: item.text }];
      case 'command_execution':
        return [
          ...this.announce(item),
          { type: 'tool-ended', output: item.aggregated_output, isError: item.status === 'failed' },
        ];
      case 'file_change':
        return item.changes.map(({ path, kind }) => ({
          type: 'tool-started',
          name: kind,
          subject: path,
          kind: kind === 'add' ? 'write' : 'edit',
        }));
      case 'mcp_tool_call':
        return [{ type: 'tool-started', name: item.server, subject: item.tool }];
      case 'web_search':
        return [{ type: 'tool-started', name: 'search', subject: item.query }];
      case 'error':
        return [warned(item.message)];
    }
  }

  private announce({ id, command }: Extract<CodexItem, { type: 'command_execution' }>): AgentEvent[] {
    if (this.commands.has(id)) return [];
    this.commands.add(id);
    return [{ type: 'tool-started', name: 'shell', subject: command.replace(SHELL_WRAPPING, '$2'), kind: 'bash' }];
  }
}
