// Turns what the sandbox refused, and what a process said of it, into blocks that the person can allow.
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Block, Permit } from '../../../core/run/permits';
import { relativeWithin } from '../../system/files';
import { listeningPorts } from '../../system/ports';
import type { Reach, Refusal } from '../../system/sandbox/reach';

const MOST_BLOCKS = 12;
/** Tried by many programs, which go on without. */
const UNIMPORTANT =
  /^\/(proc|sys|dev|run)\/|__pycache__|\/go\/telemetry|\/hsperfdata_|\/\.(rustup|nvm|pyenv)\/|\/fontconfig\//;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[?::1\]?)$/;
const REFUSED_PORT =
  /ECONNREFUSED (?:127\.0\.0\.1|::1):(\d+)|(?:localhost|127\.0\.0\.1|\[::1\])\W{0,6}(?:\([^)]*\)\W+)?(?:port\W)?(\d{2,5})\b.{0,200}(?:refused|ouldn't connect|ould not connect)/gi;
const NO_SOCKETS =
  /(listen|connect) EPERM|socket.{0,120}(not permitted|EPERM)|not permitted.{0,120}(socket|\.sock)|dial unix.{0,120}not permitted/i;
const NO_NETWORK =
  /EAI_AGAIN|ENETUNREACH|failure in name resolution|[Nn]etwork is unreachable|[Cc]ould not (resolve|translate) host|lookup \S+ on /;

export interface Bounds extends Omit<Reach, 'onRefusal'> {
  /** No click makes these writable, nor anything in or above them. */
  kept: string[];
  /** Nor a folder that holds one of these. */
  broad: string[];
  withheld: string[];
  unimportant: RegExp[];
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** Follows one process. */
export class BlockWatch {
  readonly blocks: Block[] = [];
  /** It failed after calling a port that it did not name. */
  wasRefused = false;

  constructor(
    private readonly bounds: Bounds,
    private readonly tell: (block: Block) => void,
  ) {}

  refused(refusal: Refusal): void {
    if (refusal.kind === 'some-port') this.wasRefused = true;
    else if (refusal.kind === 'write') this.wrote(refusal);
    else if (isLoopback(refusal.host)) this.add({ kind: 'port', what: String(refusal.port) });
    else this.add({ kind: 'host', what: refusal.host + ([80, 443].includes(refusal.port) ? '' : `:${refusal.port}`) });
  }

  /** A call of its own loopback is refused with nobody to see it, so only the process can tell. */
  printed(text: string): void {
    if (this.bounds.keepsNetwork || !/refused|t connect/i.test(text)) return;
    for (const [, one, other] of text.slice(0, 20_000).matchAll(REFUSED_PORT)) {
      const port = Number(one ?? other);
      if (!this.bounds.ports.includes(port) && listeningPorts().includes(port))
        this.add({ kind: 'port', what: String(port) });
    }
  }

  /** For a command that has failed: `text` is the command and its output. */
  failedWith(text: string): void {
    const { withheld, hidden, keepsNetwork, usesSockets } = this.bounds;
    for (const name of withheld) if (new RegExp(`\\b${name}\\b`).test(text)) this.add({ kind: 'variable', what: name });
    for (const path of hidden) if (text.includes(path) && existsSync(path)) this.add({ kind: 'read', what: path });
    if (!usesSockets && NO_SOCKETS.test(text)) this.add({ kind: 'sockets', what: '' });
    // It does not use the proxy, so no list of hosts can let it through.
    if (!keepsNetwork && NO_NETWORK.test(text)) this.add({ kind: 'network', what: '' });
  }

  /** The sandbox tells of each try, also of one that would have failed or done nothing outside. */
  private wrote({ path, call }: Extract<Refusal, { kind: 'write' }>): void {
    const { writable, guarded, hidden } = this.bounds;
    const isIn = (folders: string[]): boolean => folders.some((folder) => relativeWithin(folder, path) !== undefined);
    if (UNIMPORTANT.test(path) || (isIn(writable) && !isIn(guarded))) return;
    // Git touches the objects that it borrows.
    if (/chmod|chown|utime|write-(times|mode)/.test(call)) return;
    if (call.startsWith('mkdir') ? existsSync(path) : /^(unlink|rmdir)/.test(call) && !existsSync(path)) return;
    // Making a folder tries each one above it too.
    if (this.blocks.some(({ tried }) => tried.kind === 'write' && tried.what.startsWith(`${path}/`))) return;
    const folder = isIn([...guarded, ...hidden]) ? undefined : this.placeFor(path, call.startsWith('mkdir'));
    this.add({ kind: 'write', what: path }, folder ? { kind: 'write', what: folder } : null);
  }

  /** The folder to allow: the one that holds the file, or the first that is yet to be made. */
  private placeFor(path: string, isFolder: boolean): string | undefined {
    const { kept, broad } = this.bounds;
    let first = path;
    while (!existsSync(dirname(first))) first = dirname(first);
    const isNew = !existsSync(first);
    const candidates =
      (isNew && (isFolder || first !== path)) || (!isNew && statSync(path).isDirectory())
        ? [first]
        : [dirname(path), ...(isNew ? [] : [path])];
    const holds = (folder: string, other: string): boolean => relativeWithin(folder, other) !== undefined;
    return candidates.find(
      (place) => ![...kept, ...broad].some((each) => holds(place, each)) && !kept.some((each) => holds(each, place)),
    );
  }

  private add(tried: Permit, permit: Permit | null = tried): void {
    const key = JSON.stringify(permit ?? tried);
    const isKnown = this.blocks.some((each) => JSON.stringify(each.permit ?? each.tried) === key);
    if (isKnown || this.blocks.length >= MOST_BLOCKS || this.bounds.unimportant.some((each) => each.test(tried.what)))
      return;
    const block = { tried, permit: permit ?? undefined };
    this.blocks.push(block);
    this.tell(block);
  }
}
