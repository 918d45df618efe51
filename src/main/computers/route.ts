// The arguments with which the system's ssh reaches a computer.
import { join } from 'node:path';
import { type HostParts, hostText } from '../../core/computers/host';
import { ComputerTrouble } from '../../core/computers/trouble';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { type Command, isWindows, SHELL } from '../system/platform';
import { makePrivateFolder } from '../system/private-files';
import { outputOf } from '../system/program';
import { computerOf, partsOf } from './store';

const MOST_HOPS = 8;
const CONFIG_MS = 15_000;
/** A config that names one of these keeps no key, so a changed one could never be noticed. */
const NOWHERE = /^(\/dev\/null|none|nul)$/i;

/** These come before the person's config, and so win over it. */
const OPTIONS = {
  BatchMode: 'yes',
  StrictHostKeyChecking: 'yes',
  NoHostAuthenticationForLocalhost: 'no',
  VerifyHostKeyDNS: 'no',
  UpdateHostKeys: 'no',
  PasswordAuthentication: 'no',
  KbdInteractiveAuthentication: 'no',
  ForwardAgent: 'no',
  ForwardX11: 'no',
  ClearAllForwardings: 'yes',
  Tunnel: 'no',
  GSSAPIDelegateCredentials: 'no',
  PermitLocalCommand: 'no',
  RemoteCommand: 'none',
  RequestTTY: 'no',
  // A shared connection has the options of whoever opened it.
  ControlPath: 'none',
  ConnectTimeout: '15',
  ServerAliveInterval: '2',
  ServerAliveCountMax: '3',
  LogLevel: 'ERROR',
};

export type SshOptions = Record<string, string>;

interface Hop extends HostParts {
  /** The file in which its key is kept, as ssh names it. */
  knownHosts: string;
  options: SshOptions;
}

export interface Route {
  /** For messages. */
  name: string;
  env: Environment;
  /** The jump hosts, and last the computer itself. */
  hops: Hop[];
}

/** `host` is an address as `parseHost` takes it, or the name of an added computer. */
export async function routeTo(home: string, env: Environment, host: string): Promise<Route> {
  const { name, host: address } = computerOf(home, host);
  const hops: Hop[] = [];
  for (let ahead = [partsOf(address)]; ahead.length; ) {
    if (hops.length === MOST_HOPS) throw new Problem(`The jump hosts on the way to ${name} lead in a circle.`);
    const parts = ahead.pop() as HostParts;
    const config = await configOf(env, name, parts);
    // As in ssh, only the first of a list of jump hosts may have jump hosts of its own.
    if (!ahead.length) ahead = jumpsIn(config, parts);
    hops.unshift({ ...parts, ...knownHostsIn(config, home) });
  }
  return { name, env, hops };
}

/** `options` are for the computer itself, and `everywhere` for its jump hosts too. */
export function sshCommand({ env, hops }: Route, options: SshOptions = {}, everywhere: SshOptions = {}): Command {
  const shell: Environment = hops.length > 1 && !isWindows ? { SHELL } : {};
  return {
    program: 'ssh',
    args: argsOf(hops, options, everywhere),
    env: { ...env, ...shell, SSH_ASKPASS_REQUIRE: 'never' },
  };
}

/** A path as the value of an option. */
export function asOption(path: string): string {
  return `"${(isWindows ? path.replaceAll('\\', '/') : path).replaceAll('%', '%%').replace(/["\\]/g, '\\$&')}"`;
}

/** ssh passes no options on to a jump host, whose key it might then accept unasked. So each jump is spelled out. */
function argsOf(hops: Hop[], options: SshOptions, everywhere: SshOptions): string[] {
  const [hop, before] = [hops.at(-1) as Hop, hops.slice(0, -1)];
  const all: SshOptions = { ...OPTIONS, ...hop.options, ...everywhere, ...options };
  if (before.length) {
    const words = argsOf(before, {}, everywhere).map((word) => proxyWord(word).replaceAll('%', '%%'));
    all.ProxyCommand = ['ssh', '-W', proxyWord('[%h]:%p'), ...words].join(' ');
  }
  return [...Object.entries(all).flatMap(([key, value]) => ['-o', `${key}=${value}`]), ...destinationOf(hop)];
}

/** ssh checks the quotes before the shell reads them, and only of double ones do the two think alike. */
function proxyWord(word: string): string {
  if (/^[\w@=.+-]+$/.test(word)) return word;
  return `"${isWindows ? word.replace(/(\\*)"/g, '$1$1\\"') : word.replace(/["\\$`]/g, '\\$&')}"`;
}

function destinationOf({ user, address, port }: HostParts): string[] {
  return [...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : []), '--', address];
}

async function configOf(env: Environment, name: string, parts: HostParts): Promise<Map<string, string>> {
  const command = { program: 'ssh', args: ['-G', ...destinationOf(parts)], env };
  const text = await outputOf(command, { timeout: CONFIG_MS }).catch((error) => {
    if (error.code === 'ENOENT' || error.stderr === undefined) throw new ComputerTrouble('no-ssh', name);
    throw new Problem(`Your SSH settings for ${hostText(parts)} cannot be read. ${String(error.stderr).trim()}`);
  });
  return new Map([...text.matchAll(/^(\w+) (.*)$/gm)].map(([, key = '', value = '']) => [key, value.trim()]));
}

function jumpsIn(config: Map<string, string>, { address }: HostParts): HostParts[] {
  const tokens = { h: config.get('hostname'), n: address, p: config.get('port'), r: config.get('user') };
  const jumps = config.get('proxyjump')?.replace(/%([hnpr])/g, (_, token: keyof typeof tokens) => tokens[token] ?? '');
  return jumps && jumps !== 'none' ? jumps.split(',').map(partsOf) : [];
}

function knownHostsIn(config: Map<string, string>, home: string): Pick<Hop, 'knownHosts' | 'options'> {
  // The list is not quoted, and a path may have spaces.
  const [first = 'none'] = config.get('userknownhostsfile')?.split(/ (?=[/~]|[a-z]:[\\/])/i) ?? [];
  if (!NOWHERE.test(first)) return { knownHosts: first, options: {} };
  makePrivateFolder(home);
  const knownHosts = join(home, 'known_hosts');
  return { knownHosts, options: { UserKnownHostsFile: asOption(knownHosts) } };
}
