import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { KEYBOARD } from '../../system/platform';
import type { TryRequest } from '../adapter';
import { withPromptArgument } from './prompt-argument';

test('a prompt is the last argument, or if it is too long for one, a file that the argument names', () => {
  const resultFolder = mkdtempSync(join(tmpdir(), 'ralph-'));
  onTestFinished(() => rmSync(resultFolder, { recursive: true }));
  const [promptFile, copy] = [join(resultFolder, 'given'), join(resultFolder, 'prompt.md')];
  const commandFor = (prompt: string) => {
    writeFileSync(promptFile, prompt);
    return withPromptArgument({ program: 'agent', args: ['-x'] }, { promptFile, resultFolder } as TryRequest, '--say=');
  };

  expect(commandFor('"$(a)" &\0 %b%\n')).toEqual({
    program: 'agent',
    args: ['-x', '--say="$(a)" & %b%'],
    input: KEYBOARD,
  });
  const long = 'é'.repeat(50_000);
  expect(commandFor(long)).toMatchObject({ args: ['-x', expect.stringContaining(copy)], files: { [copy]: long } });
});
