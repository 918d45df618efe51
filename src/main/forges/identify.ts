import { rootOf, siteAt, wellKnownSite } from '../../core/forge/sites';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { Site } from '../../core/forge/types';
import { exchange } from './transport';

const TIME_LIMIT_MS = 10_000;

/** Which kind of forge is at an address. No token is sent. */
export async function identify(address: string): Promise<Site> {
  const root = rootOf(address);
  const known = wellKnownSite(new URL(root).hostname);
  if (known) return known;
  const [gitea, github] = [siteAt('gitea', root), siteAt('github', root)];

  const version = await ask(`${gitea.api}/version`);
  // One that shows nothing to visitors still refuses in its own way.
  if (typeof version.body.version === 'string' || /\/api\/swagger$/.test(`${version.body.url}`)) return gitea;
  if (/signed in user/i.test(`${version.body.message}`)) return gitea;
  const meta = await ask(`${github.api}/meta`);
  if (meta.headers.has('x-github-enterprise-version') || meta.headers.has('x-github-request-id')) return github;
  if ('verifiable_password_authentication' in meta.body) return github;
  throw new ForgeTrouble('missing', `There is no GitHub, Gitea or Forgejo at ${root}.`);
}

async function ask(url: string): Promise<{ headers: Headers; body: Record<string, unknown> }> {
  const init = { headers: { accept: 'application/json' } };
  const response = await exchange(url, init, { timeLimitMs: TIME_LIMIT_MS }).catch((error) => {
    // An unknown path may lead to a sign-in page on another host.
    if (error instanceof ForgeTrouble && error.trouble.kind === 'refused') return new Response();
    throw error;
  });
  return { headers: response.headers, body: Object(await response.json().catch(() => undefined)) };
}
