import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect as dial } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../support/cli';
import { filesIn } from '../support/stored';
import { isFull } from '../support/sweep';
import { openWebhook } from '../support/webhook';
import { connect } from './connect';
import { eventually, makeWorld } from './fixtures';

async function webhook(statuses?: number[]) {
  const hook = await openWebhook(statuses);
  onTestFinished(hook.close);
  return hook;
}

test('a question and an end are each told once, as text that mentions nobody', async () => {
  const [world, hook] = [makeWorld(), await webhook([503])];
  const agentCommand = world.agent(
    `if grep -q Plus "$NOTES"/prompt-*; then touch made; finish; else report '{"status":"question","question":"Which?"}'; fi`,
  );
  const api = connect(world, { agents: ['command'], agentCommand, checks: [{ name: 'custom', command: 'true' }] });
  const { project } = world;
  const state = await api.webhook.configure({ url: `${hook.url}/services/hidden`, format: 'slack' });
  expect(state.address).toBe(`${hook.url}/…`);
  expect(statSync(join(world.data, 'webhook.json')).mode & 0o777).toBe(0o600);

  const ref = { project, run: await api.runs.start({ project, task: 'Ask <!channel> & @here' }) };
  await eventually(async () => (await api.runs.get(ref)).status).toBe('waiting');
  await api.runs.answer({ ...ref, item: (await api.runs.get(ref)).tasks[0].key, accepted: true, text: 'Plus' });
  const told = () => hook.posts.filter(({ status }) => status === 200).map(({ body }) => body.text.split('\n')[0]);
  const subject = 'Ask &lt;!channel&gt; &amp; @\u200bhere (my project)';
  await eventually(() => told().at(-1)).toContain('Done');
  expect(told()).toEqual([`Needs you: ${subject}`, `Done and verified: ${subject}`]);
  expect((await api.webhook.read()).failure).toBeUndefined();
});

test('a message goes through the proxy that the environment names', async () => {
  const [world, hook] = [makeWorld(), await webhook()];
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, near) => {
    tunnels.push(url);
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    const far = dial(Number(new URL(hook.url).port), '127.0.0.1');
    pipeline(near, far, near, () => undefined);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}`, RALPH_STUDIO_WEBHOOK: 'http://hooks.invalid/a' };
  const flags = ['--agent-command', world.agent('touch made; finish'), '--verify-command', 'true'];
  expect((await run(world, ['loop', 'Make it', ...flags], { env })).code).toBe(0);
  expect([tunnels, hook.posts.map(({ path }) => path)]).toEqual([['hooks.invalid:80'], ['/a']]);
});

test("ntfy gets JSON at its root, and a refusal is kept without the address's secret", async () => {
  const hook = await webhook([403]);
  const api = connect(makeWorld());
  await expect(api.webhook.test()).rejects.toThrow('address first');
  await expect(api.webhook.configure({ url: 'my-topic', format: 'ntfy' })).rejects.toThrow('https://');
  await expect(api.webhook.configure({ url: hook.url, format: 'ntfy' })).rejects.toThrow('topic');
  await api.webhook.configure({ url: `${hook.url.replace('//', '//me:p%40ss@')}/ntfy/hidden?auth=a`, format: 'ntfy' });

  const refused = await api.webhook.test();
  expect(refused.failure.reason).toContain('403');
  expect(JSON.stringify(refused)).not.toMatch(/hidden|p%40ss/);
  expect((await api.webhook.test()).failure).toBeUndefined();
  expect(hook.posts[1]).toMatchObject({
    path: '/ntfy/?auth=a',
    login: `Basic ${btoa('me:p@ss')}`,
    body: { topic: 'hidden', title: 'Test: Ralph Studio' },
  });
  expect((await api.webhook.configure({ url: '', format: 'ntfy' })).address).toBeUndefined();
});

test.runIf(isFull)('a command ends well though its webhook never answers, and no agent gets the address', async () => {
  const [world, hook] = [makeWorld(), await webhook([0])];
  const agent = world.agent('env | tee "$NOTES/env"; touch made; finish');
  const env = { RALPH_STUDIO_WEBHOOK: `${hook.url}/hidden-topic`, RALPH_STUDIO_WEBHOOK_FORMAT: 'ntfy' };
  const { code, output } = await run(world, ['loop', 'Make', '--agent-command', agent, '--verify-command', 'true'], {
    env,
  });
  expect(code, output).toBe(0);
  expect(output).toContain('did not answer in time');
  expect(hook.posts).toMatchObject([
    { body: { topic: 'hidden-topic', title: 'Done and verified: Make (my project)' } },
  ]);
  const stored = filesIn(world.data).map((file) => readFileSync(file, 'latin1'));
  expect([output, world.note('env'), ...stored].filter((text) => text.includes('hidden-topic'))).toEqual([]);
});
