import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { gitOver, linkTo } from '../../src/main/computers/link';
import { eventually, makeWorld } from '../cli/fixtures';
import { startSshd } from '../support/sshd';

async function serverFor(world, options = {}) {
  const server = await startSshd(world, options);
  onTestFinished(server.stop);
  return server;
}

async function link(world, host) {
  const opened = await linkTo(world.data, world.env, host);
  onTestFinished(opened.close);
  return opened;
}

test('links that come at once share one engine, which outlives them, however the profile chatters', async () => {
  const world = makeWorld();
  const server = await serverFor(world);
  server.there.write({ rc: '(while printf chatter; do sleep 0.05; done) 2>/dev/null &' }, server.there.notes);
  const [first, second] = await Promise.all([link(world, server.alias), link(world, `ssh://${server.host}`)]);
  const engines = server.engines();
  expect(engines).toHaveLength(1);
  expect(await first.api.projects.usualPlace()).toContain(server.there.env.HOME);
  await expect(first.api.forges.sites()).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(first.api.server.configure({ enabled: true, port: 0 })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const board = await second.api.board.watch();
  expect((await board.next()).done).toBe(false);

  const waiting = expect(board.next()).rejects.toThrow();
  server.cut({ silently: true });
  await Promise.all([first.closed, second.closed, waiting]);
  await expect(first.api.app.overview()).rejects.toMatchObject({ trouble: 'unreachable' });
  await expect(link(world, server.alias)).rejects.toMatchObject({ trouble: 'unreachable' });
  server.restore();
  expect(await (await link(world, server.host)).api.app.overview()).toMatchObject({ recent: [] });
  expect(server.engines()).toEqual(engines);
});

test('an engine with nothing to do leaves, and the next link starts another', async () => {
  const world = makeWorld();
  const server = await serverFor(world, { env: { RALPH_STUDIO_IDLE_SECONDS: '2' } });
  (await link(world, server.alias)).close();
  await eventually(server.engines).toEqual([]);
  await link(world, server.alias);
  expect(server.engines()).toHaveLength(1);
});

test('git reaches a repository there, past what the profile prints', async () => {
  const world = makeWorld();
  const server = await serverFor(world);
  const path = join(server.there.dir, "it's here.git");
  server.there.git('init', '-q', '--bare', path);
  const { url, env } = await gitOver(world.data, world.env, server.alias, path);
  const git = (...args) => promisify(execFile)('git', args, { cwd: world.project, env });
  await git('push', url, 'main');
  expect((await git('ls-remote', url, 'main')).stdout).toContain(world.git('rev-parse', 'main'));
  server.cut();
  await expect(git('ls-remote', url)).rejects.toThrow();
});
