// Which forge a remote belongs to, and which forge a token is for.
import { type Address, isLoopbackName, repositoryIn } from './address';
import { ForgeTrouble } from './trouble';
import type { ForgeKind, RepositoryName, Site } from './types';

type Variables = Record<string, string | undefined>;

export const GITHUB: Site = { kind: 'github', url: 'https://github.com', api: 'https://api.github.com' };
const GITEA_HOSTS = ['codeberg.org', 'gitea.com'];

export const hostOf = (site: Site): string => new URL(site.url).host;

/** An address as a person gives it: of the pages or of the API, with or without its scheme. */
export function rootOf(given: string, what = 'That address'): string {
  const text = given.includes('://') ? given.trim() : `https://${given.trim()}`;
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new ForgeTrouble('refused', `${what} is not a web address, such as https://git.example.com.`);
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/+$/, '');
}

export function siteAt(kind: ForgeKind, root: string): Site {
  const url = root.replace(/\/api\/v[13]$/, '');
  return { kind, url, api: `${url}/api/${kind === 'github' ? 'v3' : 'v1'}` };
}

/** A forge that its host's name gives away. */
export function wellKnownSite(hostname: string): Site | undefined {
  if (/^((www|ssh|api)\.)?github\.com$/.test(hostname)) return GITHUB;
  const tenant = /^(?:api\.)?([a-z\d-]+\.ghe\.com)$/.exec(hostname)?.[1];
  if (tenant) return { kind: 'github', url: `https://${tenant}`, api: `https://api.${tenant}` };
  return GITEA_HOSTS.includes(hostname) ? siteAt('gitea', `https://${hostname}`) : undefined;
}

/** Those that `GITEA_URL` and `GITHUB_API_URL` name. */
export function namedSites({ GITEA_URL, GITHUB_API_URL }: Variables): Site[] {
  const sites = GITEA_URL?.trim() ? [siteAt('gitea', rootOf(GITEA_URL, 'GITEA_URL'))] : [];
  if (!GITHUB_API_URL?.trim()) return sites;
  const api = rootOf(GITHUB_API_URL, 'GITHUB_API_URL');
  const known = wellKnownSite(new URL(api).hostname);
  return [...sites, known?.kind === 'github' ? known : { ...siteAt('github', api), api }];
}

/** A variable's token is for the site that the variables name, and GitHub's otherwise for github.com. For no other. */
export function tokenInVariables(site: Site, variables: Variables): string | undefined {
  const named = namedSites(variables).find(({ kind }) => kind === site.kind) ?? GITHUB;
  if (named.api !== site.api) return undefined;
  const names = site.kind === 'github' ? ['GITHUB_TOKEN', 'GH_TOKEN'] : ['GITEA_TOKEN', 'FORGEJO_TOKEN'];
  return names.map((name) => variables[name]?.trim()).find(Boolean);
}

export interface RememberedSite extends Site {
  /** Other names under which remotes reach it, such as an alias for SSH. */
  alsoAt?: string[];
}

export interface Located {
  site: Site;
  repository: RepositoryName;
}

/** `addresses` are a remote's: first as git uses it, then as it is written, which `insteadOf` makes differ. */
export function locate(addresses: Address[], remembered: RememberedSite[], variables: Variables): Located | undefined {
  const named = namedSites(variables);
  const first = (among: Address[], siteOf: (address: Address) => Site | undefined): Located | undefined =>
    among.flatMap((address) => {
      const [site, repository] = [siteOf(address), repositoryIn(address)];
      return site && repository ? { site: { kind: site.kind, url: site.url, api: site.api }, repository } : [];
    })[0];

  // A variable in the person's profile must not claim their projects on a forge of the other kind.
  const evident = wellKnownSite(addresses[0]?.hostname ?? '')?.kind;
  const possible = named.filter(({ kind }) => kind === (evident ?? kind));
  const said = possible.find((site) => tokenInVariables(site, variables)) ?? possible[0];
  return (
    first(addresses, (address) => [...named, ...remembered].find((site) => serves(site, address))) ??
    first(addresses.toReversed(), () => said) ??
    first(addresses, ({ hostname }) => wellKnownSite(hostname))
  );
}

function serves(site: RememberedSite, { hostname, origin, parts }: Address): boolean {
  if (site.alsoAt?.includes(hostname) || wellKnownSite(hostname)?.api === site.api) return true;
  return origin ? [origin, ...parts.slice(0, -2)].join('/') === site.url : hostname === new URL(site.url).hostname;
}

/** Where an unknown remote's forge probably is. A remote alone is no reason to use plain http over a network. */
export function likelyRoot({ protocol, hostname, origin, parts }: Address): string | undefined {
  if (!hostname || (protocol === 'http' && !isLoopbackName(hostname))) return undefined;
  return origin ? [origin, ...parts.slice(0, -2)].join('/') : `https://${hostname}`;
}

/** What a token needs. Without its second, GitHub refuses a push that changes its CI's files. */
export const SCOPES: Record<ForgeKind, string[]> = {
  github: ['repo', 'workflow'],
  gitea: ['write:repository', 'write:issue', 'read:user', 'read:organization'],
};

export function tokenPageOf({ kind, url }: Site): string {
  return kind === 'github'
    ? `${url}/settings/tokens/new?scopes=${SCOPES.github}&description=Ralph%20Studio`
    : `${url}/user/settings/applications`;
}
