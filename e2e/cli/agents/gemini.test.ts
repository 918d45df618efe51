import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { classicFlow } from '../../support/classic';
import { run } from '../../support/cli';
import { atTerminal } from '../terminal';
import { gemini } from './clis';
import { connected, storyOf, testContract } from './contract';
import { testOwnInterface } from './own-interface';
import { testScreenshots } from './screenshots';

testContract(gemini);
testScreenshots(gemini, (file_path) => ({ tool: 'read_file', input: { file_path } }));
testOwnInterface(gemini, { guarded: gemini.shell, permission: 'Allow once', isMute: true });

test("a check of several commands runs, the person's own policy holds, and the prompt is not told back", async () => {
  const check = 'node -v > /dev/null && test -e done';
  const { world, model } = await connected(gemini, (turn) => [
    gemini.write('done', ''),
    gemini.shell(check),
    { tool: 'list_directory', input: { dir_path: '.' } },
    gemini.write(turn.resultPath, '{"status":"done"}'),
  ]);
  const policy = '[[rule]]\ntoolName = "list_directory"\ndecision = "deny"\npriority = 100\n';
  world.write({ '.gemini/policies/mine.toml': policy }, world.env.HOME);
  expect(
    (await run(world, ['loop', 'Feed the llama', '--agent', gemini.agent, '--no-sandbox', '--verify-command', check]))
      .code,
  ).toBe(0);
  expect(model.requests[0].model).toBe('gemini-2.5-pro');
  expect(storyOf(world)).toMatch(/test -e done\s+● list_directory.*not found/s);
  expect(storyOf(world)).not.toMatch(/llama|Warning|Error executing/);
});

test.each([
  ['is too long for an argument', `${'Slowly. '.repeat(100)}\n`.repeat(200)],
  ['it would rewrite', 'See @sum.js'],
])('a prompt that %s reaches its interface as a file', async (_, more) => {
  const { world, model } = await connected(
    gemini,
    ({ prompt }) => {
      const file = /in the file (.*?prompt\.md)/.exec(prompt)[1];
      return [
        { tool: 'read_file', input: { file_path: file, start_line: 1, end_line: 1 } },
        gemini.write(join(dirname(file), 'result.json'), '{"status":"done"}'),
      ];
    },
    classicFlow({
      stock: {
        prompt: `Feed the llama.\n${more}`,
        items: 'once',
        stages: [{ name: 'talk', interactive: true }],
      },
    }),
  );
  expect(await atTerminal(world, ['run', 'stock', '-f', 'shop', '--agent', gemini.agent]).done).toBe(0);
  expect(JSON.stringify(model.requests[1])).toContain('Feed the llama.');
});
