// Puts an engine behind the API, the same for the window and for a command.
import { attendContender, whenTidied } from '../flows/best/pick';
import { Tender } from '../pulls/tender';
import { Remote } from '../remote/remote';
import { Engine, type EngineOptions } from '../runs/engine';
import { WebhookAlerts } from '../schedules/webhook/alerts';
import { IssueKeeper } from '../tasks/issues/keeper';
import { type BackgroundWork, startBackgroundWork } from './background';
import type { Context } from './base';
import { RestServer } from './rest-server';
import { type ServedSocket, serveSocket } from './socket/serve';

export interface Host extends Context {
  server: RestServer;
  tender: Tender;
  /** Opens its socket now, and not only with its first run. */
  serve(): Promise<ServedSocket>;
  /** For a host that stays up: begins the work that nobody asks for, until `close`. */
  stayUp(log?: (line: string) => void): void;
  /** Leaves its runs interrupted, and stops listening. */
  close(): Promise<void>;
}

export function openHost(
  options: EngineOptions = {},
  openSocket: (context: Context) => Promise<ServedSocket> = serveSocket,
): Host {
  let serving: Promise<ServedSocket> | undefined;
  const serve = (): Promise<ServedSocket> => {
    serving ??= openSocket({ engine, server });
    return serving;
  };
  let background: BackgroundWork[] | undefined;
  const engine: Engine = new Engine({
    ...options,
    beforeLaunch: serve,
    listener: (event, before, after) => {
      options.listener?.(event, before, after);
      alerts.notice(event, before, after);
    },
    onLaunch: (run) => {
      options.onLaunch?.(run);
      alerts.attend(run);
      attendContender(engine, run);
      issues.attend(run);
      tender.attend(run);
    },
    sourcesOf: (state) => issues.sourcesOf(state),
  });
  const server = new RestServer(engine);
  const alerts = new WebhookAlerts(engine.home);
  const issues: IssueKeeper = new IssueKeeper(engine);
  const tender = new Tender(engine);
  const remote = new Remote(engine);
  return {
    engine,
    server,
    tender,
    serve,
    stayUp: (log) => {
      background ??= startBackgroundWork(engine, alerts, log);
      issues.stayUp();
      remote.stayUp();
      tender.watchAll(log);
    },
    close: async () => {
      // First, or they would resume the runs that closing interrupts.
      await Promise.all([remote, tender, ...(background ?? [])].map((work) => work.close()));
      await Promise.all([server.close(), engine.close()]);
      await whenTidied(engine);
      (await serving?.catch(() => undefined))?.close();
      await Promise.all([alerts.close(), issues.close()]);
    },
  };
}
