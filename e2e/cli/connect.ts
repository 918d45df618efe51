import { createRouterClient } from '@orpc/server';
import { onTestFinished, vi } from 'vitest';
import { openHost } from '../../src/main/api/host';
import { router } from '../../src/main/api/router';
import { WindowPerson } from '../../src/main/engine/window-person';
import type { World } from '../support/world';

/** The window's API, served in this process with the world's environment. `overrides` are a command's flags. */
export function connect(world: World, overrides?: object, { isGuest = false } = {}) {
  for (const name of Object.keys({ ...process.env, ...world.env })) vi.stubEnv(name, world.env[name]);
  const host = openHost({ person: new WindowPerson() });
  onTestFinished(async () => {
    await host.close();
    vi.unstubAllEnvs();
  });
  return createRouterClient(router, { context: { ...host, overrides, isGuest } });
}
