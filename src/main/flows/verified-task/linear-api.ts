import { messageOf, Problem } from '../../../core/problem';
import { durationWords } from '../../../core/run/words';
import { fetchByProxy } from '../../system/proxy';

const ENDPOINT = 'https://api.linear.app/graphql';
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

interface Fault {
  message: string;
  extensions?: { code?: string; type?: string; userPresentableMessage?: string };
}

/** Gives nothing if there is no such thing as it asks for. A later page of a list has to be there. */
export async function requestLinear<Data>(
  apiKey: string,
  query: string,
  variables: object,
  signal: AbortSignal,
): Promise<Data | undefined> {
  const url = new URL(process.env.LINEAR_API_URL || ENDPOINT);
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && LOOPBACK.includes(url.hostname)))
    throw new Problem('LINEAR_API_URL must use HTTPS unless it points to this machine.');

  const response = await fetchByProxy(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Authorization: apiKey },
    body: JSON.stringify({ query, variables }),
    signal,
  });
  const body = await response.text();
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  const { data, errors }: { data?: Data; errors?: Fault[] } = isJson ? JSON.parse(body) : {};
  if (response.ok && data && !errors) return data;
  const fault = errors?.[0];
  if (!Reflect.get(variables, 'after') && /entity not found/i.test(fault?.message ?? '')) return undefined;
  throw new Problem(refusalOf(response, fault));
}

/** Any failure of a request that had a minute, in words and without the key. */
export function linearProblem(lead: string, error: Error, apiKey: string, signal: AbortSignal): Problem {
  const cause = signal.aborted ? 'It did not answer within a minute.' : causeOf(error);
  return new Problem(`${lead} ${cause.replaceAll(apiKey, '…')}`);
}

/** People paste the address as often as the id. A project's ends in its slug. */
export function linearIdOf(reference: string): string {
  const [, issue, project] =
    /linear\.app\/[^/]+\/(?:issue\/([^/?#]+)|project\/(?:[^/?#]*-)?(\w+))/.exec(reference) ?? [];
  const id = issue ?? project ?? reference.trim();
  return /^\w+-\d+$/.test(id) ? id.toUpperCase() : id;
}

function causeOf(error: Error): string {
  if (error instanceof Problem) return error.message;
  return error.cause ? `It could not be reached: ${messageOf(error.cause)}.` : `${error.message}.`;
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
