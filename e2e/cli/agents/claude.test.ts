import { expect, test } from 'vitest';
import { journalOf, run, start } from '../../support/cli';
import { bash, claimDone, write } from '../../support/model';
import { eventually, MEND_SUM } from '../fixtures';
import { type Cli, connected, testContract, turnsOf } from './contract';
import { testScreenshots } from './screenshots';

const claude: Cli = {
  agent: 'claude',
  connect(world, url) {
    // The second is set when Ralph Studio is itself started from Claude Code.
    Object.assign(world.env, { ANTHROPIC_BASE_URL: url, CLAUDECODE: '1' });
    world.write({ '.claude/settings.json': '{ "permissions": { "deny": ["WebFetch"] } }' }, world.env.HOME);
  },
  signOut(world) {
    delete world.env.ANTHROPIC_API_KEY;
  },
  shell: bash,
  write,
  tools: { write: 2, bash: 1 },
  reportsCost: true,
  reportsReset: false,
  otherCommands: 'asked',
};

testContract(claude);
testScreenshots(claude, (file_path) => ({ tool: 'Read', input: { file_path } }));

const LOOP = ['loop', 'Fix add', '--agent', 'claude', '--json'];

test('turns that the engine ends are charged, so the run stops at its budget', async () => {
  const { world, model } = await connected(claude, () => [bash('true'), bash('sleep 60')]);
  const { stdout } = await run(world, [...LOOP, '--allow-all', '--idle-timeout', '2s', '--run-budget', '0.025']);
  expect(turnsOf(world).map(({ failure }) => failure.kind)[0]).toBe('timeout');
  expect([model.requests.length, JSON.parse(stdout).costUsd]).toEqual([4, expect.closeTo(0.02, 6)]);
});

test('what a turn had spent when the engine was killed still counts', async () => {
  const { world, model } = await connected(claude, () => [bash('true'), bash('sleep 60')]);
  const { child, done } = start(world, [...LOOP, '--allow-all']);
  await eventually(() => model.requests.length).toBe(2);
  await eventually(() => journalOf(world).at(-1).usage?.inputTokens).toBe(2000);
  child.kill('SIGKILL');
  await done;
  const { stdout } = await run(world, ['resume', '--run-budget', '0.01', '--json']);
  expect([model.requests.length, JSON.parse(stdout).costUsd]).toEqual([2, expect.closeTo(0.01, 6)]);
});

test('allowing a pipeline, a sensitive file or a wildcard allows just that', async () => {
  const asked = [bash('node -p 1 | tee piped.txt'), write('.vscode/settings.json', '{}'), bash('node -e 0 *.js')];
  let answers = 0;
  const { world } = await connected(claude, (turn) =>
    answers < 2
      ? [...asked, ...(answers ? [bash('node -e 0 other.js')] : [])]
      : [bash(MEND_SUM), claimDone(turn, 'Done')],
  );
  const questionAfter = async (...args) => JSON.parse((await run(world, args)).stdout).tasks[0].question;
  expect(await questionAfter(...LOOP, '--no-sandbox')).toMatch(
    /use Bash: node -p 1 \| tee piped.txt\nWrite: .vscode\/settings.json\nBash: node -e 0 \*.js$/,
  );
  answers = 1;
  expect(await questionAfter('resume', '--answer', 'yes', '--json')).toMatch(/use Bash: node -e 0 other.js$/);
  answers = 2;
  await run(world, ['resume', '--answer', 'yes', '--allow-all']);
  expect(world.git('ls-files', 'piped.txt', '.vscode')).toBe('.vscode/settings.json\npiped.txt');
});

test('a server left in the background does not hold the turn', async () => {
  const server = { tool: 'Bash', input: { command: 'node -e "setInterval(() => {}, 1000)"', run_in_background: true } };
  const { world } = await connected(claude, (turn) => [server, bash(MEND_SUM), claimDone(turn, 'Mended')]);
  expect((await run(world, [...LOOP, '--allow-all'])).code).toBe(0);
  expect(turnsOf(world)).toMatchObject([{ usage: { inputTokens: 4000 } }]);
});
