import type { TuiReader, TuiState } from '../adapter';
import type { AgentEvent } from '../events';
import { OpenCodeStream, openCodeEvent } from './stream';

/** Follows OpenCode's own interface by the events that our plugin hands over. */
export class OpenCodeTui implements TuiReader {
  private readonly stream = new OpenCodeStream();
  private readonly unanswered = new Set<string>();
  private phase: TuiState = 'starting';

  hear(payload: unknown): AgentEvent[] {
    const event = openCodeEvent.safeParse(payload).data;
    if (!event) return [];
    if ('id' in event) this.unanswered.add(event.id);
    if ('requestID' in event) this.unanswered.delete(event.requestID);
    if (event.type === 'session.status' && !event.isSubagent) {
      this.phase = event.status.type === 'idle' ? 'stopped' : 'working';
      // An interruption withdraws its requests without a reply.
      if (this.phase === 'stopped') this.unanswered.clear();
    }
    return this.stream
      .follow(event)
      .map((each) => (each.type === 'failed' ? { ...each, isHopeless: each.failure.kind !== 'crash' } : each));
  }

  state(): TuiState {
    return this.unanswered.size ? 'asking' : this.phase;
  }
}
