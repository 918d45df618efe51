import { join } from 'node:path';
import { expect, test } from 'vitest';
import { firstWorktree, introduceClaude } from '../../support/classic';
import { run } from '../../support/cli';
import { bash, write } from '../../support/model';
import { type Cli, connected, testContract } from './contract';
import { testOwnInterface } from './own-interface';

const ccs: Cli = {
  agent: 'ccs/work',
  connect(world, url) {
    const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'dummy-token' };
    const profiles = { work: { type: 'api', settings: join(world.env.HOME, '.ccs', 'work.json') } };
    const files = { 'config.yaml': JSON.stringify({ version: 2, profiles }), 'work.json': JSON.stringify({ env }) };
    world.write(files, join(world.env.HOME, '.ccs'));
    // Otherwise it looks for an update.
    world.env.CI = '1';
  },
  signOut(world) {
    world.write({ '.ccs/config.yaml': 'version: 2\nprofiles: {}\n' }, world.env.HOME);
  },
  shell: bash,
  write,
  tools: { write: 2, bash: 1 },
  reportsCost: true,
  reportsReset: false,
  otherCommands: 'asked',
};

testContract(ccs);
testOwnInterface(ccs, {
  // It takes a plain `touch` for an edit.
  guarded: (command) => bash(`node -e 0 && ${command}`),
  permission: 'Do you want to proceed?',
  introduce: (world) => introduceClaude(world, { folder: firstWorktree(world) }),
});

test("the profile's server outranks Claude Code's own settings, and a command of CCS is no profile", async () => {
  const { world, model } = await connected(ccs, () => []);
  const own = await connected(ccs, () => []);
  world.write(
    { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: own.model.url } }) },
    world.env.HOME,
  );
  await run(world, ['loop', 'Fix add', '--max-iterations', '1', '--agent', 'ccs/work:claude-haiku-4-5']);
  expect(own.model.requests.length).toBe(0);
  expect(model.requests[0].model).toBe('claude-haiku-4-5');

  const refused = await run(world, ['loop', 'Fix add', '--agent', 'ccs/version']);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be a profile') });
});
