import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../support/cli';
import { startServer } from '../../support/sandbox';
import { MEND_SUM } from '../fixtures';
import { type Cli, connected, testContract } from './contract';
import { testOwnInterface } from './own-interface';
import { testScreenshots } from './screenshots';

const shell = (cmd: string) => ({ tool: 'exec_command', input: { cmd } });
const settings = (url: string) => `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
# The whole test world lies in the temporary folder, which its sandbox would leave open.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`;

const codex: Cli = {
  agent: 'codex:gpt-5',
  connect(world, url) {
    world.write({ '.codex/config.toml': settings(url) }, world.env.HOME);
    world.env.SCRIPTED_KEY = 'dummy-key';
  },
  signOut(world) {
    delete world.env.SCRIPTED_KEY;
  },
  shell,
  write: (path, content) =>
    shell(`apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+${content.trim()}\n*** End Patch\nEOF`),
  tools: { write: 2, bash: 1 },
  reportsCost: false,
  noCredit: { status: 429, error: { type: 'insufficient_quota', message: 'You exceeded your current quota.' } },
  reportsReset: false,
  otherCommands: 'refused',
};

testContract(codex);
testScreenshots(codex);
testOwnInterface(codex, {
  guarded: (cmd) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'To stock' },
  }),
  permission: 'Would you like to run',
  setup: 'Trust this folder?',
});

test('in the sandbox it renews a sign-in that has run out, and the new one is kept', async () => {
  const token = (claims) =>
    ['{"alg":"none"}', JSON.stringify(claims), 'x'].map((part) => Buffer.from(part).toString('base64url')).join('.');
  const claims = { 'https://api.openai.com/auth': { chatgpt_account_id: 'dummy', chatgpt_plan_type: 'plus' } };
  const tokens = (exp, refresh_token) => ({
    id_token: token(claims),
    access_token: token({ ...claims, exp }),
    refresh_token,
    account_id: 'dummy',
  });
  const issuer = await startServer('127.0.0.1', JSON.stringify(tokens(4_000_000_000, 'dummy-renewed')));
  onTestFinished(issuer.stop);
  const { world, model } = await connected(codex, (turn) => [
    shell(MEND_SUM),
    codex.write(turn.resultPath, '{"status":"done"}'),
  ]);
  const config = `chatgpt_base_url = "${model.url}"\n${settings(model.url).replace(/env_key.*/, 'requires_openai_auth = true')}`;
  const signIn = { tokens: tokens(1, 'dummy-old'), last_refresh: '2020-01-01T00:00:00Z' };
  world.write({ '.codex/config.toml': config, '.codex/auth.json': JSON.stringify(signIn) }, world.env.HOME);
  const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: issuer.url };
  const { code, output } = await run(world, ['loop', 'Fix add', '--agent', codex.agent], { env });
  expect(code, output).toBe(0);
  expect(readFileSync(join(world.env.HOME, '.codex', 'auth.json'), 'utf8')).toContain('dummy-renewed');
});
