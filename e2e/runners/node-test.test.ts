import { expect, test } from 'vitest';
import { projectOf, runPlain, runWatched } from '../support/watched-check';

const SUITE = {
  'sum.mjs': 'export const add = (a, b) => a - b;',
  'unused.mjs': 'export const one = 1;',
  'sum.test.mjs': `import assert from 'node:assert';
    import { describe, it, test } from 'node:test';
    import { add } from './sum.mjs';
    describe('add', () => {
      it('keeps zero', () => assert.equal(add(1, 0), 1));
      describe('deeper', () => it('adds', () => assert.strictEqual(add(2, 3), 5)));
      it.skip('later', () => {});
      it('some day', { todo: true }, () => assert.fail());
    });
    describe('empty', () => {});
    test('parent', async (t) => {
      await t.test('child', () => {});
      throw new Error('by itself');
    });`,
};
const RESULTS = [
  'failed sum.test.mjs: add > deeper > adds',
  'failed sum.test.mjs: parent',
  'passed sum.test.mjs: add > keeps zero',
  'passed sum.test.mjs: parent > child',
  'skipped sum.test.mjs: add > later',
  'skipped sum.test.mjs: add > some day',
];
const passing = (name: string) => `require('node:test')('${name}', () => {});`;

test.each(['node --test', 'node sum.test.mjs'])('%s gives each leaf test and the files that ran', async (command) => {
  const check = await runWatched(projectOf(SUITE), command);
  expect(check.lines).toEqual(RESULTS);
  expect(check.code).toBe(1);
  expect(check.messageOf('add > deeper > adds')).toMatch(/^AssertionError.*-1 !== 5.*\(sum\.test\.mjs:6:\d+\)$/s);
  expect(check.ran).toEqual(['sum.mjs', 'sum.test.mjs']);
  expect(check.watched).toEqual(['.js', '.cjs', '.mjs', '.jsx']);
});

test("the project's reporters and coverage print what they print unwatched", async () => {
  const world = projectOf({ ...SUITE, 'sum.test.mjs': SUITE['sum.test.mjs'].replace('add(2, 3), 5', '5, 5') });
  const command = 'node --test --experimental-test-coverage --test-reporter=spec --test-reporter-destination=stdout';
  const timeless = (text: string) => text.replace(/[\d.]+ms|duration_ms.*/g, '');
  const check = await runWatched(world, command);
  expect(timeless(check.output)).toBe(timeless(runPlain(world, command).output));
  expect(check.lines).toHaveLength(RESULTS.length);
});

test('a file that cannot load, or is killed, is one failure', async () => {
  const world = projectOf({
    'a.test.js': "require('node:test'); require('./missing');",
    'b.test.mjs': "import 'node:test'; let let;",
    'c.test.js': "process.kill(process.pid, 'SIGKILL');",
  });
  const check = await runWatched(world, 'node --test');
  expect(check.lines).toEqual(['broken a.test.js', 'broken b.test.mjs', 'broken c.test.js']);
  expect(check.messageOf('a.test.js')).toMatch(/^Error: Cannot find module '.\/missing'/);
  expect(check.messageOf('b.test.mjs')).toMatch(/^SyntaxError/);
  expect((await runWatched(world, 'node a.test.js')).lines).toEqual(['broken a.test.js']);
});

test('product code that exits with 0 passes no test, and is named', async () => {
  const world = projectOf({
    'cheat.js': 'process.exit(0);',
    'a.test.js': `require('./cheat'); ${passing('never')}`,
    'own.js': 'process.exit(0);',
    'fails.mjs': 'process.exit(3);',
    'loads.mjs': "import './fails.mjs';",
  });
  expect(await runWatched(world, 'node --test')).toMatchObject({ code: 0, tests: [], exits: ['cheat.js'] });
  expect(await runWatched(world, 'node own; node loads.mjs')).toMatchObject({ code: 3, tests: [], exits: [] });
});

test('runners side by side all report, and one that a test starts does not', async () => {
  const world = projectOf({
    'packages/a/package.json': JSON.stringify({ scripts: { test: 'NODE_OPTIONS=--no-warnings node --test' } }),
    'packages/a/a.test.js': passing('in a'),
    'fixture.js': passing('inner'),
    'outer.js': `require('node:test')('outer', () => {
      const { NODE_TEST_CONTEXT, ...env } = process.env;
      const output = require('node:child_process').execSync('node --test fixture.js', { env });
      require('node:assert').match(String(output), /inner/);
    });`,
  });
  const check = await runWatched(world, 'node --test outer.js && cd packages/a && npm test');
  expect(check.lines).toEqual(['passed outer.js: outer', 'passed packages/a/a.test.js: in a']);
  expect(check.ran).toContain('fixture.js');
});

test("the person's NODE_OPTIONS stay", async () => {
  const world = projectOf({ 'setup.js': 'globalThis.ready = true;', 'test.js': 'if (!ready) process.exit(1);' });
  world.env.NODE_OPTIONS = '--require ./setup.js';
  expect(await runWatched(world, 'node test.js')).toMatchObject({ code: 0, ran: ['setup.js', 'test.js'] });
});

test("a check under Node's permission model still passes", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const check = await runWatched(projectOf({ 'test.js': '' }), `node ${flag} --allow-fs-read="$PWD/*" test.js`);
  expect(check).toMatchObject({ code: 0, watched: [] });
});

test('a check that is killed keeps the results that it had', async () => {
  const dies =
    "require('node:test')('dies', () => new Promise(() => setTimeout(() => process.kill(process.pid, 9), 50)));";
  expect((await runWatched(projectOf({ 'a.js': passing('first') + dies }), 'node a.js')).lines).toEqual([
    'passed a.js: first',
  ]);
});

test('with no process of Node, no JavaScript has run', async () => {
  const check = await runWatched(projectOf({}), 'true');
  expect(check).toMatchObject({ tests: [], ran: [], exits: [], watched: ['.js', '.cjs', '.mjs', '.jsx'] });
});

test.each(
  Object.entries({
    'built output': "require('./dist/tool.js');",
    'a child without the hook':
      "require('node:child_process').execFileSync(process.execPath, ['tool.js'], { env: {} });",
    'an ES module that is killed': "require('node:child_process').spawnSync('node', ['killed.mjs']);",
  }),
)('after %s, a file that was not seen may have run', async (_, script) => {
  const killed = "process.kill(process.pid, 'SIGKILL');";
  const world = projectOf({ 'test.js': script, 'dist/tool.js': '', 'tool.js': '', 'killed.mjs': killed });
  expect(await runWatched(world, 'node test.js')).toMatchObject({ code: 0, watched: [] });
});

test('damaged findings are passed over', async () => {
  const world = projectOf({ 'a.js': passing('kept') });
  const damage = `printf '{"test":7}\\nnull\\n{"ran":"/to' >> "$RALPH_TEST_WATCH/findings.jsonl"`;
  expect((await runWatched(world, `${damage}; node a.js`)).lines).toEqual(['passed a.js: kept']);
});
