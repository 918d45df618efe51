// Before the first agent: checks that cannot run, and tests that fail already.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN_SUM, NPM_SUM } from '../support/world';
import { loop } from './delivery';
import { hasNote, MEND_SUM, makeWorld, tasksRun, taskWorld } from './fixtures';
import { attempt, checksRun, json, MEND, nodeTest, PREAMBLE, resume, sumWorld } from './proving';

test('a missing program is named once for all tasks, before any agent starts', async () => {
  const world = taskWorld(['1', '2']);
  world.env.PATH += `:${world.notes}`;
  const asked = await json(world, tasksRun(world.agent('touch $RALPH_ITEM; finish'), 'judge --all'));
  expect([asked.code, hasNote(world, 'turns')]).toEqual([3, false]);
  expect(asked.tasks.flatMap((task) => task.question ?? [])).toEqual([
    expect.stringMatching(/judge is missing.*Install it/),
  ]);
  world.write({ judge: '#!/bin/sh\n' }, world.notes);
  expect(await resume(world)).toMatchObject({ code: 0, verified: true });

  rmSync(join(world.notes, 'judge'));
  const later = await json(world, loop(world, 'touch a', '--verify-command', 'judge --all'));
  expect([later.code, world.turns().length]).toEqual([3, 2]);
});

test('a program that goes missing during the run uses no further try', async () => {
  const world = makeWorld();
  world.env.PATH += `:${world.notes}`;
  world.write({ judge: '#!/bin/sh\n' }, world.notes);
  expect((await json(world, loop(world, 'touch a; rm "$NOTES/judge"', '--verify-command', 'judge'))).code).toBe(3);
  world.write({ judge: '#!/bin/sh\n' }, world.notes);
  expect([(await resume(world)).verified, world.turns().length]).toEqual([true, 1]);
});

test('a script that the task is to write may be missing', async () => {
  const world = makeWorld();
  const agent = world.agent("printf '#!/bin/sh\\n' > hello.sh; chmod +x hello.sh; finish");
  const { code } = await json(world, [
    'loop',
    'Write hello.sh',
    '--agent-command',
    agent,
    '--verify-command',
    './hello.sh',
  ]);
  expect(code).toBe(0);
});

test.each([
  ['../beside/data.txt', /\.\.\/beside \(it lies outside the project\)\nChoose to work in your folder/],
  ['dist/data.txt', /dist \(it is build output.*\nHave the check's command build it/],
])(
  'a check that needs %s from the folder is named with its remedy, and the folder is not run in',
  async (path, words) => {
    const world = makeWorld({ '.gitignore': 'dist/\n', 'check.sh': `touch wrote; test -e ${path}\n` });
    world.write({ [path]: '' });
    const { code, task } = await json(world, loop(world, 'touch a', '--verify-command', 'sh check.sh'));
    expect([code, task.question, hasNote(world, 'turns'), world.git('status', '--porcelain')]).toEqual([
      3,
      expect.stringMatching(words),
      false,
      '',
    ]);
  },
);

test('the baseline is kept for the next run on the same commit', async () => {
  const world = sumWorld();
  await attempt(world, MEND, '--deliver', 'branch');
  expect([(await attempt(world, MEND, '--deliver', 'branch')).proof.level, checksRun(world)]).toEqual(['proven', 3]);
});

test("a failure that was the computer's proves nothing once it is mended", async () => {
  const world = makeWorld();
  const args = loop(world, 'touch a', '--verify-command', 'test -e "$NOTES/database"', '--max-iterations', '1');
  expect((await json(world, args)).code).toBe(1);
  world.write({ database: '' }, world.notes);
  expect((await json(world, args)).proof.level).toBe('checked');
});

const withOldFailure = () => sumWorld({ 'test/old.test.js': PREAMBLE + nodeTest('long broken', '1, 2') });

test('a test that failed before is asked about, and may go on failing', async () => {
  const world = withOldFailure();
  const asked = await attempt(world, MEND);
  expect([asked.code, asked.failingBefore.sort(), world.turns().length]).toEqual([3, ['adds', 'long broken'], 2]);
  const { verified, proof } = await resume(world, '--answer', 'yes');
  expect([verified, proof.fixed, proof.excused, world.turns().length]).toEqual([
    true,
    ['adds'],
    [expect.stringContaining('long broken')],
    2,
  ]);
});

test('only the tests that failed before are excused', async () => {
  const world = withOldFailure();
  const { code } = await attempt(
    world,
    `${MEND}; [ $RALPH_VISIT = 1 ] && sed -i 's/a \\* 2/a/' sum.js || sed -i 's/=> a;/=> a * 2;/' sum.js`,
    '--excuse-failing',
  );
  expect([code, world.turns().length]).toEqual([0, 2]);
  expect(world.note('prompt-task-2')).toContain('Failed: doubles');
});

test("dependencies that a commit declares are installed for its check, and those that cannot be are the agent's to mend", async () => {
  const world = makeWorld({ ...NPM_SUM, '.gitignore': 'node_modules/\n' });
  world.write(
    { 'five/package.json': '{"name":"five","version":"1.0.0"}', 'five/index.js': 'module.exports = 5;' },
    world.notes,
  );
  const declare = (path) => `npm pkg set dependencies.five="file:${path}"`;
  const script = `if [ $RALPH_VISIT = 1 ]; then ${declare(join(world.notes, 'none.tgz'))}; else ${declare(join(world.notes, 'five'))}; fi
    echo 'exports.add = () => require("five");' > sum.js`;
  expect((await json(world, loop(world, script))).proof.level).toBe('proven');
  expect(world.note('prompt-task-2')).toContain('cannot be installed');
});

test('any other check can name a JUnit file', async () => {
  const junit = (inner) => `<testsuite><testcase name="adds">${inner}</testcase></testsuite>`;
  const world = makeWorld({
    ...BROKEN_SUM,
    'check.sh': `if node test.js; then echo '${junit('')}'; else echo '${junit('<failure/>')}'; false; fi > out.xml\n`,
  });
  const { proof } = await json(world, loop(world, MEND_SUM, '--verify-command', 'sh check.sh', '--junit', 'out.xml'));
  expect(proof.fixed).toEqual(['adds']);
});

test('a run that has failed on old tests goes on once they are excused, with no further try', async () => {
  const world = withOldFailure();
  expect((await attempt(world, MEND, '--max-iterations', '1')).code).toBe(1);
  expect([(await resume(world, '--excuse-failing')).verified, world.turns().length]).toEqual([true, 1]);
});
