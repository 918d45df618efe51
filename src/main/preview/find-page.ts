// Which of an app's ports has its page.
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Loopback } from '../system/loopback';

const PRINTED = /http:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d{2,5}(?:\/[\w./~%?=&-]*)?/g;
const POLL_MS = { eager: 200, idle: 2000 };
/** How long an answer that is no page waits for one that is, as when an app's API starts before its front. */
const GRACE_MS = 2000;
const MOST_PORTS = 50;

interface Answer {
  url: URL;
  isPage: boolean;
  at: number;
}

export function addressesIn(output: string): URL[] {
  return (output.match(PRINTED) ?? []).flatMap((text) => (URL.canParse(text) ? new URL(text.replace(/\.$/, '')) : []));
}

/** Gives the best address so far each time that it changes, and ends on a page. `given` is the port in `PORT`. */
export async function* findPage(
  loopback: Loopback,
  given: number,
  output: () => string,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const [began, asked, answers] = [Date.now(), new Set<number>(), [] as Answer[]];
  let shown: Answer | undefined;
  while (!signal.aborted) {
    const printed = addressesIn(output());
    for (const port of (await loopback.ports()).slice(0, MOST_PORTS).filter((each) => !asked.has(each))) {
      asked.add(port);
      // Not awaited: a database never answers, and a bundler only once it has built the page.
      askPort(loopback, port, printed, signal).then(
        (answer) => answers.push(answer),
        () => setTimeout(() => asked.delete(port), GRACE_MS).unref(),
      );
    }
    const rank = ({ url, isPage }: Answer): number =>
      4 * Number(isPage) + 2 * Number(printed.some(({ port }) => port === url.port)) + Number(url.port === `${given}`);
    const [best] = answers.toSorted((a, b) => rank(b) - rank(a));
    if (best && best !== shown && (best.isPage || Date.now() - best.at > GRACE_MS)) {
      shown = best;
      yield best.url.href;
      if (best.isPage) return;
    }
    const isEager = !shown && Date.now() - began < 20_000;
    await sleep(isEager ? POLL_MS.eager : POLL_MS.idle, undefined, { signal }).catch(() => undefined);
  }
}

/** At its top or, if there is no page there, where it has said. */
async function askPort(loopback: Loopback, port: number, printed: URL[], signal: AbortSignal): Promise<Answer> {
  const at = (path: string): URL => new URL(`http://localhost:${port}${path}`);
  const top = await ask(loopback, at('/'), signal);
  const told = printed.find((url) => url.port === `${port}` && url.pathname + url.search !== '/');
  if (top.isPage || !told) return top;
  const other = await ask(loopback, at(told.pathname + told.search), signal);
  return other.isPage ? other : top;
}

async function ask(loopback: Loopback, url: URL, signal: AbortSignal): Promise<Answer> {
  const socket = await loopback.dial(Number(url.port || 80));
  try {
    const headers = { host: url.host, accept: 'text/html' };
    const asking = get(url, { createConnection: () => socket as Socket, headers }).on('error', () => undefined);
    const [answer] = (await once(asking, 'response', { signal })) as [IncomingMessage];
    const { statusCode = 0, headers: told } = answer.on('error', () => undefined);
    const isPage = statusCode < 400 && (statusCode >= 300 || /html/.test(told['content-type'] ?? ''));
    return { url, isPage, at: Date.now() };
  } finally {
    socket.destroy();
  }
}
