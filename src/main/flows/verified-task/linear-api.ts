import { Problem } from '../../../core/problem';
import { durationWords } from '../../../core/run/words';

const ENDPOINT = 'https://api.linear.app/graphql';
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

interface Fault {
  message: string;
  extensions?: { code?: string; type?: string; userPresentableMessage?: string };
}

/** Answers with the page after a cursor, or with nothing if there is no such thing. */
export type Ask = <Data>(query: string, after?: string | null) => Promise<Data | undefined>;

/** Sends GraphQL queries about one issue or project. */
export function askLinear(id: string, apiKey: string, signal: AbortSignal): Ask {
  const url = new URL(process.env.LINEAR_API_URL || ENDPOINT);
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && LOOPBACK.includes(url.hostname)))
    throw new Problem('LINEAR_API_URL must use HTTPS unless it points to this machine.');

  return async <Data>(query: string, after?: string | null) => {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', Authorization: apiKey },
      body: JSON.stringify({ query, variables: { id, after } }),
      signal,
    });
    const body = await response.text();
    const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
    const { data, errors }: { data?: Data; errors?: Fault[] } = isJson ? JSON.parse(body) : {};
    if (response.ok && data && !errors) return data;
    const fault = errors?.[0];
    if (!after && /entity not found/i.test(fault?.message ?? '')) return undefined;
    throw new Problem(refusalOf(response, fault));
  };
}

function refusalOf({ status, headers }: Response, fault?: Fault): string {
  const { code, type, userPresentableMessage } = fault?.extensions ?? {};
  // A rate limit can come as HTTP 400.
  if (code === 'RATELIMITED' || type === 'ratelimited' || status === 429) {
    const waitMs = Number(headers.get('x-ratelimit-requests-reset')) - Date.now();
    return `Its rate limit is reached. Try again ${waitMs > 0 ? `in ${durationWords(waitMs)}` : 'later'}.`;
  }
  if (code === 'AUTHENTICATION_ERROR' || type === 'authentication error' || status === 401)
    return 'It refused the API key. Check that the key is whole and has not been revoked.';
  if (fault) return `It says: ${userPresentableMessage ?? fault.message}`;
  return `It answered with HTTP ${status}. Try again later.`;
}
