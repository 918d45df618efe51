import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { readTaskConfig, saveTaskConfig } from './task-config';

const FILE = '.ralph/config.yaml';
const DEFAULTS = { maxRetries: 3, retryDelayMs: 5000, maxParallel: 3, projectContext: '' };
const CLEAN = '# Ours\nmaxRetries: 0\ntimeoutMs: 600000\nprojectContext: |\n  A shop.\n  Use tabs.\ntheirs: kept\n';
const READ = { ...DEFAULTS, maxRetries: 0, timeoutMs: 600_000, projectContext: 'A shop.\nUse tabs.\n' };

const worldWith = (text?: string) => makeWorld(text === undefined ? {} : { [FILE]: text }, { git: false });
const read = (text?: string) => readTaskConfig(worldWith(text).project);

test.each([undefined, '', '# Nothing yet\n', 'maxParallel:\n'])('%j gives the defaults', (text) => {
  expect(read(text)).toEqual(DEFAULTS);
});

const SAVED = Object.entries({
  clean: CLEAN,
  'with a BOM and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
  'with CR': CLEAN.replaceAll('\n', '\r'),
  'with other spellings': CLEAN.replace('maxRetries: 0', 'MAX_RETRIES: "0"').replace('600000', '10m'),
});

test.each(SAVED)('a file %s is read, and saved with all else kept', (_, text) => {
  const world = worldWith(text);
  expect(readTaskConfig(world.project)).toEqual(READ);
  saveTaskConfig(world.project, READ);
  expect(world.read(FILE)).toBe(text);

  const changed = { ...READ, maxRetries: 7, setupCommand: 'echo "a: b" # c' };
  saveTaskConfig(world.project, changed);
  expect(readTaskConfig(world.project)).toEqual(changed);
  expect(world.read(FILE)).toMatch(/# Ours\s+max_?retries: 7.*theirs: kept/is);
  expect(world.read(FILE).includes('\r\n')).toBe(text.includes('\r\n'));
});

test.each([
  ['maxRetries: 1\nmaxParallel: 0\n', /line 2: maxParallel/],
  ['maxRetries: many\n', /line 1: maxRetries/],
  ['\ntimeoutMs: 1h banana\n', /line 2: timeoutMs/],
  ['maxRetries: 1\nmaxRetries: 2\n', /line 2: .*repeated/],
  ['# Pasted\nmaxRetries:\u00a01\nmaxParallel: 2\n', /line 2: .*no-break space/],
  ['- maxRetries\n', /line 1: .*expected object/],
])('%j is refused, and never saved over', (text, message) => {
  const world = worldWith(text);
  expect(() => readTaskConfig(world.project)).toThrow(message);
  expect(() => saveTaskConfig(world.project, READ)).toThrow(FILE);
  expect(world.read(FILE)).toBe(text);
});

test('a first save writes only what differs from the defaults, and no path that leaves the project', () => {
  const world = worldWith();
  saveTaskConfig(world.project, { ...DEFAULTS, maxParallel: 8 });
  expect(() => saveTaskConfig(world.project, { ...DEFAULTS, copyFiles: ['../notes'] })).toThrow('outside the project');
  expect(world.read(FILE)).toBe('maxParallel: 8\n');
});
