// GitHub's sign-in by a code that the person types into a page (RFC 8628).
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { hostOf, SCOPES } from '../../core/forge/sites';
import { ForgeTrouble, quotable } from '../../core/forge/trouble';
import type { DeviceCode, Site } from '../../core/forge/types';
import { exchange } from './transport';

const GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
const SLOWER_SECONDS = 5;
const EXPIRED = 'The code has expired. Start again.';
const WORDS: Record<string, string> = {
  expired_token: EXPIRED,
  access_denied: 'The sign-in was declined.',
  device_flow_disabled: 'This app id does not allow signing in with a code.',
};

const codeShape = z.object({
  device_code: z.string(),
  user_code: z.string(),
  verification_uri: z.string(),
  expires_in: z.number(),
  interval: z.number().default(SLOWER_SECONDS),
});

/** Gives the token once the person has agreed. When cancelled, it rejects with an `AbortError`. */
export async function tokenByDevice(
  site: Site,
  clientId: string,
  show: (code: DeviceCode) => void,
  signal?: AbortSignal,
): Promise<string> {
  const post = async (path: string, fields: Record<string, string>): Promise<Record<string, unknown>> => {
    const body = new URLSearchParams({ client_id: clientId, ...fields });
    const init = { method: 'POST', headers: { accept: 'application/json' }, body, signal };
    return Object(await (await exchange(`${site.url}/login/${path}`, init)).json().catch(() => undefined));
  };
  const refusal = ({ error, error_description: said = error ?? 'nothing' }: Record<string, unknown>): ForgeTrouble =>
    new ForgeTrouble(
      'token',
      WORDS[`${error}`] ?? `${hostOf(site)} refused the sign-in. It said: ${quotable(`${said}`)}`,
    );

  const first = await post('device/code', { scope: SCOPES.github.join(' ') });
  const { data: given } = codeShape.safeParse(first);
  if (!given) throw refusal(first);
  const expiresAt = Date.now() + given.expires_in * 1000;
  const url = given.verification_uri.startsWith(`${site.url}/`) ? given.verification_uri : `${site.url}/login/device`;
  show({ code: given.user_code, url, expiresAt });

  for (let seconds = given.interval; Date.now() < expiresAt; ) {
    await sleep(seconds * 1000, undefined, { signal });
    const answer = await post('oauth/access_token', { device_code: given.device_code, grant_type: GRANT }).catch(
      (error): Record<string, unknown> => {
        // The code outlasts a moment without a connection.
        if (error instanceof ForgeTrouble && error.trouble.kind === 'offline') return {};
        throw error;
      },
    );
    if (typeof answer.access_token === 'string') return answer.access_token;
    if (answer.error === 'slow_down') seconds = Number(answer.interval) || seconds + SLOWER_SECONDS;
    else if (answer.error && answer.error !== 'authorization_pending') throw refusal(answer);
  }
  throw new ForgeTrouble('token', EXPIRED);
}
