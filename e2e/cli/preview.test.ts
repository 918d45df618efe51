// Previews through the contract. Pages are fetched as the view fetches them, by way of its gateway.
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { endPreviews, showingOf } from '../../src/main/preview';
import { freePort, listeningPorts } from '../../src/main/system/ports';
import { processesOf } from '../../src/main/system/tree';
import { sandboxed, startServer } from '../support/sandbox';
import { shop } from '../support/shop';
import { isFull } from '../support/sweep';
import { connect } from './connect';
import { eventually, leaveNote, makeWorld, noteAppears } from './fixtures';

const RENAME = "echo 'New shop' > title.txt";

/** Has a run do this, and opens its preview. */
async function previewAfter(world, work, settings = {}, isStopped = false) {
  const [api, { project }] = [connect(world), world];
  const agentCommand = world.agent(`${work}; finish`);
  await api.projects.configure({ project, settings: { agents: ['command'], agentCommand, ...settings } });
  const run = await api.runs.start({ project, task: 'Change the shop' });
  if (isStopped) await noteAppears(world, 'begun').then(() => api.runs.stop({ project, run }));
  await eventually(async () => (await api.runs.list({ project })).runs[0].status).toBe(isStopped ? 'stopped' : 'done');

  const leaving = new AbortController();
  onTestFinished(endPreviews);
  let state: unknown;
  const states = await api.preview.open({ project, run }, { signal: leaving.signal });
  state = (await states.next()).value;
  void (async () => {
    for await (state of states);
  })();
  const preview = state.id;
  const fetched = async (side, path = '', { body = '', login = true } = {}) => {
    const { url, gateway } = showingOf(preview, side);
    const target = new URL(path, url);
    const headers = {
      host: target.host,
      ...(login && { 'proxy-authorization': `Basic ${btoa(gateway.login.join(':'))}` }),
    };
    const method = body ? 'POST' : 'GET';
    const asking = request({ host: '127.0.0.1', port: gateway.port, path: target.href, method, headers, agent: false });
    const [answer] = await once(asking.end(body), 'response');
    const said = await text(answer);
    return answer.statusCode === 200 ? said : answer.statusCode;
  };
  return {
    api,
    run,
    preview,
    fetched,
    side: (name) => state.sides[name],
    show: async (side, phase = 'ready') => {
      await api.preview.show({ preview, side });
      await expect.poll(() => state.sides[side], { timeout: 60_000 }).toMatchObject({ phase });
    },
    leave: async () => {
      leaving.abort();
      await eventually(() => readdirSync(join(world.data, 'previews'))).toEqual([]);
      expect(processesOf(`RALPH_TREE_preview_${preview}`)).toEqual([]);
    },
  };
}

test('in the sandbox, before and after run at once on one port, and the view reaches nothing else', async () => {
  const [port, other] = [await freePort(), await startServer()];
  onTestFinished(other.stop);
  const world = sandboxed(makeWorld(shop(port)));
  world.env.TEST_PID = String(process.pid);
  const permits = [{ kind: 'port', what: String(other.port) }];
  const { show, fetched, side, leave, preview } = await previewAfter(world, RENAME, { permits });
  await show('after');
  await show('before');
  expect(side('after')).toMatchObject({ phase: 'ready', command: 'node shop.cjs', url: `http://localhost:${port}/` });
  expect(await fetched('after')).toContain('New shop');
  expect(await fetched('before')).toContain('Old shop');
  expect(await fetched('after', '/outside')).toBe('false');
  const body = 'x'.repeat(3_000_000);
  expect((await fetched('after', '/', { body })).length).toBe(body.length);
  expect(await fetched('after', other.url)).toBe(502);
  expect(await fetched('after', '/', { login: false })).toBe(407);
  expect(listeningPorts()).not.toContain(port);

  const { gateway } = showingOf(preview, 'after');
  await leave();
  expect(listeningPorts()).not.toContain(gateway.port);
  expect([world.git('status', '--porcelain', '--ignored', 'visited'), world.git('branch')]).toEqual(['', '* main']);
});

test('a plain page in a folder with no repository is served with no link out, and had no before', async () => {
  const world = makeWorld({}, { git: false });
  world.write({ secret: 'mine' }, world.notes);
  const work = `mkdir -p public/about; cd public; echo Hello > index.html; echo Us > about/index.html; echo x > .hidden; ln -s "$NOTES/secret" out.txt; ln -s index.html in.html`;
  const { show, fetched, side, leave } = await previewAfter(world, work);
  await show('after');
  expect(side('after')).toMatchObject({ page: 'public/index.html', output: '' });
  const paths = ['/', '/about/', '/about', '/in.html', '/out.txt', '/.hidden', '/..%2fREADME.md', '/%'];
  expect(await Promise.all(paths.map((path) => fetched('after', path)))).toEqual([
    ...['Hello\n', 'Us\n', 302, 'Hello\n'],
    ...[404, 404, 404, 404],
  ]);
  await show('before', 'nothing');
  await leave();
});

test.runIf(isFull)(
  'with no sandbox it says so, the sides take turns at a fixed port, and a command is kept',
  async () => {
    const [port, other] = [await freePort(), await startServer()];
    onTestFinished(other.stop);
    const world = makeWorld({ ...shop(port), '.ralph/config.yaml': 'setupCommand: echo once >> set-up\n' });
    const { api, preview, show, fetched, side, leave } = await previewAfter(world, RENAME, { deliver: 'branch' });
    await show('after');
    expect(side('after').sandboxLack).toBe('The sandbox is switched off.');
    expect(await fetched('after', other.url)).toBe(502);
    await show('before');
    expect(await fetched('before')).toContain('Old shop');
    await show('after');
    expect(await fetched('after')).toContain('New shop');

    await api.preview.setCommand({ preview, command: 'cat set-up; no-such-program' });
    await show('after', 'failed');
    expect(side('after').message).toContain('is not on this computer');
    expect(side('after').output).toMatch(/program\nonce\n[^\n]*not found$/);
    await api.preview.setCommand({ preview, command: `echo ${other.url}; sleep 300` });
    await show('after', 'silent');
    await leave();
    expect(world.git('status', '--porcelain', '-uno')).toBe('');
  },
);

test.runIf(isFull)('a run in place has no before, and after is a copy of the folder', async () => {
  const world = makeWorld(shop(await freePort()), { git: false });
  const { show, fetched, side, leave } = await previewAfter(world, RENAME, { deliver: 'in-place' });
  await show('after');
  expect(await fetched('after')).toContain('New shop');
  expect(side('after').note).toContain('as it is now');
  expect(existsSync(join(world.project, 'visited'))).toBe(false);
  await show('before', 'nothing');
  await leave();
});

test("after follows the run's work, and a page stands in for an app whose package manager is missing", async () => {
  const manifest = JSON.stringify({ packageManager: 'bun@1.0.0', scripts: { start: 'serve' } });
  const world = makeWorld({ 'index.html': 'Old\n', 'package.json': manifest });
  world.env.PATH = '/usr/bin:/bin';
  const work = 'echo Half > index.html; touch "$NOTES/begun"; await_note go; echo Whole > index.html';
  const { api, run, show, fetched, side, leave } = await previewAfter(world, work, {}, true);
  await show('after');
  expect(await fetched('after')).toBe('Half\n');
  expect(side('after').note).toMatch(/^No task is finished.*shown as it is/);

  leaveNote(world, 'go');
  await api.runs.resume({ project: world.project, run });
  await eventually(() => fetched('after')).toBe('Whole\n');
  await show('before');
  expect(await fetched('before')).toBe('Old\n');
  await leave();
});
