import { type Address, parseAddress, repositoryIn } from '../../core/forge/address';
import { GITHUB, hostOf, type Located, locate, namedSites, tokenInVariables } from '../../core/forge/sites';
import { ForgeTrouble } from '../../core/forge/trouble';
import type { HostedRepository, Site } from '../../core/forge/types';
import type { Environment } from '../system/environment';
import { gitVersion } from '../system/git/inspect';
import type { Remote } from '../system/git/network';
import { type ProjectRemote, projectRemote } from '../system/git/remotes';
import type { Account, Secret, SecretStore } from '../system/secret-store';
import type { Api } from './api';
import type { Forge } from './forge';

export interface Connection extends Located {
  forge: Forge;
  /** For the verbs of `system/git/remotes.ts`, in the project's own repository. It holds the token. */
  remote: Remote;
}

export interface Whereabouts {
  remote: ProjectRemote;
  /** As git uses it, then as it is written. */
  addresses: Address[];
  located?: Located;
}

export interface Credential extends Pick<Secret, 'read'> {
  from: Account['way'] | 'environment';
  isMemoryOnly: boolean;
}

const VARIABLES = /^((GITHUB|GH|GITEA|FORGEJO)_TOKEN|GITHUB_API_URL|GITEA_URL|RALPH_STUDIO_GITHUB_CLIENT_ID)$/;

/** Leads from a project to its forge, and from a forge to its token. */
export class Forges {
  private known: Environment = {};
  /** By API address. A client remembers answers and rate limits for as long as its token stays. */
  private readonly clients = new Map<string, { token: string; api: Api; forges: Map<string, Forge> }>();

  /** `environment` is that of the processes that we start. By the time it resolves, `useVariables` has been called. */
  constructor(
    readonly secrets: SecretStore,
    readonly environment: () => Promise<Environment>,
  ) {}

  /** Takes the forges' variables from the person's whole environment. */
  useVariables(env: Environment): void {
    this.known = Object.fromEntries(Object.entries(env).filter(([name]) => VARIABLES.test(name)));
  }

  async variables(): Promise<Environment> {
    await this.environment();
    return this.known;
  }

  /**
   * Asks nothing of the network. Call it for each round of work, so that a new sign-in counts. `branch` is the one whose
   * remote is meant, if that may not be the one that is checked out.
   */
  async connect(project: string, branch?: string): Promise<Connection> {
    const found = await this.find(project, branch);
    if (!found) throw new ForgeTrouble('missing', 'This project has no remote, or several and none that is its own.');
    if (!found.located) throw this.unknown(found);
    const { site, repository } = found.located;
    const token = await this.token(site);
    const { api, forges } = await this.client(site, token);
    const Kind = site.kind === 'github' ? (await import('./github')).GitHub : (await import('./gitea')).Gitea;
    const key = `${repository.owner}/${repository.name}`;
    const forge = forges.get(key) ?? new Kind(api, repository);
    forges.set(key, forge);
    return { site, repository, forge, remote: remoteOf(found.remote, site, token) };
  }

  /** Undefined without a remote. It needs no token and no network. */
  async find(project: string, branch?: string): Promise<Whereabouts | undefined> {
    const env = await this.environment();
    const remote = await projectRemote({ cwd: project, env }, branch).catch(async (error) => {
      if (await gitVersion(env)) throw error;
    });
    if (!remote) return undefined;
    const addresses = [remote.fetchUrl, remote.written].flatMap((each) => parseAddress(each) ?? []);
    return { remote, addresses, located: locate(addresses, Object.values(this.secrets.accounts()), this.known) };
  }

  /** The sites to choose from without a project: those signed in to or named by variables, and github.com. */
  async sites(): Promise<Site[]> {
    const all = [...Object.values(this.secrets.accounts()), ...namedSites(await this.variables()), GITHUB];
    return [...new Map(all.map(({ kind, url, api }) => [api, { kind, url, api }])).values()];
  }

  /** Up to a thousand. */
  async repositories(site: Site): Promise<HostedRepository[]> {
    return (await import('./account')).myRepositories((await this.client(site, await this.token(site))).api);
  }

  /** The login that the forge gives for a token: this one, or else the one in use. */
  async loginOn(site: Site, token?: string): Promise<string> {
    const api = token === undefined ? (await this.client(site, await this.token(site))).api : await apiFor(site, token);
    return (await import('./account')).whoAmI(api);
  }

  /** For cloning. It has a token only if the address is on a site that there is one for. */
  async remoteAt(address: Address): Promise<Remote> {
    for (const site of await this.sites()) {
      const token = isOn(site, address) && (await this.credential(site))?.read();
      if (token) return { target: address.bare, signIn: { origin: new URL(site.url).origin, token: checked(token) } };
    }
    return { target: address.bare };
  }

  /** A sign-in in the window comes before a variable. */
  async credential(site: Site): Promise<Credential | undefined> {
    const account = this.secrets.accounts()[hostOf(site)];
    const kept = account?.api === site.api && this.secrets.token(hostOf(site));
    if (kept) return { from: account.way, isMemoryOnly: kept.place === 'memory', read: kept.read };
    const token = tokenInVariables(site, await this.variables());
    return token ? { from: 'environment', isMemoryOnly: false, read: () => token } : undefined;
  }

  private async token(site: Site): Promise<string> {
    const credential = await this.credential(site);
    const [token, host] = [credential?.read(), hostOf(site)];
    if (token) return checked(token);
    if (credential) throw new ForgeTrouble('token', `The saved sign-in to ${host} cannot be unlocked. Sign in again.`);
    const ofGitHub = site.api === GITHUB.api ? 'GITHUB_TOKEN' : `GITHUB_TOKEN, with GITHUB_API_URL=${site.api}`;
    const names = site.kind === 'github' ? ofGitHub : `GITEA_TOKEN, with GITEA_URL=${site.url}`;
    throw new ForgeTrouble(
      'token',
      this.secrets.isInWindow ? `Sign in to ${host} first.` : `${host} needs a token. Set ${names}.`,
    );
  }

  private async client(site: Site, token: string): Promise<{ api: Api; forges: Map<string, Forge> }> {
    const api = await apiFor(site, token);
    const known = this.clients.get(site.api);
    const client = known?.token === token ? known : { token, api, forges: new Map() };
    this.clients.set(site.api, client);
    return client;
  }

  private unknown({ remote, addresses }: Whereabouts): ForgeTrouble {
    if (!addresses.some(repositoryIn))
      return new ForgeTrouble(
        'missing',
        `The address of the remote “${remote.name}” does not end in an owner and a name.`,
      );
    const remedy = this.secrets.isInWindow
      ? 'Sign in to it first.'
      : 'Set GITEA_URL and GITEA_TOKEN, or GITHUB_API_URL and GITHUB_TOKEN.';
    const place = addresses[0]?.hostname || `the remote “${remote.name}”`;
    return new ForgeTrouble('token', `It is not known whether ${place} is GitHub, Gitea or Forgejo. ${remedy}`);
  }
}

async function apiFor(site: Site, token: string): Promise<Api> {
  return new (await import('./api')).Api(site, checked(token));
}

function isOn(site: Site, address?: Address): boolean {
  return address?.origin === new URL(site.url).origin;
}

function remoteOf({ name, fetchUrl, pushUrl }: ProjectRemote, site: Site, token: string): Remote {
  const [from, to] = [parseAddress(fetchUrl), parseAddress(pushUrl)];
  if (!isOn(site, from) && !isOn(site, to)) return { target: name };
  // Git would prefer a password in the address, which may be long out of date.
  const hasPassword = fetchUrl === pushUrl && /^\w+:\/\/[^/]*@/.test(fetchUrl);
  return { target: from && hasPassword ? from.bare : name, signIn: { origin: new URL(site.url).origin, token } };
}

/** The error for a header that cannot be sent would quote the token. */
function checked(token: string): string {
  if (/^[!-~]{1,4096}$/.test(token)) return token;
  throw new ForgeTrouble('token', 'The token is empty, or holds a space or an unusual character. Copy it again.');
}
