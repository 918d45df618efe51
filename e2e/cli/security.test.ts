import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contract } from '../../src/core/api/contract';
import { run } from '../support/cli';
import { connect } from './connect';
import { makeWorld } from './fixtures';
import { serve } from './server-fixtures';

/** These read no input at all. */
const WITHOUT_INPUT = [
  'away.reconnect',
  'board.read',
  'board.watch',
  'app.overview',
  'app.readiness',
  'computers.list',
  'computers.offered',
  'forges.sites',
  'loop.linearKey',
  'projects.sample',
  'projects.usualPlace',
  'server.watch',
  'setup.diagnostics',
  'setup.watch',
  'sharing.opened',
  'webhook.read',
  'webhook.test',
];

test("every procedure of the window's refuses input of the wrong shape", async () => {
  const api = connect(makeWorld());
  const names = Object.entries(contract).flatMap(([area, each]) => Object.keys(each).map((name) => [area, name]));
  expect(names.length).toBeGreaterThan(50);
  for (const [area, name] of names.filter((path) => !WITHOUT_INPUT.includes(path.join('.')))) {
    const keys = Object.keys(contract[area][name]['~orpc'].inputSchema.shape);
    for (const input of ['text', Object.fromEntries(keys.map((key) => [key, [[null]]]))])
      await expect(api[area][name](input), `${area}.${name}`).rejects.toMatchObject({
        code: 'BAD_REQUEST',
        message: expect.stringContaining('Invalid'),
      });
  }
});

test('full permissions are for the one project, and no file of its own can give them', async () => {
  const world = makeWorld({
    'other/.ralph/config.yaml': 'allowAll: true\n',
    'other/settings.json': '{"allowAll":true}',
  });
  const api = connect(world);
  const { project } = world;
  expect((await api.projects.open({ project })).settings.allowAll).toBe(false);
  expect((await api.projects.configure({ project, settings: { allowAll: true } })).settings.allowAll).toBe(true);
  expect((await api.projects.open({ project: `${project}/other` })).settings.allowAll).toBe(false);
  expect(world.git('status', '--porcelain', '--ignored')).toBe('');
});

test('the server listens on loopback and nowhere else', async () => {
  const { url } = await serve(makeWorld());
  const port = Number(new URL(url).port).toString(16).toUpperCase().padStart(4, '0');
  const listening = readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`\\w+(?=:${port} 0+:0000 0A )`, 'g'));
  // 127.0.0.1, as the kernel writes it.
  expect(listening).toEqual(['0100007F']);
});

test("no shell reads a task's id, title or file name, or an agent's commit message", async () => {
  const text = '$(touch $NOTES/read) `touch $NOTES/read` "; touch $NOTES/read; \'';
  const file = '$(touch read) `touch read`.json';
  const world = makeWorld({ [file]: JSON.stringify([{ id: text, title: text }]) });
  world.write({ result: JSON.stringify({ status: 'done', commit_message: text }) }, world.notes);
  const agent = 'printf %s "$RALPH_ITEM" > id; cp "$NOTES/result" "$RALPH_RESULT"';
  const { code, output } = await run(world, ['tasks', 'run', file, '--agent-command', agent]);
  expect(code, output).toBe(0);
  expect([world.read('id'), world.git('log', '-1', '--format=%s')]).toEqual([text, text]);
  expect(() => world.note('read')).toThrow('ENOENT');
  expect(() => world.read('read')).toThrow('ENOENT');
});

test('another process can do nothing with Temporal servers', async () => {
  const guest = connect(makeWorld(), undefined, { isGuest: true });
  for (const name of Object.keys(contract.workers))
    await expect(guest.workers[name]({ address: '127.0.0.1:9', isAgreed: true }), name).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
});

test('another process can do nothing with the forges', async () => {
  const world = makeWorld();
  const guest = connect(world, undefined, { isGuest: true });
  const input = { project: world.project, address: 'http://127.0.0.1:9/o/r', token: 't', isAgreed: true, appId: 'a' };
  for (const name of Object.keys(contract.forges))
    await expect(guest.forges[name](input), name).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test("another process can do nothing with the person's computers or keys", async () => {
  const guest = connect(makeWorld(), undefined, { isGuest: true });
  const terminal = { tool: 'git', action: 'install', cols: 80, rows: 24, keys: 'k' };
  // No address, so that nothing could be reached even without the guard.
  const input = { host: '?', fingerprint: 'f', passphrase: 'p', isAgreed: true, ...terminal };
  for (const name of Object.keys(contract.computers))
    await expect(guest.computers[name](input), name).rejects.toMatchObject({ code: 'FORBIDDEN' });
});
