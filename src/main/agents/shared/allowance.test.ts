import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isAllowed } from './allowance';

const folder = mkdtempSync(join(tmpdir(), 'ralph-'));
const cwd = join(folder, 'project');
mkdirSync(cwd);
symlinkSync(folder, join(cwd, 'up'));
afterAll(() => rmSync(folder, { recursive: true }));

const allowance = {
  cwd,
  allowAll: false,
  commands: ['npm test', 'make lint > log && tsc'],
  granted: ['Bash(touch a)'],
  resultFolder: join(folder, 'result'),
};

test.each([
  ['npm test', true],
  ['npm test -- "a && b" 2>&1 | tail -n 5', true],
  [`cd ${cwd} && tsc`, true],
  ['make lint > log && tsc', true],
  ["git status; find . -name '*.ts'", true],
  ['touch a', true],
  ['touch a b', false],
  ['npm testify', false],
  ['npm test && touch b', false],
  ['npm test & touch b', false],
  ['npm test\ntouch b', false],
  ['npm test > b', false],
  ['npm test "$(touch b)"', false],
  ["ls # it's\ntouch b # isn't it", false],
  ['cd .. && npm test', false],
  ['find . -delete', false],
])('the command %j: %s', (command, expected) => {
  expect(isAllowed({ tool: 'bash', kind: 'shell', subject: command }, allowance)).toBe(expected);
});

test.each([
  ['src/new/a.ts', true],
  ['../result/result.json', true],
  ['../project-2/a.ts', false],
  ['up/a.ts', false],
  ['~/a.ts', false],
  ['.git/hooks/pre-commit', false],
])('writing %s: %s', (path, expected) => {
  expect(isAllowed({ tool: 'write', kind: 'edit', subject: path }, allowance)).toBe(expected);
});
