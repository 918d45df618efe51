import { unescape as decoded } from 'node:querystring';
import { Problem } from '../../../core/problem';
import { type Message, postOf, type Webhook } from '../../../core/schedule/webhook';
import { fetchByProxy } from '../../system/proxy';
import { noteFailure, readWebhook } from './settings';

const ANSWER_MS = 10_000;

export interface Failure {
  /** In our own words: those of the network and of the service may quote the address. */
  reason: string;
  /** Given if another try may help, and cannot make the message arrive twice. */
  retryAfterMs?: number;
}

export async function send(webhook: Webhook, message: Message, signal?: AbortSignal): Promise<Failure | undefined> {
  const { url, body } = postOf(webhook, message);
  // `fetch` refuses an address with a password in it.
  const login = (url.username || url.password) && decoded(`${url.username}:${url.password}`);
  [url.username, url.password] = ['', ''];
  const giveUp = new AbortController();
  const abort = (): void => giveUp.abort();
  const timer = setTimeout(abort, ANSWER_MS);
  signal?.addEventListener('abort', abort);
  try {
    signal?.throwIfAborted();
    const response = await fetchByProxy(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
      },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: giveUp.signal,
    });
    await response.body?.cancel();
    return response.ok ? undefined : refusalOf(response);
  } catch {
    return giveUp.signal.aborted || signal?.aborted
      ? { reason: 'The webhook did not answer in time.' }
      : { reason: 'The webhook could not be reached. Check its address and the network.', retryAfterMs: 0 };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

function refusalOf({ status, headers }: Response): Failure {
  if (status !== 429 && status < 500)
    return { reason: `The webhook refused the message (${status}). Check its address and its format.` };
  return {
    reason: `The webhook ${status === 429 ? 'gets too many messages' : 'has trouble of its own'} (${status}).`,
    retryAfterMs: (Number(headers.get('retry-after')) || 0) * 1000,
  };
}

export async function sendTest(home: string): Promise<void> {
  const webhook = readWebhook(home);
  if (!webhook) throw new Problem("Enter the webhook's address first.");
  const detail = 'You will be told here when a run needs you or ends.';
  noteFailure(home, (await send(webhook, { headline: 'Test', subject: 'Ralph Studio', detail }))?.reason);
}
