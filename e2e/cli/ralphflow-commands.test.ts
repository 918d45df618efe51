import { expect, onTestFinished, test } from 'vitest';
import { classicFlow, PROMISE, trackerOf } from '../support/classic';
import { run, start } from '../support/cli';
import { eventually, makeWorld } from './fixtures';
import { clientOf, OLD_FLOW, serve } from './server-fixtures';

test('--multi-agent runs the agents that a loop describes, and is refused for a loop of one', async () => {
  const tracker = '- [ ] A\n- [ ] B\n';
  const world = makeWorld(
    classicFlow({ story: {}, tasks: { tracker, multi_agent: { enabled: false, max_agents: 2 } } }),
  );
  const agent = world.agent(`touch "$NOTES/$RALPH_ITEM"; await_note agent-1; await_note agent-2
    echo '${PROMISE}' >> ${trackerOf('tasks')}`);
  const flags = ['--multi-agent', '--agent-command', agent];
  expect(await run(world, ['run', 'stories', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"The story loop" has one agent'),
  });
  const { code, stdout } = await run(world, ['run', 'task', '--ui', ...flags]);
  expect([code, world.turns().sort()]).toEqual([0, ['agent-1', 'agent-2']]);
  expect(stdout).toMatch(/Serving .* at http:/);
  if (process.platform === 'linux') expect(stdout).toContain('Going on without the window');
});

test.runIf(process.platform === 'linux').each(['dashboard', 'ui'])(
  '%s serves where no window can open',
  async (name) => {
    const { child, seen, done } = start(makeWorld(OLD_FLOW), [name, '-p', '0']);
    onTestFinished(() => void child.kill());
    await eventually(() => seen.stdout).toContain('Going on without the window');
    expect(await clientOf(/http:\S+/.exec(seen.stdout)[0]).get('/api/apps')).toMatchObject([{ appName: 'old' }]);
    child.kill('SIGINT');
    expect((await done).code).toBe(0);
  },
);

test('create-template takes its definition from a flag or a file, and names what is wrong with one', async () => {
  const definition = (name: string) => JSON.stringify({ name, loops: [{ name: 'a', stages: ['b'], completion: 'C' }] });
  const world = makeWorld({ 'two.json': `\uFEFF${definition('two')}\r\n` });
  const create = (...flags: string[]) => run(world, ['create-template', ...flags]);
  const answers = await Promise.all([
    create('--config', definition('one')),
    create('--config-file', 'two.json'),
    create('--config', '{"name": "three"}'),
    create(),
  ]);
  expect(answers.map(({ code }) => code)).toEqual([0, 0, 2, 2]);
  expect(answers[2].stderr).toContain('loops');
  expect((await run(world, ['init', '-t', 'two'])).code).toBe(0);
});

test("summarize writes what an archive's trackers say, and never over a summary", async () => {
  const world = makeWorld(OLD_FLOW);
  const { archivePath, timestamp } = (await (await serve(world)).call('POST', '/api/apps/old/archive')).body;
  expect(await run(world, ['summarize', 'old', '..'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(timestamp),
  });
  await run(world, ['summarize', 'old', timestamp]);
  expect(world.read(`${archivePath}/summary.md`)).toContain(
    '1 of 2 done.\n\n- [x] TASK-1: Cart\n- [ ] TASK-2: Checkout\n',
  );
  world.write({ [`${archivePath}/summary.md`]: 'Mine' });
  expect((await run(world, ['summarize', 'old', timestamp, '-m', 'any'])).code).toBe(0);
  expect(world.read(`${archivePath}/summary.md`)).toBe('Mine');
});
