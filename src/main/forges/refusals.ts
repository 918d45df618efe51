// What a forge's answer of 400 or more means.
import { ForgeTrouble, quotable } from '../../core/forge/trouble';

export interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
}

/** GitHub asks for at least this where it names no time. */
const USUAL_PAUSE_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const PROTECTION = /protected|approv|review|status check|rule violation|not allowed to merge|merge queue/i;

export function troubleOf(host: string, { status, headers, data }: Answer, token: string): ForgeTrouble {
  const said = quotable(wordsIn(data), token);
  const isLimited =
    status === 429 ||
    (status === 403 &&
      (headers['retry-after'] || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(said)));
  if (isLimited) {
    const until = Date.now() + Math.max(SHORTEST_PAUSE_MS, pauseIn(headers) || USUAL_PAUSE_MS);
    return new ForgeTrouble('rate-limit', `${host} has had too many requests, and asks for a pause.`, { until });
  }
  const trouble = (kind: ForgeTrouble['trouble']['kind'], words: string, quote = said): ForgeTrouble =>
    new ForgeTrouble(kind, quote ? `${words} It said: ${quote}` : words, { status });
  if (status === 401) return trouble('token', `${host} refused the token. It may have expired or been revoked.`, '');
  if (status === 403 && !/archived|locked/i.test(said))
    return trouble('token', `${host} does not let this token do that.`);
  if (status === 404 || status === 410)
    return trouble('missing', `${host} did not find that. It may be gone, or private and hidden from this token.`, '');
  if (status === 405 && PROTECTION.test(said)) return trouble('protected', `The branch is protected on ${host}.`);
  if (status >= 500 || status === 408) return trouble('offline', `${host} is not working just now (error ${status}).`);
  return trouble('refused', `${host} refused that (error ${status}).`);
}

/** A named moment is measured by the server's clock, from which ours may differ. */
function pauseIn(headers: Answer['headers']): number {
  const now = Date.parse(String(headers.date)) || Date.now();
  const after = headers['retry-after'];
  if (after !== undefined) return (/^\d+$/.test(`${after}`) ? Number(after) * 1000 : Date.parse(`${after}`) - now) || 1;
  const reset = headers['x-ratelimit-remaining'] === '0' && Number(headers['x-ratelimit-reset']);
  return reset ? reset * 1000 - now || 1 : 0;
}

/** A page of HTML, as from a proxy, has none. */
function wordsIn(data: unknown): string {
  const { message, errors } = Object(data);
  const details = Array.isArray(errors)
    ? errors.map((each) => each?.message ?? (each?.field ? `${each.field}: ${each.code}` : each))
    : [];
  return [message, ...details].filter((each) => each && typeof each === 'string').join('. ');
}
