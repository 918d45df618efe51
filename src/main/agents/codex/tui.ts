import * as z from 'zod';
import type { ToolKind } from '../../../core/run/events';
import type { TuiReader, TuiState } from '../adapter';
import type { AgentEvent } from '../events';
import { failureOf } from '../shared/failures';
import { readJsonLine } from '../shared/json-lines';
import { CODEX, type ThreadLog } from './thread-log';

/** Makes the terminal's title read "⠹ Working | THREAD", with the thread's id cut short. */
export const TITLE_SETTING = 'tui.terminal_title=["activity","run-state","thread-id"]';

// biome-ignore lint/suspicious/noControlCharactersInRegex: the title is set by an escape sequence
const TITLE = /\x1b\][02];([^\x07\x1b|]*)\| ([\da-f-]{20,})/g;

const logLine = z.object({
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.enum(['task_started', 'turn_aborted']) }),
    z.object({
      type: z.literal('item_completed'),
      item: z.object({ type: z.string(), changes: z.record(z.string(), z.object({ type: z.string() })).default({}) }),
    }),
    z.object({
      type: z.literal('task_complete'),
      last_agent_message: z.string().nullish(),
      error: z.object({ message: z.string() }).nullish(),
    }),
  ]),
});

/**
 * Follows Codex's own interface by the terminal's title and the thread's log. Hooks would need the person's review on
 * each try, or a flag that also trusts whatever hooks the project brings.
 */
export class CodexTui implements TuiReader {
  private phase: TuiState = 'starting';
  private activity = '';

  constructor(private readonly log: ThreadLog) {}

  see(output: string): void {
    for (const [, activity = '', id] of output.matchAll(TITLE)) {
      this.activity = activity;
      this.log.thread = id;
    }
  }

  poll(): AgentEvent[] {
    return this.log.poll((line) => readJsonLine(line, logLine, ({ payload }) => this.follow(payload)));
  }

  state(): TuiState {
    return this.activity.includes('Action Required') ? 'asking' : this.phase;
  }

  private follow(event: z.infer<typeof logLine>['payload']): AgentEvent[] {
    switch (event.type) {
      case 'task_started':
      case 'turn_aborted':
        this.phase = event.type === 'task_started' ? 'working' : 'asking';
        return [];
      case 'item_completed': {
        const { type: name, changes } = event.item;
        const edits = Object.values(changes).map(({ type }): ToolKind => (type === 'add' ? 'write' : 'edit'));
        const kinds: ToolKind[] = name === 'CommandExecution' ? ['bash'] : edits;
        return kinds.map((kind) => ({ type: 'tool-started', name, subject: '', kind }));
      }
      case 'task_complete': {
        this.phase = event.error ? 'asking' : 'stopped';
        if (!event.error) return [{ type: 'said', text: event.last_agent_message ?? '' }];
        const failure = failureOf(CODEX, event.error);
        return [{ type: 'failed', failure, isHopeless: failure.kind !== 'crash' }];
      }
    }
  }
}
