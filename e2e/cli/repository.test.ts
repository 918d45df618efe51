import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, runFolders } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { loop } from './delivery';
import { MEND_SUM, makeWorld, subjects } from './fixtures';

test('without a repository the work is checked and put in the folder', async () => {
  const world = makeWorld(BROKEN_SUM, { git: false });
  const { code, stdout } = await run(world, loop(world));
  expect(code).toBe(0);
  expect(stdout).toMatch(/not a git repository.*To get commits, start one.*is working.*Done and verified/s);
});

test('a repository with no commit is named, and none is made for the person', async () => {
  const world = makeWorld(BROKEN_SUM, { git: false });
  world.git('init', '-q');
  expect(await run(world, loop(world))).toMatchObject({ code: 0, stdout: expect.stringContaining('no commit yet') });
  expect(world.git('rev-list', '--all')).toBe('');
});

test('without a git identity the commit is signed by the app', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.git('config', '--remove-section', 'user');
  expect(await run(world, loop(world))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('signed "Ralph Studio"'),
  });
  expect(world.git('log', '-1', '--format=%an %s')).toBe('Ralph Studio Fix add');
});

test('a failing commit hook goes back to the agent, and is never bypassed', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\n[ -e CHANGES ] || { echo "Add a CHANGES file"; exit 1; }\n' });
  const script = `${MEND_SUM}; grep -q 'Add a CHANGES file' "$NOTES/prompt-task-$RALPH_VISIT" && touch CHANGES`;
  expect((await run(world, loop(world, script, '--max-iterations', '1'))).code).toBe(1);
  expect(subjects(world)).toEqual(['Start']);
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.git('show', '--format=', '--name-only')).toBe('CHANGES\nsum.js');
});

test('a detached head is refused with its remedy, before any agent starts', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.git('checkout', '-q', '--detach');
  expect(await run(world, loop(world))).toMatchObject({ code: 2, stderr: expect.stringContaining('Start a branch') });
  expect(runFolders(world)).toEqual([]);

  world.git('branch', 'work-1');
  world.write({ 'README.md': 'mine\n' });
  const [api, { project }] = [connect(world), world];
  await api.repository.startBranch({ project });
  await api.repository.startBranch({ project });
  expect(await api.projects.read({ project })).toMatchObject({ branch: 'work-2', obstacle: undefined });
  expect([world.git('rev-parse', 'HEAD'), world.read('README.md')]).toEqual([world.git('rev-parse', 'main'), 'mine\n']);
});

test('files with odd names are committed and moved, beside edits with odd names', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'staged.txt': 'a\n', 'old.txt': 'a\n' });
  world.write({ 'README.md': 'mine\n', 'staged.txt': 'mine\n', 'notes/[new] "a\\b"\n.txt': 'mine\n' });
  world.git('add', 'staged.txt');
  const script = `${MEND_SUM}; cat notes/* > "$NOTES/seen"; echo x > '*.txt'; echo x > ':(x) é'; git mv old.txt new.txt`;
  expect((await run(world, loop(world, script))).code).toBe(0);
  expect(world.git('-c', 'core.quotePath=false', 'show', '--format=', '--name-only', '--no-renames')).toBe(
    '*.txt\n:(x) é\nnew.txt\nold.txt\nsum.js',
  );
  expect([world.git('status', '--porcelain'), world.note('seen')]).toEqual([
    ' M README.md\nM  staged.txt\n?? notes/',
    'mine\n',
  ]);
});

test('what the person edits while the run is halted stays theirs', async () => {
  const world = makeWorld(BROKEN_SUM);
  await run(world, loop(world, `touch helper.js; [ $RALPH_VISIT = 2 ] && ${MEND_SUM}`, '--max-iterations', '1'));
  world.write({ 'README.md': 'mine\n' });
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.git('show', '--format=', '--name-only')).toBe('helper.js\nsum.js');
});

test('a project in a subfolder of its repository is worked on there, and all that its agent changes is committed', async () => {
  const world = makeWorld(
    Object.fromEntries(Object.entries(BROKEN_SUM).map(([name, text]) => [`packages/sum/${name}`, text])),
  );
  const { code } = await run(world, loop(world, `${MEND_SUM}; touch ../../stray`), {
    cwd: join(world.project, 'packages', 'sum'),
  });
  expect(code).toBe(0);
  expect(world.git('show', '--format=', '--name-only')).toBe('packages/sum/sum.js\nstray');
});

test('views are hidden from git in a subfolder whose name looks like a pattern', async () => {
  const world = makeWorld({ 'app/[id]/tasks.md': '- [ ] Sweep\n' });
  const args = ['tasks', 'run', '--agent-command', world.agent('touch swept; finish')];
  expect((await run(world, args, { cwd: join(world.project, 'app/[id]') })).code).toBe(0);
  expect(world.read('app/[id]/.ralph/progress.json')).toContain('Sweep');
  world.write({ 'app/[id]/.ralph/progress.json.tmp-ralph': '' });
  expect(world.git('ls-files', '--others', '--exclude-standard')).toBe('');
});

test("a repository of another user's is refused with the command that trusts it, also from a folder inside", async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'part/a.txt': '' });
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
  const refusal = expect.stringMatching(/belongs to another user.*safe\.directory '.*my project'\n$/s);
  for (const cwd of [world.project, join(world.project, 'part')])
    expect(await run(world, loop(world), { env, cwd })).toMatchObject({ code: 2, stderr: refusal });
  expect(runFolders(world)).toEqual([]);

  expect((await run(world, loop(world))).code).toBe(0);
  expect(await run(world, ['undo'], { env })).toMatchObject({ code: 2, stderr: refusal });
});
