import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../environment';
import { appRoot, ownProgram } from '../paths';
import { type Command, SHELL } from '../platform';
import { PRIVATE_FILE } from '../private-files';
import { hadRefusal, innerLine, innerScript, isLinux, NETWORK_COUNTS, outerLine } from './launcher';
import { SANDBOXED_VARIABLE } from './mark';
import type { FromHost, Reach, ToHost } from './reach';

/** A command as it is started in the sandbox. Call `release` once it has ended. */
export interface Enclosed extends Command {
  release(): Promise<void>;
}

/** The operating system's sandbox, for the processes of one run. */
export class Sandbox {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-sandbox-')));
  /** The host's own temporary folder, with the sockets of its proxy. */
  private readonly sockets = join(this.folder, 'host');
  private readonly host: ChildProcess;
  private readonly gone: Promise<unknown>;
  private readonly waiting = new Map<string, (answer: { line?: string; error?: string }) => void>();
  private readonly listeners = new Map<string, Reach['onRefusal']>();

  /** Writes below `usuallyWritten` are not looked at, which keeps an install from flooding the engine. */
  constructor({ NODE_OPTIONS: _, ...env }: Environment, usuallyWritten: string[]) {
    mkdirSync(this.sockets);
    const own = ownProgram('sandbox-host');
    this.host = spawn(own.program, [...own.args, this.folder, ...usuallyWritten], {
      cwd: this.sockets,
      env: { ...env, ...own.env, TMPDIR: this.sockets, [SANDBOXED_VARIABLE]: this.folder },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: true,
    });
    this.gone = once(this.host, 'exit').catch(() => undefined);
    this.host.on('message', (message: FromHost) => {
      if (message.type === 'refusal') this.listeners.get(message.id)?.(message.refusal);
      else this.waiting.get(message.id)?.(message);
    });
  }

  async enclose(command: Command, cwd: string, { onRefusal, ports, ...reach }: Reach): Promise<Enclosed> {
    // The library puts it in the proxy's address as base 64, where this has no sign that needs escaping.
    const id = randomBytes(6).toString('hex');
    const [temporary, script] = [join(this.folder, id), join(this.folder, `${id}.sh`)];
    mkdirSync(temporary);
    writeFileSync(script, innerScript(command, temporary, reach.keepsNetwork ? undefined : ports), PRIVATE_FILE);
    const told = [cwd, appRoot, command.program, ...command.args, ...Object.values(command.env), ...reach.writable];
    const visible = visibleInTmp(told, reach.writable);
    const line = await this.ask({
      ...reach,
      type: 'wrap',
      id,
      command: innerLine(script),
      writable: [...reach.writable, temporary],
      hidden: [...reach.hidden, this.folder, ...(visible ? ['/tmp'] : [])],
      shown: [...reach.shown, ...(visible ?? []), script, this.sockets],
    });
    this.listeners.set(id, (refusal) => {
      if (!visible || refusal.kind !== 'write' || !isInOwnTmp(refusal.path, visible)) onRefusal(refusal);
    });
    return {
      program: SHELL,
      args: ['-c', outerLine(line)],
      env: { ...command.env, [SANDBOXED_VARIABLE]: this.folder },
      release: async (): Promise<void> => {
        const counts = join(temporary, NETWORK_COUNTS);
        if (lstatSync(counts, { throwIfNoEntry: false })?.isFile() && hadRefusal(readFileSync(counts, 'latin1')))
          onRefusal({ kind: 'some-port' });
        const removing = [temporary, script].map((path) => rm(path, { recursive: true, force: true }));
        await Promise.allSettled([this.ask({ type: 'release', id }), ...removing]);
        this.listeners.delete(id);
      },
    };
  }

  /** Also for the processes that are running. */
  allow(hosts: string[]): void {
    this.host.send({ type: 'allow', hosts } satisfies ToHost, () => undefined);
  }

  async close(): Promise<void> {
    if (this.host.connected) this.host.disconnect();
    await this.gone;
    await rm(this.folder, { recursive: true, force: true }).catch(() => undefined);
  }

  private async ask(message: Extract<ToHost, { id: string }>): Promise<string> {
    const answered = new Promise<{ line?: string; error?: string }>((resolve) => this.waiting.set(message.id, resolve));
    this.host.send(message, () => undefined);
    const ended = this.gone.then(() => ({ line: undefined, error: 'its process has ended' }));
    const { line = '', error } = await Promise.race([answered, ended]);
    this.waiting.delete(message.id);
    if (error) throw new Error(`the sandbox could not be set up: ${error}`);
    return line;
  }
}

/**
 * Many programs write to /tmp whatever TMPDIR says, so on Linux each process gets an empty one. What it has been told of in
 * the real one stays visible. The library cannot show a folder and let a part of it be written, so then /tmp stays as it is.
 */
function visibleInTmp(told: string[], writable: string[]): string[] | undefined {
  if (!isLinux) return undefined;
  const entries = [...new Set(told.flatMap((text) => text.match(/(?<![\w./-])\/tmp\/[^/\s'":;*?[\]]+/g) ?? []))];
  const isBuried = (path: string): boolean => path === '/tmp' || entries.some((entry) => path.startsWith(`${entry}/`));
  return writable.some(isBuried) ? undefined : entries;
}

function isInOwnTmp(path: string, visible: string[]): boolean {
  return path.startsWith('/tmp/') && !visible.some((entry) => `${path}/`.startsWith(`${entry}/`));
}
