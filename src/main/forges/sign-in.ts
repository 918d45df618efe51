// Signing in and out in the window.
import { repositoryIn } from '../../core/forge/address';
import { hostOf, likelyRoot, rootOf, tokenPageOf } from '../../core/forge/sites';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { DeviceCode, ProjectForge, SignInWay, Site, SiteStatus } from '../../core/forge/types';
import { tokenByDevice } from './device-flow';
import type { Forges } from './forges';
import { hasGh, tokenOfGh } from './gh';
import { identify } from './identify';

export interface SignInPlace {
  /** From `siteFor` or a status. Never take its `api` from the page: the token goes there. */
  site: Site;
}

/** The site at an address that the person gave, or that a status showed. */
export async function siteFor(forges: Forges, address: string): Promise<Site> {
  const root = rootOf(address);
  return (await forges.sites()).find(({ url, api }) => [url, api].includes(root)) ?? identify(root);
}

export async function projectStatus(forges: Forges, project: string): Promise<ProjectForge> {
  const found = await forges.find(project);
  if (!found) return { state: 'no-remote' };
  const [address] = found.addresses;
  const root = address && likelyRoot(address);
  const repository = found.located?.repository ?? (address && repositoryIn(address));
  const site = found.located?.site ?? (root && repository ? await identify(root).catch(() => undefined) : undefined);
  if (!site || !repository) return { state: 'unknown', host: address?.hostname || undefined };
  const alias = forges.secrets.accounts()[hostOf(site)]?.alsoAt?.find((each) => each === address?.hostname);
  return { state: 'found', repository, alias, ...(await siteStatus(forges, site)) };
}

/** A token, if there is one, is put to the forge. */
export async function siteStatus(forges: Forges, site: Site): Promise<SiteStatus> {
  const ways: SignInWay[] = ['token'];
  if (site.kind === 'github' && (await hasGh(await forges.environment()))) ways.unshift('gh');
  if (await clientIdFor(forges, site)) ways.unshift('device');
  const status = { site, ways, tokenPage: tokenPageOf(site), appId: forges.secrets.accounts()[hostOf(site)]?.clientId };
  const credential = await forges.credential(site);
  if (!credential) return status;
  const signIn = { from: credential.from, isMemoryOnly: credential.isMemoryOnly };
  try {
    return { ...status, signIn: { ...signIn, login: await forges.loginOn(site) } };
  } catch (error) {
    if (!(error instanceof ForgeTrouble)) throw error;
    return { ...status, signIn, problem: error.message };
  }
}

export function signInWithToken(forges: Forges, place: SignInPlace, token: string): Promise<SiteStatus> {
  return keep(forges, place, 'token', token.trim());
}

/** Only once the person has agreed to it. */
export async function signInWithGh(forges: Forges, place: SignInPlace): Promise<SiteStatus> {
  if (place.site.kind !== 'github') throw new ForgeTrouble('refused', 'GitHub CLI signs in only to GitHub.');
  return keep(forges, place, 'gh', await tokenOfGh(place.site, await forges.environment()));
}

/** `show` gets the code for the person. It resolves when they have entered it. */
export async function signInByDevice(
  forges: Forges,
  place: SignInPlace,
  show: (code: DeviceCode) => void,
  signal?: AbortSignal,
): Promise<SiteStatus> {
  const clientId = await clientIdFor(forges, place.site);
  if (!clientId)
    throw new ForgeTrouble('refused', `No app id is set for ${hostOf(place.site)}. Paste a token instead.`);
  return keep(forges, place, 'device', await tokenByDevice(place.site, clientId, show, signal));
}

/** Forgets the token, which stays valid on the forge. A token in a variable takes its place. */
export function signOut(forges: Forges, site: Site): Promise<SiteStatus> {
  const account = forges.secrets.accounts()[hostOf(site)];
  if (account) forges.secrets.keepToken(hostOf(site), account, '');
  return siteStatus(forges, site);
}

async function keep(forges: Forges, place: SignInPlace, way: SignInWay, token: string): Promise<SiteStatus> {
  const { site } = place;
  await forges.loginOn(site, token);
  const account = { ...forges.secrets.accounts()[hostOf(site)], ...site, way };
  forges.secrets.keepToken(hostOf(site), account, token);
  return siteStatus(forges, site);
}

async function clientIdFor(forges: Forges, site: Site): Promise<string | undefined> {
  if (site.kind !== 'github') return undefined;
  const { RALPH_STUDIO_GITHUB_CLIENT_ID: general } = await forges.variables();
  return forges.secrets.accounts()[hostOf(site)]?.clientId ?? general?.trim();
}
