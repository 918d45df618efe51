import { randomBytes } from 'node:crypto';
import { EventEmitter, on, once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { DEFAULT_PORT, type ServerSettings, type ServerState, serverSettingsSchema } from '../../core/api/server';
import { postsToApi } from '../../core/flow/source';
import { Problem } from '../../core/problem';
import type { RunEvent } from '../../core/run/events';
import type { RunSettings } from '../../core/run/spec';
import type { RunState } from '../../core/run/state';
import type { Engine } from '../runs/engine';
import { causeOf } from '../system/files';
import { readStored, writeStored } from '../system/stored';
import type { ServerControls } from './server-controls';

const LOOPBACK = '127.0.0.1';
const portText = z.string().regex(/^\d+$/).transform(Number).pipe(serverSettingsSchema.shape.port.unwrap());

export function parsePort(text: string): number | undefined {
  return portText.safeParse(text).data;
}

interface Listening {
  project: string;
  wantedPort: number;
  http: Server;
  closing: AbortController;
}

/** Keeps the REST server listening for as long as it is switched on, or a run's agents may post to it. */
export class RestServer implements ServerControls {
  readonly token: string = process.env.RALPH_STUDIO_TOKEN || randomBytes(24).toString('base64url');
  /** For the runs that are started over HTTP. */
  overrides: Partial<RunSettings> = {};
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly postingProjects = new Set<string>();
  private settings?: ServerSettings;
  private forced?: { port?: number };
  private shownProject?: string;
  private listening?: Listening;
  private problem?: string;
  private work: Promise<unknown> = Promise.resolve();

  constructor(private readonly engine: Engine) {
    // Another Ralph Studio may have the port, and then takes the posts.
    engine.restPort = async (): Promise<number | undefined> => {
      await this.work;
      return (this.listening?.http.address() as AddressInfo | undefined)?.port ?? this.settings?.port;
    };
  }

  get state(): ServerState {
    const address = this.listening?.http.address() as AddressInfo | undefined;
    return {
      ...(this.settings ?? serverSettingsSchema.parse({})),
      url: address && `http://${LOOPBACK}:${address.port}`,
      project: this.listening?.project,
      problem: this.problem,
      token: this.token,
    };
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<ServerState> {
    const changes = on(this.changes, 'change', { signal });
    yield await this.reconcile();
    for await (const _ of changes) yield this.state;
  }

  configure(settings: ServerSettings): Promise<ServerState> {
    writeStored(this.settingsPath, settings);
    this.settings = settings;
    return this.reconcile();
  }

  show(project: string): Promise<ServerState> {
    this.shownProject = project;
    return this.reconcile();
  }

  /** Listens whatever the app's setting says. */
  serve(project: string, port?: number): Promise<ServerState> {
    this.forced = { port };
    this.settings = undefined;
    return this.show(project);
  }

  /** Call it for each event of each run. Gives the server's state if the event called for the server. */
  notice({ type }: RunEvent, { spec }: RunState): Promise<ServerState> | undefined {
    if (type === 'run-halted' && this.postingProjects.delete(spec.project)) void this.reconcile();
    if ((type !== 'run-started' && type !== 'run-resumed') || !spec.flow.loops.some(postsToApi)) return;
    this.postingProjects.add(spec.project);
    return this.reconcile();
  }

  async close(): Promise<void> {
    this.shownProject = undefined;
    this.postingProjects.clear();
    await this.work.then(() => this.stop());
  }

  private get settingsPath(): string {
    return join(this.engine.home, 'server.json');
  }

  private storedSettings(): ServerSettings {
    const { RALPH_STUDIO_PORT } = process.env;
    const port = RALPH_STUDIO_PORT ? parsePort(RALPH_STUDIO_PORT) : DEFAULT_PORT;
    if (port === undefined) throw new Problem('RALPH_STUDIO_PORT has to be a number from 0 to 65535.');
    const { shape } = serverSettingsSchema;
    return readStored(this.settingsPath, serverSettingsSchema.extend({ port: shape.port.unwrap().default(port) }));
  }

  /** One at a time, and never failing: trouble with the server stops nothing else. */
  private reconcile(): Promise<ServerState> {
    const done = this.work.then(async () => {
      this.problem = await this.adjust().then(() => undefined, causeOf);
      this.changes.emit('change');
      return this.state;
    });
    this.work = done;
    return done;
  }

  private async adjust(): Promise<void> {
    this.settings ??= this.forced
      ? { enabled: true, port: this.forced.port ?? this.storedSettings().port }
      : this.storedSettings();
    const { enabled, port } = this.settings;
    const [project = enabled ? this.shownProject : undefined] = this.postingProjects;
    if (this.listening?.project === project && this.listening?.wantedPort === port) return;
    await this.stop();
    if (project) await this.start(project, port);
  }

  private async start(project: string, port: number): Promise<void> {
    const { createTransport } = await import('./http/transport');
    const [http, closing] = [createServer(), new AbortController()];
    const context = { engine: this.engine, server: this, overrides: this.overrides };
    const transport = createTransport(context, project, closing.signal);
    http.on('request', transport.answer);
    http.on('upgrade', async (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      await transport.upgrade(request, socket, head);
    });
    try {
      await once(http.listen(port, LOOPBACK), 'listening');
    } catch (error) {
      const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const cause = isBusy ? 'another program is using it. Close that, or choose another port' : causeOf(error);
      throw new Problem(`The REST API cannot listen on port ${port}: ${cause}.`);
    }
    this.listening = { project, wantedPort: port, http, closing };
  }

  private async stop(): Promise<void> {
    if (!this.listening) return;
    const { http, closing } = this.listening;
    this.listening = undefined;
    closing.abort();
    const closed = once(http.close(), 'close');
    http.closeAllConnections();
    await closed;
  }
}
