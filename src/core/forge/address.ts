// The forms in which git names a remote repository.
import type { RepositoryName } from './types';

export interface Address {
  protocol: 'https' | 'http' | 'ssh' | 'other' | 'file';
  /** In small letters, and empty for a folder. */
  hostname: string;
  /** With scheme and port. Only for http and https. */
  origin?: string;
  /** Without the last one's `.git`. */
  parts: string[];
  /** The address without a name or password in it. SSH keeps its user. */
  bare: string;
}

const SCP = /^(?:[^@/]+@)?(\[[^\]]+\]|[^:/\\]{2,}):(?!:)(.*)$/;
const PROTOCOLS: Record<string, Address['protocol']> = {
  'https:': 'https',
  'http:': 'http',
  'ssh:': 'ssh',
  'git+ssh:': 'ssh',
  'ssh+git:': 'ssh',
  'file:': 'file',
};

export function parseAddress(given: string): Address | undefined {
  const text = given.trim();
  if (!text.includes('://')) {
    const [, host, path = text] = SCP.exec(text) ?? [];
    return { protocol: host ? 'ssh' : 'file', hostname: host?.toLowerCase() ?? '', parts: partsOf(path), bare: text };
  }
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  const protocol = PROTOCOLS[url.protocol] ?? 'other';
  const origin = protocol.startsWith('http') ? url.origin : undefined;
  url.password = '';
  if (origin) url.username = '';
  return { protocol, hostname: url.hostname.toLowerCase(), origin, parts: partsOf(url.pathname), bare: url.href };
}

/** A repository on a server, as a person gives it. Never a folder, or anything that git would take for a command. */
export function cloneableAddress(given: string): Address | undefined {
  const parsed = parseAddress(given.trim().replace(/^(?=\w[\w-]*(\.[\w-]+)+\/)/, 'https://'));
  const isOnServer = parsed?.parts.length && ['https', 'http', 'ssh'].includes(parsed.protocol);
  return isOnServer && !/^-|[\s\p{Cc}]/u.test(parsed.bare) ? parsed : undefined;
}

function partsOf(path: string): string[] {
  return path
    .split(/[/\\]/)
    .filter(Boolean)
    .map((part, at, all) => (at === all.length - 1 ? part.replace(/\.git$/, '') : part))
    .filter(Boolean);
}

/** The last two parts, if a forge could have such names. */
export function repositoryIn({ parts }: Address): RepositoryName | undefined {
  const [owner, name] = parts.slice(-2);
  const fits = (part = ''): boolean => /^(?!\.\.?$)[\w.-]+$/.test(part);
  return owner && name && fits(owner) && fits(name) ? { owner, name } : undefined;
}

export function isLoopbackName(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}
