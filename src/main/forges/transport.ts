// One request to a forge: within a time limit, bounded in size, and with the token going to no other origin.
import { ForgeTrouble } from '../../core/forge/trouble';
import { fetchByProxy } from '../system/proxy';

const TIME_LIMIT_MS = 30_000;
const MOST_BYTES = 32 * 2 ** 20;
const MOST_REDIRECTS = 5;

export interface Terms {
  /** For a log: only about this much of its end is kept, and it may lie on another host. */
  tailBytes?: number;
  timeLimitMs?: number;
}

/** As `fetch`, but the answer has arrived whole. If `init.signal` is aborted, it rejects with that signal's reason. */
export async function exchange(address: string, init: RequestInit, terms: Terms = {}): Promise<Response> {
  const { host } = new URL(address);
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), terms.timeLimitMs ?? TIME_LIMIT_MS);
  try {
    const signal = AbortSignal.any([limit.signal, init.signal ?? []].flat());
    const response = await following(new URL(address), { ...init, signal, redirect: 'manual' }, terms);
    return new Response(await bodyOf(response, host, terms), { status: response.status, headers: response.headers });
  } catch (error) {
    init.signal?.throwIfAborted();
    if (error instanceof ForgeTrouble) throw error;
    if (limit.signal.aborted) throw new ForgeTrouble('offline', `${host} did not answer in time.`);
    if (/CERT|SELF_SIGNED|VERIFY/.test(String(Object(Object(error).cause).code)))
      throw new ForgeTrouble('offline', `${host} has a certificate that this computer does not trust.`);
    throw new ForgeTrouble('offline', `${host} cannot be reached. Check the connection.`);
  } finally {
    clearTimeout(timer);
  }
}

/** A renamed repository redirects. `fetch` itself would follow a 301 by turning a POST into a GET, which does nothing. */
async function following(start: URL, init: RequestInit, { tailBytes }: Terms): Promise<Response> {
  let url = start;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops += 1) {
    const response = await fetchByProxy(url, url.origin === start.origin ? init : { ...init, headers: {} });
    const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get('location');
    if (!location) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (url.origin !== start.origin && !(tailBytes && ['https:', start.protocol].includes(url.protocol)))
      throw new ForgeTrouble('refused', `${start.origin} leads on to ${url.origin}, which the sign-in is not for.`);
  }
  throw new ForgeTrouble('refused', `${start.host} redirects in a circle.`);
}

async function bodyOf({ body }: Response, host: string, { tailBytes }: Terms): Promise<Uint8Array<ArrayBuffer> | null> {
  if (!body) return null;
  const [reader, chunks] = [body.getReader(), [] as Uint8Array[]];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    size += next.value.length;
    while (tailBytes && size - (chunks[0]?.length ?? 0) >= tailBytes) size -= chunks.shift()?.length ?? 0;
    if (size > MOST_BYTES) {
      await reader.cancel();
      throw new ForgeTrouble('refused', `${host} sent an answer of more than ${MOST_BYTES / 2 ** 20} MB.`);
    }
  }
  return size ? Buffer.concat(chunks) : null;
}
