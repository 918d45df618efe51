import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRouterClient } from '@orpc/server';
import { isAlive } from '../../support/cli';
import { type Api, type Code, loadCode } from '../../support/shown';
import type { World } from '../../support/world';

const MODULES = ['main/api/rest-server', 'main/api/router', 'main/flows/posts', 'main/runs/engine'];
/** Long enough for what an agent has printed to reach its recording. */
const SETTLE_MS = 500;

export async function until(holds: () => unknown) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await setTimeout(50))
    assert(Date.now() < deadline, `Waited in vain for ${holds}`);
}

function replaceEnvironment(env: object) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

/** A built checkout of a release. */
export class Release {
  private constructor(
    readonly folder: string,
    readonly code: Code,
  ) {}

  static async load(folder: string) {
    return new Release(folder, { ...(await loadCode(folder)), ...(await loadCode(folder, MODULES)) });
  }

  /** Runs its command line, which has to end with this code. */
  async run(world: World, code: number, args: string[]) {
    const ended = await this.start(world, args).done;
    assert.equal(ended.code, code, ended.output);
  }

  /** Sends its command line the signal once the agents of these items have called `hold`. */
  async interrupt(world: World, signal: NodeJS.Signals, items: string[], args: string[]) {
    const { child, done } = this.start(world, args);
    const notes = items.map((item) => `held-${item}`);
    try {
      await until(() => notes.every((name) => existsSync(join(world.notes, name))));
      await setTimeout(SETTLE_MS);
    } finally {
      child.kill(signal);
    }
    await done;
    await until(() => !notes.some((name) => isAlive(world.note(name))));
  }

  /** Serves its window's API in this process, with the world's environment. */
  async withApi<T>(world: World, use: (api: Api) => Promise<T>) {
    const own = { ...process.env };
    replaceEnvironment(world.env);
    const engine = new this.code.Engine();
    const server = new this.code.RestServer(engine);
    try {
      return await use(createRouterClient(this.code.router, { context: { engine, server } }));
    } finally {
      await Promise.all([server.close(), engine.close()]);
      replaceEnvironment(own);
    }
  }

  private start(world: World, args: string[]) {
    const child = spawn(process.execPath, [join(this.folder, 'out', 'main', 'cli.js'), ...args], {
      cwd: world.project,
      env: world.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => {
        output += text;
      });
    return { child, done: once(child, 'close').then(([code]) => ({ code, output })) };
  }
}
