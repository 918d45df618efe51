import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, start } from '../support/cli';
import { BROKEN_SUM, root } from '../support/world';
import { storyOf } from './agents/contract';
import { eventually, makeWorld } from './fixtures';

const AGENT = ['--agent', 'acp', '--json', '--max-iterations', '1', '--agent-command'];
const STAND_IN = `node '${join(root, 'e2e', 'support', 'acp-agent.mjs')}'`;

test.each([
  ['yes', ['--answer', 'yes'], 0, 'allow_once'],
  ['no', ['--refuse', '--answer', 'Never'], 1, 'reject_once'],
])(
  'a request for permission is a question, and its conversation goes on with the %s',
  async (_, answer, exit, told) => {
    const world = makeWorld(BROKEN_SUM);
    const { code, stdout } = await run(world, ['loop', 'Fix add', ...AGENT, STAND_IN]);
    expect([code, JSON.parse(stdout).costUsd]).toEqual([3, 0.25]);
    expect(JSON.parse(stdout).tasks[0].question).toMatch(/asks for permission to use the shell: mend --all$/);
    expect(storyOf(world)).toContain('Let me see.');

    expect((await run(world, ['resume', ...answer])).code).toBe(exit);
    expect(world.note('acp').split('\n').slice(2)).toEqual(['loaded first', told, '']);
  },
);

test('stopping the run cancels the prompt', async () => {
  const world = makeWorld(BROKEN_SUM);
  const { child, done } = start(world, ['loop', 'Dawdle', ...AGENT, STAND_IN]);
  await eventually(() => existsSync(join(world.notes, 'acp'))).toBe(true);
  child.kill('SIGINT');
  await done;
  expect(world.note('acp')).toBe('dawdling\ncancel\n');
});

test('a command that is not there is named, and no try is used', async () => {
  const { code, stdout } = await run(makeWorld(BROKEN_SUM), ['loop', 'Fix add', ...AGENT, 'no-such-agent --acp']);
  expect([code, JSON.parse(stdout).tasks[0].question]).toEqual([3, expect.stringMatching(/no-such-agent.*not found/)]);
});
