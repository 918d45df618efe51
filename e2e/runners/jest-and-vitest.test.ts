import { describe, expect, test } from 'vitest';
import { addNodeRunner } from '../support/toolchains';
import { projectOf, runWatched } from '../support/watched-check';

const TESTS = `
  describe('add', () => {
    test('keeps zero', () => expect(add(1, 0)).toBe(1));
    test('adds', () => expect(add(2, 3)).toBe(5));
    test.skip('later', () => {});
    test.todo('some day');
  });
  test('starts another runner', () => {
    expect(String(execSync('node --test fixture.cjs'))).toMatch('inner');
  });`;
const FIXTURE = { 'fixture.cjs': "require('node:test')('inner', () => {});" };
const resultsIn = (ending: string) => [
  `broken broken.test.${ending}`,
  `failed sum.test.${ending}: add > adds`,
  `passed sum.test.${ending}: add > keeps zero`,
  `passed sum.test.${ending}: starts another runner`,
  `skipped sum.test.${ending}: add > later`,
  `skipped sum.test.${ending}: add > some day`,
];

describe('jest', () => {
  function project(files: Record<string, string>) {
    const world = projectOf(files);
    addNodeRunner(world, 'jest');
    world.env.TMPDIR = world.notes;
    return world;
  }

  test("gives each test, beside the project's own reporter and coverage", async () => {
    const world = project({
      ...FIXTURE,
      'package.json': JSON.stringify({
        scripts: { test: 'NODE_OPTIONS=--experimental-vm-modules jest --coverage --colors --maxWorkers=2' },
        jest: { reporters: ['./reporter.js'], collectCoverageFrom: ['sum.js', 'unused.js'] },
      }),
      'reporter.js': "module.exports = class { onRunComplete() { console.log('own reporter'); } };",
      'sum.js': 'exports.add = (a, b) => a - b;',
      'unused.js': 'exports.one = 1;',
      'sum.test.js': `const { add } = require('./sum'); const { execSync } = require('child_process'); ${TESTS}`,
      'broken.test.js': "require('./missing');",
    });
    const check = await runWatched(world, 'npm test');
    expect(check.lines).toEqual(resultsIn('js'));
    expect(check.code).toBe(1);
    expect(check.output).toMatch('own reporter');
    expect(check.output).not.toMatch('Test Suites:');
    expect(check.messageOf('add > adds')).toMatch(/^Error: expect\(received\).*Expected: 5\nReceived: -1/s);
    expect(check.messageOf('broken.test.js')).toMatch("Cannot find module './missing'");
    expect(check.ran).toEqual(['broken.test.js', 'fixture.cjs', 'reporter.js', 'sum.js', 'sum.test.js']);
    expect(check.watched).toContain('.js');
  });

  test('names product code that exits with 0', async () => {
    const world = project({ 'package.json': '{}', 'cheat.js': 'process.exit(0);', 'a.test.js': "require('./cheat');" });
    expect(await runWatched(world, 'jest')).toMatchObject({ code: 0, tests: [], exits: ['cheat.js'] });
  });
});

describe('vitest', () => {
  function project(files: Record<string, string>) {
    const world = projectOf({ 'package.json': '{"type":"module"}', ...files });
    addNodeRunner(world, 'vitest');
    return world;
  }

  test.each(['forks', 'threads'])('gives each test in %s, beside the configured reporter', async (pool) => {
    const world = project({
      ...FIXTURE,
      'vitest.config.ts': `export default { test: { globals: true, reporters: ['tap'], pool: '${pool}' } };`,
      'sum.ts': 'export const add = (a: number, b: number) => a - b;',
      'unused.ts': 'export const one = 1;',
      'sum.test.ts': `import { add } from './sum'; import { execSync } from 'node:child_process'; ${TESTS}`,
      'broken.test.ts': "import './missing';",
    });
    const check = await runWatched(world, 'vitest run');
    expect(check.lines).toEqual(resultsIn('ts'));
    expect(check.code).toBe(1);
    expect(check.output).toMatch('TAP version');
    expect(check.messageOf('add > adds')).toMatch(/^AssertionError: expected -1 to be 5/);
    expect(check.messageOf('broken.test.ts')).toMatch('./missing');
    expect(check.ran).toEqual(['broken.test.ts', 'fixture.cjs', 'sum.test.ts', 'sum.ts', 'vitest.config.ts']);
    expect(check.watched).toEqual(expect.arrayContaining(['.js', '.ts']));
  });

  test('gives failures outside any test', async () => {
    const world = project({
      'hook.test.js':
        "describe('group', () => { beforeAll(() => { throw new Error('no set-up'); }); test('a', () => {}); });",
      'stray.test.js': "test('b', () => { Promise.reject(new Error('stray')); return new Promise(setImmediate); });",
    });
    const check = await runWatched(world, 'vitest run --globals');
    expect(check.lines).toEqual(expect.arrayContaining(['broken stray.test.js', 'failed hook.test.js: group']));
    expect(check.messageOf('group')).toMatch('no set-up');
  });
});
