import type { SessionUpdate, StopReason } from '@agentclientprotocol/sdk';

/** What the bridge is to do, in the file that it is given. */
export interface Brief {
  /** Starts the agent. */
  program: string;
  args: string[];
  model?: string;
  resume?: string;
  /** The try is cancelled when this file appears. */
  cancelFile: string;
}

/** What the bridge prints, one to a line. */
export type BridgeLine =
  | { type: 'session'; id: string; title?: string; model?: string; isResumed: boolean }
  | { type: 'update'; update: SessionUpdate }
  | { type: 'asked'; wish: string; permissions: string[] }
  | { type: 'warning'; text: string }
  | { type: 'ended'; stopReason: StopReason; usage?: { inputTokens?: number; outputTokens?: number } }
  | { type: 'error'; code?: number; message: string };
