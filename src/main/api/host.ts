// Puts an engine behind the API, the same for the window and for a command.
import { Studio, type StudioOptions } from '../runs/studio';
import type { Context } from './base';
import { RestServer } from './rest-server';
import { serveSocket } from './socket/serve';

export interface Host extends Context {
  server: RestServer;
  /** Leaves its runs interrupted, and stops listening. */
  close(): Promise<void>;
}

export function openHost(options: StudioOptions = {}): Host {
  let serving: Promise<() => void> | undefined;
  const studio: Studio = new Studio({
    ...options,
    beforeLaunch: () => {
      serving ??= serveSocket({ studio, server });
      return serving;
    },
  });
  const server = new RestServer(studio);
  return {
    studio,
    server,
    close: async () => {
      await Promise.all([server.close(), studio.close()]);
      (await serving?.catch(() => undefined))?.();
    },
  };
}
