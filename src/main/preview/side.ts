// "Before" or "after": from its files to an app that a view can show.
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { permitSchema } from '../../core/api/models';
import type { SideName, SideState } from '../../core/api/preview';
import { messageOf, Problem } from '../../core/problem';
import { type Permit, together } from '../../core/run/permits';
import { sharedLoopback } from '../system/loopback';
import { freePort } from '../system/ports';
import type { Runner } from '../system/runner';
import { openTunnel } from '../system/sandbox/tunnel';
import type { RunContext } from '../workspace/places';
import { detectSetup } from '../workspace/setup';
import { projectFolder } from '../workspace/setup/folder';
import { Commands } from './commands';
import { type CopyContext, copyContext, fillCopy } from './copy';
import { detectApp, lacksManager } from './detect';
import { addressesIn, findPage } from './find-page';
import { type Gateway, openGateway, type Site } from './gateway';
import { servePlain } from './plain-site';
import type { Source } from './sources';

const IDLE: SideState = { phase: 'idle', output: '', blocked: [] };
const SILENCE_MS = 30_000;
const MOST_BLOCKED = 12;
const NOT_FOUND = 127;
const PLAIN_INSTEAD =
  'The program that starts this app is not on this computer, so its page is shown as it is. Parts of it may not work.';
const NOTHING: Record<SideName, string> = {
  before: 'Before this run, the project had no page and no app to start.',
  after: 'No page and no way to start an app were found in this work.',
};

/** What a view needs. */
export interface Showing {
  url: string;
  gateway: Gateway;
  ended: AbortSignal;
  /** The page has tried to open this address outside the app. */
  onLedAway(url: string): void;
}

export interface Surroundings {
  home: string;
  runner: Runner;
  /** Marks its processes. */
  variable: string;
  /** The run with the project's present settings, and the person's command. */
  terms(): Promise<{ context: RunContext; chosen?: string }>;
  /** Whether it may start on a network that it shares with the other side. */
  makeRoom(): Promise<boolean>;
  onChange(): void;
}

/** One start. What it tells after it was stopped is dropped. */
interface Start {
  context: CopyContext;
  signal: AbortSignal;
  tell(news: Partial<SideState>): void;
}

export class Side {
  showing?: Showing;
  /** Its app is running on this computer's network, and may have ports that the other side's wants too. */
  holdsPorts = false;
  private told = IDLE;
  private output?: () => string;
  private stopping?: AbortController;
  private going: Promise<void> = Promise.resolve();
  /** What its copy holds. */
  private copy?: { source: Source; isSetUp?: boolean };

  constructor(
    private readonly name: SideName,
    private readonly around: Surroundings,
  ) {}

  get state(): SideState {
    return { ...this.told, output: [this.output?.(), this.told.output].filter(Boolean).join('\n') };
  }

  get isIdle(): boolean {
    return this.told.phase === 'idle';
  }

  start(source: Source): void {
    const stopped = this.stop();
    this.stopping = new AbortController();
    const { signal } = this.stopping;
    const tell = (news: Partial<SideState>): void => {
      if (signal.aborted) return;
      this.told = { ...this.told, ...news };
      this.around.onChange();
    };
    tell({ phase: 'copying', note: source.note });
    this.going = stopped
      .then(() => this.run(source, signal, tell))
      .catch((error) => {
        const failure =
          error instanceof Problem ? {} : { message: 'It could not be made ready.', output: messageOf(error) };
        tell({ phase: 'failed', url: undefined, message: messageOf(error), ...failure });
      });
  }

  /** Resolves once its processes and ports are gone. Its copy stays. */
  stop(): Promise<void> {
    this.stopping?.abort();
    [this.told, this.output, this.showing] = [IDLE, undefined, undefined];
    this.around.onChange();
    return this.going;
  }

  private async run(source: Source, signal: AbortSignal, tell: Start['tell']): Promise<void> {
    if (source.kind === 'none') return tell({ phase: 'nothing', message: source.why });
    const { context: run, chosen } = await this.around.terms();
    const context = copyContext(run, this.around.home);
    signal.throwIfAborted();
    if (!isDeepStrictEqual(this.copy?.source, source)) {
      this.copy = undefined;
      await fillCopy(context, source);
      this.copy = { source };
    }
    signal.throwIfAborted();
    const project = projectFolder(context.places);
    const detected = detectApp(project, chosen);
    const plain = !chosen && lacksManager(detected, context.env) && detectApp(project, '');
    if (plain) tell({ note: [source.note, PLAIN_INSTEAD].filter(Boolean).join(' ') });
    const app = plain || detected;
    if (!app) return tell({ phase: 'nothing', message: NOTHING[this.name] });
    tell(app);
    const start = { context, signal, tell };
    if (app.command !== undefined) return this.runCommand(start, app.command);

    const copy = realpathSync(context.places.root);
    const folder = join(context.places.prefix, dirname(app.page));
    await this.present(start, { serve: (url, response) => servePlain(copy, folder, url, response) }, [
      'http://localhost/',
    ]);
  }

  private async runCommand(start: Start, command: string): Promise<void> {
    const { context, signal, tell } = start;
    const { sandbox, sandboxLack = 'The sandbox is switched off.', setupCommand } = context.state.settings;
    tell({ sandboxLack: sandbox === 'on' ? undefined : sandboxLack });
    const { runner, variable, onChange } = this.around;
    const commands = new Commands(context, runner, variable, {
      onOutput: onChange,
      onBlocked: (permit) => this.noteBlocked(start, permit),
    });
    this.output = commands.output;
    try {
      const setup = detectSetup(context.places, context.env, setupCommand);
      if (setup.command && this.copy && !this.copy.isSetUp) {
        tell({ phase: 'setting-up' });
        const code = await commands.run(setup.command, signal, { env: setup.env });
        if (code !== 0 || signal.aborted) throw failure('What the app needs could not be installed.', code);
        this.copy.isSetUp = true;
      }
      if (commands.hasOwnNetwork || (await this.around.makeRoom())) await this.serve(start, commands, command);
      else if (!signal.aborted) void this.stop();
    } finally {
      await commands.close();
    }
  }

  private async serve(start: Start, commands: Commands, command: string): Promise<void> {
    const { context, signal, tell } = start;
    tell({ phase: 'starting' });
    const port = await freePort();
    const tunnel = commands.hasOwnNetwork ? await openTunnel() : undefined;
    const named = (): number[] => [port, ...addressesIn(commands.output()).map((url) => Number(url.port))];
    const loopback = tunnel ?? (await sharedLoopback(`${this.around.variable}=`, context.env, named));
    const exited = new AbortController();
    const alive = AbortSignal.any([signal, exited.signal]);
    const silence = setTimeout(() => this.told.phase === 'starting' && tell({ phase: 'silent' }), SILENCE_MS);
    this.holdsPorts = !tunnel;

    const env = { PORT: String(port), HOST: '127.0.0.1', BROWSER: 'none' };
    const running = commands.run(command, alive, { env, isServer: true, tunnel });
    const showing = this.present(
      { ...start, signal: alive },
      loopback,
      findPage(loopback, port, commands.output, alive),
      async () => {
        // An app that keeps to the port that it was given leaves room for another.
        if (isDeepStrictEqual(await loopback.ports(), [port])) this.holdsPorts = false;
      },
    );
    // When one of the two is over, so is the other.
    const both = [running, showing].map((each) => each.finally(() => exited.abort()));
    await Promise.allSettled(both);
    clearTimeout(silence);
    tunnel?.close();
    this.holdsPorts = false;
    const [code] = await Promise.all([running, showing]);
    throw failure(this.told.url ? 'The app has stopped.' : 'The app stopped before it had a page to show.', code);
  }

  /** Lets a view have the site, at the latest of these addresses, until the start is over. */
  private async present(
    start: Start,
    site: Site,
    addresses: AsyncIterable<string> | string[],
    onFound?: () => Promise<void>,
  ): Promise<void> {
    const { context, signal, tell } = start;
    const { permits = [] } = context.state.settings;
    const gateway = await openGateway(site, permits, (permit) => this.noteBlocked(start, permit));
    const onLedAway = (url: string): void => tell({ ledTo: url.slice(0, 200) });
    try {
      for await (const url of addresses) {
        await onFound?.();
        if (signal.aborted) break;
        this.showing = { url, gateway, ended: signal, onLedAway };
        tell({ phase: 'ready', url });
      }
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      this.showing = undefined;
      gateway.close();
    }
  }

  /** The permit is the app's own word, and may be anything. */
  private noteBlocked({ tell }: Start, permit: Permit): void {
    const { blocked } = this.told;
    if (blocked.length < MOST_BLOCKED && permitSchema.safeParse(permit).success)
      tell({ blocked: together(blocked, [permit]) });
  }
}

function failure(what: string, code: number): Problem {
  return new Problem(code === NOT_FOUND ? `${what} A program that it needs is not on this computer.` : what);
}
