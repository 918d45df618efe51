// A client of a Temporal server that may go away and come back.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Connection } from '@temporalio/client';
import { messageOf } from '../../core/problem';
import { refusalOf } from './connect';
import { type ConnectionOptions, connectionOptions } from './connection';
import { loadSdk } from './sdk';

type Sdk = typeof import('@temporalio/client');

const CALL_MS = 15_000;
const RETRY_MS = 500;
export const ACTIVITY_QUEUE = 2;
/** A worker that has room asks at least once a minute. */
export const POLL_LAPSE_MS = 75_000;
/** The codes of gRPC for cancelled, unknown, deadline exceeded, exhausted, aborted, internal and unavailable. */
const PASSING = [1, 2, 4, 8, 10, 13, 14];

export class Temporal {
  /** Since when no call has been answered, if the last one was not. */
  silentSince?: number;

  private constructor(
    readonly address: string,
    readonly sdk: Sdk,
    readonly client: Client,
    private readonly connection: Connection,
    private readonly options: ConnectionOptions,
  ) {}

  /** It connects with its first call. */
  static async open(given: string, home: string): Promise<Temporal> {
    const options = connectionOptions(given, home);
    const { namespace } = options;
    const sdk = await loadSdk('client');
    // The library's own retries give up after a while, and its pauses grow to minutes.
    const channelArgs = { ...options.channelArgs, 'grpc.max_reconnect_backoff_ms': 1000 };
    const connection = sdk.Connection.lazy({ ...options, channelArgs, interceptors: [] });
    return new Temporal(options.address, sdk, new sdk.Client({ connection, namespace }), connection, options);
  }

  async requireAnswer(): Promise<void> {
    const { namespace } = this.client.options;
    await this.once(() => this.client.workflowService.describeNamespace({ namespace })).catch((error: unknown) => {
      throw refusalOf(error, this.options);
    });
  }

  once<T>(call: () => Promise<T>): Promise<T> {
    return this.connection.withDeadline(Date.now() + CALL_MS, call);
  }

  /** Calls until the server answers, or `signal` says that the answer no longer matters. */
  async ask<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      try {
        const answer = await this.abortably(call, signal);
        this.silentSince = undefined;
        return answer;
      } catch (error) {
        signal.throwIfAborted();
        if (!PASSING.includes(Number(grpcErrorIn(error)?.code))) throw error;
        this.silentSince ??= Date.now();
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }

  /** The same for a call that is answered at once, if at all. */
  askBriefly<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.ask(() => this.once(call), signal);
  }

  async isPolled(queue: string): Promise<boolean> {
    const { workflowService, options } = this.client;
    const request = { namespace: options.namespace, taskQueue: { name: queue }, taskQueueType: ACTIVITY_QUEUE };
    const { pollers } = await this.once(() => workflowService.describeTaskQueue(request));
    return pollers.some(({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds) * 1000 < POLL_LAPSE_MS);
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  /** The library never takes its listener off a signal, so each call gets one of its own. */
  private abortably<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const own = new AbortController();
    const abort = (): void => own.abort();
    signal.addEventListener('abort', abort);
    return this.connection.withAbortSignal(own.signal, call).finally(() => signal.removeEventListener('abort', abort));
  }
}

function grpcErrorIn(error: unknown): { code: number; details: string } | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code, details } = Object(error);
  return typeof code === 'number' ? { code, details: String(details) } : grpcErrorIn(error.cause);
}

/** The server's own words, which the library wraps in vaguer ones. */
export function wordsOf(error: unknown): string {
  return grpcErrorIn(error)?.details ?? messageOf(error);
}
