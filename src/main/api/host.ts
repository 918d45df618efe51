// Puts an engine behind the API, the same for the window and for a command.
import { attendContender, whenTidied } from '../flows/best/pick';
import { Engine, type EngineOptions } from '../runs/engine';
import type { Context } from './base';
import { RestServer } from './rest-server';
import { serveSocket } from './socket/serve';

export interface Host extends Context {
  server: RestServer;
  /** Leaves its runs interrupted, and stops listening. */
  close(): Promise<void>;
}

export function openHost(options: EngineOptions = {}): Host {
  let serving: Promise<() => void> | undefined;
  const engine: Engine = new Engine({
    ...options,
    beforeLaunch: () => {
      serving ??= serveSocket({ engine, server });
      return serving;
    },
    onLaunch: (run) => {
      options.onLaunch?.(run);
      attendContender(engine, run);
    },
  });
  const server = new RestServer(engine);
  return {
    engine,
    server,
    close: async () => {
      await Promise.all([server.close(), engine.close()]);
      await whenTidied(engine);
      (await serving?.catch(() => undefined))?.();
    },
  };
}
