// What an agent does in its copy with git, with links and with the person's private files.
import { existsSync, mkdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { loop, shown } from './delivery';
import { MEND_SUM, makeWorld, tasksRun, taskWorld } from './fixtures';

const direct = ['--verify-command', 'node test.js'];

test.each([
  ['stashes it', `${MEND_SUM}; touch new.js; git stash -uq`],
  [
    'commits it on a branch and leaves that',
    `git switch -qc fix; ${MEND_SUM}; touch new.js; git add *.js; git commit -qm Fix; git switch -q -`,
  ],
  ["does it on another of the person's branches", `git switch -q feature; ${MEND_SUM}; touch new.js`],
])('the work lands, and nothing else, where the agent %s', async (_, script) => {
  const world = makeWorld(BROKEN_SUM);
  world.git('switch', '-qc', 'feature');
  world.write({ 'unreleased.js': '' });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Not for main');
  world.git('switch', '-q', 'main');
  world.write({ 'README.md': 'mine\n' });
  expect((await run(world, loop(world, script, ...direct))).code).toBe(0);
  expect([shown(world), world.git('status', '--porcelain'), world.turns().length]).toEqual([
    'new.js\nsum.js',
    ' M README.md',
    1,
  ]);
});

test('a file that the agent takes out of git leaves the commit, and can stay in the folder', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'local.json': 'one\n' });
  const script = `${MEND_SUM}; echo local.json > .gitignore; git rm -q --cached local.json`;
  expect((await run(world, loop(world, script, ...direct))).code).toBe(3);
  expect((await run(world, ['resume', '--choose', '1'])).code).toBe(0);
  expect([world.git('ls-files', 'local.json'), world.read('local.json'), world.git('status', '--porcelain')]).toEqual([
    '',
    'one\n',
    '',
  ]);
});

test("the person's ignored file is not committed when its folder moves out from under the rule", async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'app/index.js': '', '.gitignore': 'app/local.json\n' });
  world.write({ 'app/local.json': 'private\n' });
  expect(await run(world, loop(world, `${MEND_SUM}; git mv app server`, ...direct))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('server/local.json'),
  });
  expect((await run(world, ['resume', '--refuse'])).code).toBe(0);
  expect([shown(world), world.read('app/local.json')]).toEqual(['app/index.js\nserver/index.js\nsum.js', 'private\n']);
});

test("a link among the private copies does not lead to the person's folder", async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'data/\n' });
  world.write({ 'data/v1.csv': 'mine\n' });
  symlinkSync(join(world.project, 'data/v1.csv'), join(world.project, 'data/current.csv'));
  await run(world, loop(world, `${MEND_SUM}; echo agent > data/current.csv`, ...direct));
  expect(world.read('data/v1.csv')).toBe('mine\n');
});

test('a folder can become a link', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'docs/a.md': 'a\n' });
  expect((await run(world, loop(world, `${MEND_SUM}; mv docs manual; ln -s manual docs`, ...direct))).code).toBe(0);
  expect([
    readlinkSync(join(world.project, 'docs')),
    world.read('manual/a.md'),
    world.git('status', '--porcelain'),
  ]).toEqual(['manual', 'a\n', '']);
});

test("a folder that holds an ignored file of the person's does not become a file", async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'conf/a.js': '', '.gitignore': '*.local\n' });
  world.write({ 'conf/mine.local': 'mine\n' });
  const { code, output } = await run(world, loop(world, `${MEND_SUM}; rm -r conf; echo file > conf`, ...direct));
  expect([code, world.read('conf/mine.local')]).toEqual([3, 'mine\n']);
  expect(output).toContain('Your own conf/mine.local stands where the work needs conf');
});

test('a file in an ignored build folder is asked about if the agent made nothing else', async () => {
  const world = makeWorld({ '.gitignore': 'build/\n' });
  expect(
    await run(world, loop(world, 'mkdir build; echo x > build/release.sh', '--verify-command', 'true')),
  ).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('build/release.sh (the project is set to ignore it)'),
  });
});

test('a hook cannot push the commit that it sees in the copy', async () => {
  const world = makeWorld(BROKEN_SUM);
  const remote = join(world.dir, 'remote.git');
  mkdirSync(remote);
  world.git('init', '-q', '--bare', remote);
  world.git('remote', 'add', 'origin', remote);
  world.write({ '.git/hooks/post-commit': '#!/bin/sh\ntouch "$NOTES/hooked"; git push -q origin HEAD\n' });
  expect((await run(world, loop(world, MEND_SUM, ...direct))).code).toBe(0);
  expect([existsSync(join(world.notes, 'hooked')), world.git('ls-remote', 'origin')]).toEqual([true, '']);
});

test('what an agent adds to the task file is kept and named', async () => {
  const world = taskWorld(['01']);
  const { output } = await run(world, tasksRun(world.agent('touch a; echo "- [ ] 02: More" >> tasks.md; finish')));
  const kept = /Its version is kept as (.+tasks\.md)\./.exec(output)?.[1];
  expect([readFileSync(kept, 'utf8').includes('02: More'), world.read('tasks.md').includes('02')]).toEqual([
    true,
    false,
  ]);
});
