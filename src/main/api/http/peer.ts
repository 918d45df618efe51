// Who is at the other end of a connection on this computer.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import type { Caller } from './access';
import { holdersOf, isUnmarked } from './holders';

/** An open socket. Its ends read as `127.0.0.1:4242`, and one that listens has no `remote`. */
interface OpenSocket {
  local: string;
  remote?: string;
  uid: number;
  /** The processes that have it open. */
  holders(): number[];
}

/** The sockets that have this port at either end. There are none where the system does not list them. */
type SocketTable = (port: number) => Promise<OpenSocket[]>;

const TABLES: Partial<Record<NodeJS.Platform, SocketTable>> = { linux: socketsInProc, darwin: socketsByLsof };
/** A table is no snapshot: a row can be missed while others come and go. */
const READINGS = 3;
const LSOF_LIMIT_MS = 10_000;
const MAPPED_IPV4 = '00000000000000000000ffff';

export async function peerOf(socket: Socket, table = TABLES[process.platform]): Promise<Caller> {
  const ends = await otherEnd(socket, table);
  if (!ends) return 'unknown';
  return ends.some(isOurs) ? 'owner' : 'stranger';
}

/** In doubt it may: a sandboxed process can hang up, or hide what it holds. */
export async function mayBeSandboxed(socket: Socket, table = TABLES[process.platform]): Promise<boolean> {
  const ends = await otherEnd(socket, table);
  if (!ends || (ends.length && !ends.some(isOurs))) return false;
  const holders = ends.flatMap((end) => end.holders());
  return holders.length === 0 || !holders.every(isUnmarked);
}

function isOurs({ uid }: OpenSocket): boolean {
  return uid === process.geteuid?.();
}

/** The rows for the caller's socket: none if it has hung up or is hidden from this user. Undefined where nothing is listed. */
async function otherEnd(socket: Socket, table: SocketTable | undefined): Promise<OpenSocket[] | undefined> {
  if (!table) return undefined;
  const { localAddress, localPort, remoteAddress, remotePort } = socket;
  if (!localPort || !remotePort) return [];
  const [server, client] = [`${localAddress}:${localPort}`, `${remoteAddress}:${remotePort}`];
  let isListed = false;
  for (let reading = 0; reading < READINGS; reading += 1) {
    const sockets = await table(localPort);
    const ends = sockets.filter(({ local, remote }) => local === client && remote === server);
    if (ends.length) return ends;
    isListed ||= sockets.some(({ local }) => local === server);
  }
  return isListed ? [] : undefined;
}

async function socketsInProc(port: number): Promise<OpenSocket[]> {
  const read = (name: string): Promise<string> => readFile(`/proc/net/${name}`, 'latin1').catch(emptyIfAbsent);
  const ending = `:${port.toString(16).toUpperCase().padStart(4, '0')} `;
  const rows = (await Promise.all(['tcp', 'tcp6'].map(read))).join('').split('\n');
  return rows
    .filter((row) => row.includes(ending))
    .flatMap((row) => {
      const [, local = '', remote = '', , , , , uid, , inode = '0'] = row.trim().split(/\s+/);
      // A socket that its program has closed has no inode, and is listed as root's whoever had it.
      return inode === '0'
        ? []
        : { local: endOf(local), remote: endOf(remote), uid: Number(uid), holders: () => holdersOf(inode) };
    });
}

/** The kernel prints an address as 32-bit words in the machine's byte order. */
function endOf(printed: string): string {
  const [address = '', port = ''] = printed.split(':');
  const bytes = Buffer.from(address, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  const isMapped = bytes.toString('hex').startsWith(MAPPED_IPV4);
  return `${bytes.subarray(isMapped ? MAPPED_IPV4.length / 2 : 0).join('.')}:${Number.parseInt(port, 16)}`;
}

export async function socketsByLsof(port: number, program = '/usr/sbin/lsof'): Promise<OpenSocket[]> {
  const output = await new Promise<string>((resolve, reject) => {
    // It exits with 1 for whatever it could not look at.
    execFile(program, ['-nPw', `-iTCP:${port}`, '-Fun'], { timeout: LSOF_LIMIT_MS }, (error, stdout) =>
      error && !(error.code === 1 && stdout) ? reject(error) : resolve(stdout),
    );
  }).catch(emptyIfAbsent);
  return output.split(/^p/m).flatMap((owned) => {
    const uid = Number(/^u(\d+)$/m.exec(owned)?.[1]);
    return [...owned.matchAll(/^n(.+)$/gm)].map(([, name = '']) => {
      const [local = '', remote] = name.replace(/\[::(?:ffff:)?([\d.]+)\]/g, '$1').split('->');
      return { local, remote, uid, holders: () => [Number.parseInt(owned, 10)] };
    });
  });
}

/** Any other failure refuses the request, since a caller could bring it about by overloading the computer. */
function emptyIfAbsent(error: NodeJS.ErrnoException): string {
  if (['ENOENT', 'EACCES', 'EPERM'].includes(error.code ?? '')) return '';
  throw error;
}
