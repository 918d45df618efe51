// Node's own `fetch` takes no notice of the proxy variables.
import type { Dispatcher } from 'undici';
import { isLoopbackName } from '../../core/forge/address';
import type { Environment } from './environment';

let settings = { httpProxy: '', httpsProxy: '', noProxy: '' };
let dispatcher: Dispatcher | undefined;

/** A window's own process lacks the variables of the person's profile, so they are given. */
export function takeProxyFrom(env: Environment): void {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  // Git and curl take a bare host and port.
  const proxy = (name: string): string => variable(name).replace(/^(?!\w+:\/\/|$)/, 'http://');
  settings = { httpProxy: proxy('http_proxy'), httpsProxy: proxy('https_proxy'), noProxy: variable('no_proxy') };
  dispatcher = undefined;
}

export async function fetchByProxy(url: URL, init: RequestInit): Promise<Response> {
  const proxy = url.protocol === 'https:' ? settings.httpsProxy : settings.httpProxy;
  if (!proxy || isLoopbackName(url.hostname)) return fetch(url, init);
  // Its dispatchers are sure to fit only the `fetch` of their own version.
  const undici = await import('undici');
  dispatcher ??= new undici.EnvHttpProxyAgent(settings);
  return (await undici.fetch(url, { ...(init as object), dispatcher })) as unknown as Response;
}
