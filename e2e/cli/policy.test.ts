import { expect, onTestFinished, test } from 'vitest';
import { journalOf, run, start } from '../support/cli';
import { limitedClaude } from '../support/limited-claude';
import { bash, claimDone, startModel } from '../support/model';
import { NPM_SUM, type World } from '../support/world';
import { eventually, MEND_SUM, makeWorld, tasksRun, taskWorld } from './fixtures';

const loop = (agent: string, ...flags: string[]) => ['loop', 'Fix add', '--agent-command', agent, ...flags];
const turns = (world: World) =>
  journalOf(world)
    .filter((event) => event.step?.kind === 'turn')
    .map((event) => event.step);

async function withModel(world: World, script) {
  const model = await startModel(script);
  onTestFinished(() => model.stop());
  world.env.ANTHROPIC_BASE_URL = model.url;
  return model;
}

test("the person's own edit of a test is not blamed on the agent", async () => {
  const world = makeWorld({ ...NPM_SUM, 'old.test.js': "test('a', () => {});\n" });
  world.write({ 'old.test.js': '', 'new.test.js': "test('b', () => {});\n" });
  expect((await run(world, loop(world.agent(`${MEND_SUM}; finish`)))).code).toBe(0);
});

test('the same failure on the same files stops and asks; any change to them does not', async () => {
  const world = makeWorld(NPM_SUM);
  const agent = world.agent(`case $RALPH_VISIT in [1-4]) echo $RALPH_VISIT > idea;; 7) ${MEND_SUM};; esac; finish`);
  const asked = await run(world, loop(agent, '--verify-command', 'echo took $(date +%N)ms; node test.js'));
  expect(asked.code, asked.output).toBe(3);
  expect(asked.output).toContain('in the same way 3 times');
  expect(world.turns()).toHaveLength(6);
  expect((await run(world, ['resume', '--answer', 'Look at the operator'])).code).toBe(0);
  expect(world.note('prompt-task-7')).toContain('Look at the operator');
});

test('an agent that fails at once on task after task is given up on, not tried on them all', async () => {
  const world = taskWorld(
    Array.from({ length: 40 }, (_, at) => String(at + 1)),
    { config: 'maxRetries: 1' },
  );
  const { code, output } = await run(world, tasksRun(world.agent('echo "bad config"; exit 2')));
  expect(code).toBe(3);
  expect(output).toContain('fails at once on every task');
  expect(world.turns().length).toBeLessThan(15);
});

test('words about limits in ordinary output mean nothing, and an unknown cost is said to be so', async () => {
  const world = makeWorld(NPM_SUM);
  await withModel(world, (turn) => [
    bash(`echo "429 rate limit exceeded; 401 Unauthorized"; ${MEND_SUM}`),
    claimDone(turn, 'rate_limit 401'),
    { say: 'API Error: 429 rate limit' },
  ]);
  const { code, output } = await run(world, loop('exit 1', '--agent', 'claude', '--allow-all'));
  expect(code).toBe(0);
  expect(turns(world).map((step) => step.agent)).toEqual(['claude']);
  expect(output).toContain('The command agent reports no cost, so the budget cannot be enforced for it.');

  const { output: unknown } = await run(world, loop(world.agent('finish')));
  expect(unknown).toContain('Cost unknown');
  expect(unknown).not.toContain('$0');
});

test('a limit is waited out, and uses up no try', async () => {
  const world = makeWorld(NPM_SUM);
  limitedClaude(world)(4);
  const { code } = await run(world, ['loop', 'Fix add', '--max-iterations', '1']);
  expect(code).toBe(0);
  expect(turns(world).length).toBeLessThanOrEqual(2);
});

test('a limit outlasts a restart, and the next agent in the chain takes over meanwhile', async () => {
  const world = makeWorld(NPM_SUM);
  limitedClaude(world)(3600);
  for (const args of [['loop', 'Fix add'], ['resume']]) {
    const { child, seen, done } = start(world, args);
    await eventually(() => seen.stdout).toMatch(/Waiting .* for Claude Code|Resumed/);
    child.kill('SIGKILL');
    await done;
  }
  const fallback = world.agent(`${MEND_SUM}; finish`);
  expect((await run(world, ['resume', '--agent', 'claude,command', '--agent-command', fallback])).code).toBe(0);
  expect(world.note('launches')).toBe('launch\n');
});

test('a turn is ended at its budget, and the run at its own until that is raised', async () => {
  const world = makeWorld(NPM_SUM);
  let isSpendthrift = true;
  await withModel(world, (turn) =>
    isSpendthrift ? Array(200).fill(bash('npm test')) : [bash(MEND_SUM), claimDone(turn, 'Mended')],
  );
  const spent = await run(world, ['loop', 'Fix add', '--allow-all', '--budget', '0.03', '--run-budget', '0.06']);
  expect(spent.code, spent.output).toBe(1);
  expect(spent.output).toContain('The try used up its budget of $0.03');
  expect(spent.output).toContain("The run's budget of $0.06 is used up");

  const launches = turns(world).length;
  expect((await run(world, ['resume'])).code).toBe(1);
  expect(turns(world)).toHaveLength(launches);
  isSpendthrift = false;
  expect((await run(world, ['resume', '--run-budget', '1'])).code).toBe(0);
});

test('agents that work at once share the budget of the run', async () => {
  const world = taskWorld(['1', '2', '3', '4', '5', '6']);
  await withModel(world, () => Array(200).fill(bash('true')));
  const { code, stdout } = await run(world, [
    'tasks',
    'run',
    'tasks.md',
    '--independent',
    '--verify-command',
    'true',
    '--run-budget',
    '0.09',
    '--json',
  ]);
  expect(code).toBe(1);
  expect(
    turns(world)
      .slice(0, 3)
      .reduce((sum, step) => sum + step.budgetUsd, 0),
  ).toBeCloseTo(0.09);
  // Each of the three may overshoot by one request.
  expect(JSON.parse(stdout).costUsd).toBeLessThan(0.09 + 3 * 0.011);
});
