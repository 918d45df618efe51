import * as z from 'zod';
import type { TuiReader, TuiState } from '../adapter';
import type { AgentEvent } from '../events';
import type { Identity } from '../shared/failures';
import { GrowingLogs, logsIn } from '../shared/growing-logs';
import { refusalOf } from './stream';
import { TOOL_KINDS } from './tools';
import { usageIn } from './usage';

export const HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PermissionRequest',
  'Stop',
  'StopFailure',
] as const;

const hookEvent = z.object({
  hook_event_name: z.enum(HOOKS),
  transcript_path: z.string(),
  tool_name: z.string().default(''),
  last_assistant_message: z.string().optional(),
  error: z.string().optional(),
});

// biome-ignore lint/suspicious/noControlCharactersInRegex: the title is set by an escape sequence
const TITLE_SIGN = /\x1b\][02];([✳◐◑])/g;
const RESTING_SIGN = '✳';
const PHASES: Partial<Record<(typeof HOOKS)[number], TuiState>> = {
  UserPromptSubmit: 'working',
  PostToolUse: 'working',
  PermissionRequest: 'asking',
  StopFailure: 'asking',
  Stop: 'stopped',
};

/** Follows Claude Code's own interface by its hooks and, where it fires none, by the terminal's title. */
export class ClaudeTui implements TuiReader {
  /** `/clear` begins another one. */
  private readonly transcripts = new Set<string>();
  private logs = new GrowingLogs();
  private phase: TuiState = 'starting';
  private isResting = false;

  constructor(private readonly identity: Identity) {}

  hear(payload: unknown): AgentEvent[] {
    const event = hookEvent.safeParse(payload).data;
    if (!event) return [];
    const { hook_event_name: name, tool_name: tool, last_assistant_message: message, transcript_path: path } = event;
    if (name === 'SessionStart' && this.transcripts.size === 0) this.logs = new GrowingLogs(withSubagents(path));
    this.transcripts.add(path);
    this.phase = PHASES[name] ?? this.phase;
    if (name === 'PostToolUse') return [{ type: 'tool-started', name: tool, subject: '', kind: TOOL_KINDS[tool] }];
    if (name === 'Stop') return [{ type: 'said', text: message ?? '' }];
    if (name !== 'StopFailure') return [];
    const failure = refusalOf(this.identity, event.error, { message });
    return [{ type: 'failed', failure, isHopeless: failure.kind !== 'crash' }];
  }

  poll(): AgentEvent[] {
    return usageIn(this.logs.linesIn([...this.transcripts].flatMap(withSubagents)));
  }

  see(output: string): void {
    for (const [, sign] of output.matchAll(TITLE_SIGN)) {
      // No hook says that a permission was given, until its tool has finished.
      if (this.isResting && sign !== RESTING_SIGN && this.phase !== 'stopped') this.phase = 'working';
      this.isResting = sign === RESTING_SIGN;
    }
  }

  state(): TuiState {
    // Nor does any say that the person has interrupted it.
    return this.phase === 'working' && this.isResting ? 'asking' : this.phase;
  }
}

function withSubagents(transcript: string): string[] {
  return [transcript, ...logsIn(transcript.replace(/\.jsonl$/, '/subagents'))];
}
