import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { currentBranch, revision, wasWrittenByGit } from './refs';

test('refs read as git reads them: loose, packed, aliased and detached, in a linked worktree too', async () => {
  const world = makeWorld();
  const linked = join(world.dir, 'linked');
  world.git('worktree', 'add', '-q', '-b', 'side/één', linked);
  const steps = [
    ['commit', '--allow-empty', '-m', 'Loose'],
    ['pack-refs', '--all'],
    ['-C', linked, 'commit', '--allow-empty', '-m', 'Loose again, over a packed one'],
    ['symbolic-ref', 'refs/heads/alias', 'refs/heads/main'],
    ['symbolic-ref', 'HEAD', 'refs/heads/alias'],
    ['-C', linked, 'switch', '--detach', 'main'],
  ];
  for (const step of steps) {
    world.git(...step);
    for (const cwd of [world.project, linked]) {
      const checkout = { cwd, env: world.env };
      const ask = (...args) => world.git('-C', cwd, 'rev-parse', ...args);
      expect(await currentBranch(checkout)).toBe(ask('--symbolic-full-name', 'HEAD').replace(/^HEAD$/, ''));
      for (const name of ['HEAD', 'refs/heads/main', 'refs/heads/side/één'])
        expect(await revision(checkout, name)).toBe(ask(name));
      expect(await revision(checkout, 'refs/heads/side')).toBeUndefined();
    }
  }
});

test('a file that a stash wrote is known by its time, and one of another time is not', async () => {
  const world = makeWorld({ 'a.txt': 'old\n' });
  const checkout = { cwd: world.project, env: world.env };
  world.write({ 'a.txt': 'new\n' });
  expect(await wasWrittenByGit(checkout, Date.now() - 1000)).toBe(false);
  world.git('stash');
  const at = statSync(join(world.project, 'a.txt')).mtimeMs;
  expect([await wasWrittenByGit(checkout, at), await wasWrittenByGit(checkout, at + 5000)]).toEqual([true, false]);
});
