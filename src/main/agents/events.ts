import type { ToolKind, TryFailure } from '../../core/run/events';

/** The input includes what was read from the cache and written to it. The output includes thinking. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** What an agent does, in the same terms for all. `story.ts` draws these, and `TryRecord` adds them up. */
export type AgentEvent =
  /** `conversation` is the id by which it can be resumed. */
  | { type: 'began'; conversation?: string; title?: string; model?: string }
  | { type: 'said'; text: string }
  | { type: 'tool-started'; name: string; subject: string; kind?: ToolKind }
  | { type: 'tool-ended'; output: string; isError?: boolean; change?: FileChange }
  /** One request to a model. A later event for the same request replaces it. */
  | { type: 'usage'; request: string; model?: string; tokens: Tokens; costUsd?: number }
  /** The agent's own sum. `isCumulative`: it includes the earlier tries of a resumed conversation. */
  | { type: 'total'; tokens?: Tokens; costUsd?: number; model?: string; isCumulative?: boolean }
  /** It was refused something. `wish` is for the person, and `permissions` come back as `granted` if they agree. */
  | { type: 'asked'; wish: string; permissions: string[] }
  /**
   * From the CLI's own errors, never from the words in its output. It holds until the agent says or does more.
   * `isHopeless`: the CLI is only going to sit through retries that cannot succeed.
   */
  | { type: 'failed'; failure: TryFailure; isHopeless?: boolean }
  | { type: 'noted'; text: string; isWarning?: boolean }
  /** It has given its last word, though its process may linger. `hasHelpers`: subagents are still at work. */
  | { type: 'finished'; hasHelpers?: boolean };

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

export function warned(text: string): AgentEvent {
  return { type: 'noted', text, isWarning: true };
}
