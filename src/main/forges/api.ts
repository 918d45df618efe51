import { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { hostOf } from '../../core/forge/sites';
import { ForgeTrouble, quotable } from '../../core/forge/trouble';
import type { Site } from '../../core/forge/types';
import { type Answer, troubleOf } from './refusals';
import { exchange, type Terms } from './transport';

type Query = Record<string, string>;
type Method = 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';

interface Listing {
  query?: Query;
  /** The field that holds the list, where the answer is an object. */
  field?: string;
  /** Stops there. Without it, a list past the limit fails, and is never silently cut. */
  most?: number;
}

const PAGE = 100;
const MOST_LISTED = 10_000;
const MOST_CACHED = 500;
const LOG: Terms = { tailBytes: 2 ** 20, timeLimitMs: 120_000 };
const quiet = (): void => undefined;

/** The REST API of one site, with one token. Paths start with a slash, and their parts are already encoded. */
export class Api {
  private readonly octokit: Octokit;
  private readonly host: string;
  /** By path. GitHub does not count a request whose answer has not changed. */
  private readonly cached = new Map<string, Answer>();
  /** To go on asking during a rate limit can get the token banned. */
  private pause?: ForgeTrouble;

  constructor(
    readonly site: Site,
    private readonly token: string,
  ) {
    this.host = hostOf(site);
    const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
    this.octokit = new Octokit({ auth: token, baseUrl: site.api, userAgent: 'ralph-studio', log, request: { log } });
  }

  async get<T>(shape: z.ZodType<T>, path: string): Promise<T> {
    return this.read(shape, (await this.conditionally(path)).data);
  }

  async send<T>(shape: z.ZodType<T>, method: Method, path: string, data?: object): Promise<T> {
    return this.read(shape, (await this.request(method, path, { data })).data);
  }

  /** For a change whose answer is of no use. */
  async tell(method: Method, path: string, data?: object): Promise<void> {
    await this.request(method, path, { data });
  }

  async list<T extends { id: number }>(shape: z.ZodType<T>, path: string, listing: Listing = {}): Promise<T[]> {
    const { field, most = Number.POSITIVE_INFINITY } = listing;
    const isGitea = this.site.kind === 'gitea';
    const found = new Map<number, T>();
    let query = new URLSearchParams({ ...listing.query, [isGitea ? 'limit' : 'per_page']: `${PAGE}` });
    for (let page = 1; ; page += 1) {
      const { data, headers } = await this.conditionally(`${path}?${query}`);
      const body = field ? this.read(z.record(z.string(), z.unknown()), data)[field] : data;
      const [entries, before] = [this.read(z.array(shape).nullish(), body) ?? [], found.size];
      for (const entry of entries) found.set(entry.id, entry);
      if (found.size > MOST_LISTED)
        throw new ForgeTrouble('refused', `${this.host} lists more than the limit of ${MOST_LISTED} entries.`);

      const next = /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(`${headers.link}`)?.[1];
      // Gitea caps a page at a size of its own, and many of its lists have no links. A full page of GitHub's that has
      // not changed may have gained a successor.
      const mayGoOn = isGitea ? !headers.link : entries.length === PAGE;
      if (found.size === before || found.size >= most || !(next || mayGoOn)) return [...found.values()].slice(0, most);
      // Only the link's query is taken: behind a proxy, its host may be wrong.
      if (next) query = new URLSearchParams(next);
      else query.set('page', `${page + 1}`);
    }
  }

  /** The last megabyte or so of a text. */
  async tail(path: string): Promise<string> {
    const { data } = await this.request('GET', path, {}, LOG);
    return data instanceof ArrayBuffer ? new TextDecoder().decode(data) : this.read(z.string(), data);
  }

  /** GitHub's GraphQL API reports its failures with status 200. */
  async graphql<T>(shape: z.ZodType<T>, query: string, variables: object): Promise<T> {
    const url = `${this.site.api.replace(/\/v3$/, '')}/graphql`;
    const answer = await this.request('POST', url, { data: { query, variables } });
    const [error] = Object(answer.data).errors ?? [];
    if (!error) return this.read(shape, Object(answer.data).data);
    if (/^RATE_LIMIT/.test(error.type)) throw this.refusal({ ...answer, status: 429 });
    throw new ForgeTrouble(
      'refused',
      `${this.host} refused that. It said: ${quotable(`${error.message}`, this.token)}`,
    );
  }

  private async conditionally(path: string): Promise<Answer> {
    const known = this.cached.get(path);
    const fresh = await this.request('GET', path, { headers: known ? { 'if-none-match': known.headers.etag } : {} });
    const answer = known && fresh.status === 304 ? known : fresh;
    this.cached.delete(path);
    if (answer.headers.etag) this.cached.set(path, answer);
    if (this.cached.size > MOST_CACHED) this.cached.delete(this.cached.keys().next().value ?? '');
    return answer;
  }

  private async request(method: Method, url: string, more: object, terms?: Terms): Promise<Answer> {
    if (this.pause && Date.now() < (this.pause.trouble.until ?? 0)) throw this.pause;
    const fetch = (address: string, init: RequestInit): Promise<Response> => exchange(address, init, terms);
    try {
      return await this.octokit.request({ method, url, ...more, request: { fetch } });
    } catch (error) {
      const { cause, response }: { cause?: unknown; response?: Answer } = Object(error);
      if (response?.status === 304) return response;
      if (response) throw this.refusal(response);
      throw cause instanceof ForgeTrouble ? cause : this.unreadable();
    }
  }

  private refusal(answer: Answer): ForgeTrouble {
    const trouble = troubleOf(this.host, answer, this.token);
    if (trouble.trouble.until) this.pause = trouble;
    return trouble;
  }

  private read<T>(shape: z.ZodType<T>, data: unknown): T {
    const result = shape.safeParse(data);
    if (!result.success) throw this.unreadable();
    return result.data;
  }

  /** Most often a network's own sign-in page, which passes. */
  private unreadable(): ForgeTrouble {
    return new ForgeTrouble(
      'offline',
      `The answer from ${this.host} could not be read. Check the connection and the address.`,
    );
  }
}
