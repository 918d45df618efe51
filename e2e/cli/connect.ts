import { createRouterClient } from '@orpc/server';
import { onTestFinished, vi } from 'vitest';
import { RestServer } from '../../src/main/api/rest-server';
import { router } from '../../src/main/api/router';
import { WindowPerson } from '../../src/main/engine/window-person';
import { Studio } from '../../src/main/runs/studio';
import type { World } from '../support/world';

/** The window's API, served in this process with the world's environment. */
export function connect(world: World) {
  for (const name of Object.keys({ ...process.env, ...world.env })) vi.stubEnv(name, world.env[name]);
  const studio = new Studio({ person: new WindowPerson() });
  const server = new RestServer(studio);
  onTestFinished(async () => {
    await Promise.all([server.close(), studio.close()]);
    vi.unstubAllEnvs();
  });
  return createRouterClient(router, { context: { studio, server } });
}
