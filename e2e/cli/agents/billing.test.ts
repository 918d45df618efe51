import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../support/cli';
import { SUBSCRIPTION_TOKEN, subscribeClaude, subscribeCodex } from '../../support/subscription';
import { makeWorld } from '../fixtures';

const codexSettings = (url: string) => `model_provider = "scripted"
chatgpt_base_url = "${url}"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "Scripted", base_url = "${url}/v1", requires_openai_auth = true }
`;

test.each([
  ['claude', 'ANTHROPIC_API_KEY', subscribeClaude],
  ['codex', 'CODEX_API_KEY', subscribeCodex],
])(
  '%s: a key that would override the subscription is named first, and the choice holds',
  async (agent, variable, subscribe) => {
    const world = makeWorld();
    const sent = new Set();
    // It refuses everything, so that the next agent of the chain gets to show what it was given.
    const server = createServer(({ url, headers }, response) => {
      if (/messages|responses/.test(url))
        sent.add(headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', ''));
      response.writeHead(429, { 'retry-after': '3600' }).end('{}');
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    Object.assign(world.env, { ANTHROPIC_BASE_URL: url, [variable]: 'dummy-key' });
    world.write({ '.codex/config.toml': codexSettings(url) }, world.env.HOME);
    const agents = ['--agent', agent, '--agent-command', world.agent(`[ "$${variable}" ] && echo >> made && finish`)];
    const loop = async (...flags: string[]) => {
      sent.clear();
      const check = ['--verify-command', `test "$${variable}"`, '--max-iterations', '1'];
      const { code, output } = await run(world, ['loop', 'Look around', ...agents, ...check, ...flags]);
      expect(code, output).toBe(0);
      return [output, ...sent];
    };

    const silence = expect.not.stringContaining('subscription');
    expect(await loop('--billing', 'subscription')).toEqual([silence, 'dummy-key']);

    // The key's limit is forgotten once. That of the next run must not hold back the subscription.
    rmSync(join(world.data, 'rate-limits'), { recursive: true });
    subscribe(world);
    const warning = new RegExp(`will use the API key in ${variable}.*--billing subscription.*is working`, 's');
    expect(await loop()).toEqual([expect.stringMatching(warning), 'dummy-key']);
    expect(await loop('--billing', 'subscription')).toEqual([
      expect.stringContaining('uses your subscription'),
      SUBSCRIPTION_TOKEN,
    ]);
  },
);
