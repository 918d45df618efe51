import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { changedFiles, changedTexts, diffOf } from './changes';
import { recover, undo } from './undo';

/** A repository, and as much of a run in it as these functions read. */
function scene() {
  const world = makeWorld({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const repository = { root: world.project, prefix: '', branch: 'main', hasIdentity: true };
  const state = { spec: { id: 'run-1', title: 'The plan', repository }, changes: [], jobs: [] };
  const commit = (files, ...removed) => {
    const before = world.git('rev-parse', 'HEAD');
    world.write(files);
    if (removed.length) world.git('rm', '-q', ...removed);
    world.git('add', '-A');
    world.git('commit', '-qm', 'A change');
    return { before, after: world.git('rev-parse', 'HEAD') };
  };
  const onBranch = (...change) => {
    world.git('switch', '-qc', 'ralph/task');
    const { before: base, after: files } = commit(...change);
    world.git('switch', '-q', 'main');
    return { branch: 'ralph/task', changes: [], work: { base, commits: [], start: base, files } };
  };
  const look = () => [
    world.git('rev-parse', 'HEAD'),
    world.git('status', '--porcelain'),
    world.git('diff'),
    world.git('worktree', 'list'),
  ];
  return { world, commit, onBranch, look, context: { state, runFolder: world.notes, env: world.env } };
}

test("a diff holds what a task landed and what it did not, and nobody else's work", async () => {
  const { commit, onBranch, context } = scene();
  const landed = commit({ 'a.txt': 'landed\n' });
  const task = { ...onBranch({ 'café.txt': 'unlanded\n' }), changes: [landed] };
  commit({ 'b.txt': 'theirs\n' });
  const { patch, cut } = await diffOf({ ...context, task });
  expect([patch.match(/^[+-]\w+$/gm), cut]).toEqual([['-a', '+landed', '+unlanded'], false]);
  const files = await changedFiles({ ...context, task });
  expect(files.map(({ path }) => path)).toEqual(['a.txt', 'café.txt']);
  expect(await Promise.all(files.map((file) => changedTexts(context, file)))).toEqual([
    { kind: 'text', before: 'a\n', after: 'landed\n' },
    { kind: 'text', before: '', after: 'unlanded\n' },
  ]);
});

test('two changes to a file are one, unless somebody else changed it in between', async () => {
  const { commit, context } = scene();
  const first = commit({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
  commit({ 'b.txt': 'theirs\n' });
  const task = { changes: [first, commit({ 'a.txt': 'two\n', 'b.txt': 'two\n' })] };
  const texts = await Promise.all(
    (await changedFiles({ ...context, task })).map((file) => changedTexts(context, file)),
  );
  expect(texts.map(({ before, after }) => before + after)).toEqual(['a\ntwo\n', 'b\none\n', 'theirs\ntwo\n']);
});

test('moved, large and binary files are told apart, and a deleted branch is named', async () => {
  const { commit, context } = scene();
  const change = commit({ ':moved\t.txt': 'a\n', big: 'line\n'.repeat(300_000), image: 'a\0b' }, 'a.txt');
  const [moved, big, image] = await changedFiles({ ...context, task: { changes: [change] } });
  expect(moved).toMatchObject({ path: ':moved\t.txt', movedFrom: 'a.txt' });
  expect([big.lines, image.lines]).toEqual([{ added: 300_000, removed: 0 }, undefined]);
  expect(await changedTexts(context, big)).toEqual({ kind: 'large', bytes: 1_500_000 });
  expect(await changedTexts(context, image)).toEqual({ kind: 'binary', bytes: 3 });
  const { patch, cut } = await diffOf({ ...context, task: { changes: [change] } });
  expect([patch.length, cut]).toEqual([2 ** 20, true]);
  const task = { changes: [], branch: 'ralph/gone' };
  await expect(recover({ ...context, task })).rejects.toThrow('ralph/gone no longer exists');
});

test('recovered work arrives byte for byte and uncommitted, beside the edits that were there', async () => {
  const { world, onBranch, context } = scene();
  const files = { 'new folder/binary': '\0\x01\x02', 'windows.txt': 'one \r\ntwo\r\n', 'run.sh': '#!/bin/sh\n' };
  const task = onBranch(files, 'a.txt');
  world.write({ 'b.txt': 'mine\n' });
  await recover({ ...context, task });
  for (const [name, text] of Object.entries({ ...files, 'b.txt': 'mine\n' })) expect(world.read(name)).toBe(text);
  expect(existsSync(join(world.project, 'a.txt'))).toBe(false);
  expect([world.git('log', '--format=%s'), world.git('diff', '--cached')]).toEqual(['Start', '']);
});

test.each(['a.txt', 'new.txt'])(
  "work that clashes with the person's %s is not copied, not even in part",
  async (name) => {
    const { world, onBranch, look, context } = scene();
    const task = onBranch({ 'a.txt': 'agent\n', 'b.txt': 'agent\n', 'new.txt': 'agent\n' });
    world.write({ [name]: 'mine\n' });
    const before = look();
    await expect(recover({ ...context, task })).rejects.toThrow(/nothing was copied.*stays kept apart/);
    expect([look(), world.read(name)]).toEqual([before, 'mine\n']);
  },
);

test("an undo is one new commit that spares the person's commits and edits, also across a merge", async () => {
  const { world, commit, onBranch, context } = scene();
  const first = commit({ 'a.txt': 'first\n' });
  onBranch({ 'a.txt': 'second\n', 'new.txt': 'new\n' }, 'b.txt');
  const { after: theirs } = commit({ 'theirs.txt': 'theirs\n' });
  world.git('merge', '-q', '--no-edit', 'ralph/task');
  const head = world.git('rev-parse', 'HEAD');
  context.state.changes = [first, { before: theirs, after: head }];
  world.write({ 'README.md': 'mine\n' });

  expect(await undo(context)).toBe(world.git('rev-parse', 'HEAD'));
  expect(world.git('log', '-1', '--format=%P %s')).toBe(`${head} Undo "The plan"`);
  expect(world.git('diff', '--name-status', first.before)).toBe('M\tREADME.md\nA\ttheirs.txt');
  expect([world.git('status', '--porcelain'), world.git('worktree', 'list')]).toEqual([
    ' M README.md',
    expect.not.stringContaining('\n'),
  ]);
});

test.each([
  ['later work changed the same lines', ({ commit }) => commit({ 'a.txt': 'mine\n' })],
  ['your own edits are in the way', ({ world }) => world.write({ 'a.txt': 'mine\n' })],
])('an undo changes nothing when %s', async (cause, interfere) => {
  const made = scene();
  made.context.state.changes = [made.commit({ 'a.txt': 'agent\n' }), made.commit({ 'b.txt': 'agent\n' })];
  interfere(made);
  const before = made.look();
  await expect(undo(made.context)).rejects.toThrow(cause);
  expect(made.look()).toEqual(before);
});
