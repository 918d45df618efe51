// What is remembered about a site, besides its token.
import { repositoryIn } from '../../core/forge/address';
import { hostOf } from '../../core/forge/sites';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { Site } from '../../core/forge/types';
import type { Account } from '../system/secret-store';
import type { Forges } from './forges';

export async function sitesByUse(forges: Forges): Promise<Site[]> {
  const sites = await forges.sites();
  const credentials = await Promise.all(sites.map((site) => forges.credential(site)));
  return [...new Set([...sites.filter((_, at) => credentials[at]), ...sites])];
}

export function setAppId(forges: Forges, site: Site, appId: string): void {
  if (site.kind !== 'github') throw new ForgeTrouble('refused', 'Only GitHub signs in with a code.');
  forges.secrets.keepAccount(hostOf(site), { ...accountOn(forges, site), clientId: appId || undefined });
}

/** From now on, every remote on the host of the project's is taken for one of this site's. */
export async function linkProject(forges: Forges, project: string, site: Site): Promise<void> {
  const alias = (await forges.find(project))?.addresses.find((each) => each.hostname && repositoryIn(each))?.hostname;
  if (!alias) throw new ForgeTrouble('missing', 'This project’s remote does not name a server, an owner and a name.');
  for (const [host, account] of Object.entries(forges.secrets.accounts()))
    if (account.alsoAt?.includes(alias))
      forges.secrets.keepAccount(host, { ...account, alsoAt: account.alsoAt.filter((each) => each !== alias) });
  const account = accountOn(forges, site);
  forges.secrets.keepAccount(hostOf(site), { ...account, alsoAt: [...(account.alsoAt ?? []), alias] });
}

function accountOn(forges: Forges, site: Site): Account {
  return { way: 'token', ...forges.secrets.accounts()[hostOf(site)], ...site };
}
