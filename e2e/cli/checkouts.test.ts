// Repositories as people really have them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { sampled } from '../support/sweep';
import { BROKEN_SUM, type World } from '../support/world';
import { loop } from './delivery';
import { MEND_SUM, makeWorld } from './fixtures';

const FILE_PROTOCOL = ['-c', 'protocol.file.allow=always'];

/** Each makes a checkout of the world's project in `there`. */
const CHECKOUTS: Record<string, (world: World, there: string) => unknown> = {
  'a linked worktree': (world, there) => world.git('worktree', 'add', '-q', '-b', 'other', there),
  'a shallow clone': (world, there) => world.git('clone', '-q', '--depth=1', `file://${world.project}`, there),
  'a submodule': (world, there) => {
    world.git('init', '-q', join(there, '..'));
    world.git('-C', join(there, '..'), ...FILE_PROTOCOL, 'submodule', 'add', '-q', world.project, 'there');
  },
  'a sparse checkout': (world, there) => {
    world.git('clone', '-q', world.project, there);
    world.git('-C', there, 'sparse-checkout', 'set', 'src');
  },
  'a repository of SHA-256 with a split index': (world, there) => {
    world.git('init', '-q', '--object-format=sha256', there);
    world.git('-C', there, 'config', 'core.splitIndex', 'true');
    world.write({ ...BROKEN_SUM, 'docs/a.md': 'a\n' }, there);
    world.git('-C', there, 'add', '-A');
    world.git('-C', there, 'commit', '-qm', 'Start');
  },
};

test.each(sampled(Object.keys(CHECKOUTS)))(
  "a task is delivered to %s, under the person's edit and in their name",
  async (kind) => {
    const world = makeWorld({ ...BROKEN_SUM, 'docs/a.md': 'a\n' });
    world.git('commit', '-q', '--allow-empty', '-m', 'More history');
    world.git('config', '--remove-section', 'user');
    world.write(
      {
        '.gitconfig': `[includeIf "gitdir:${world.dir}/"]\npath = work.gitconfig\n`,
        'work.gitconfig': '[user]\nname = At work\nemail = work@example.invalid\n',
      },
      world.env.HOME,
    );
    const cwd = join(world.dir, 'outer', 'there');
    CHECKOUTS[kind](world, cwd);
    const git = (...args) => world.git('-C', cwd, ...args);
    const lines = `${BROKEN_SUM['test.js']}\n\n`;
    writeFileSync(join(cwd, 'test.js'), `${lines}// mine\n`);

    const script = `git stash -q; git reset -q --hard; git log > /dev/null || exit; ${MEND_SUM}; echo b >> docs/a.md; sed -i '1i // agent' test.js`;
    const { code, output } = await run(world, loop(world, script), { cwd });
    expect(code, output).toBe(0);
    expect(git('show', '--name-only', '--format=%an')).toBe('At work\n\ndocs/a.md\nsum.js\ntest.js');
    expect([git('status', '--porcelain'), git('stash', 'list')]).toEqual([' M test.js', '']);
    expect(readFileSync(join(cwd, 'test.js'), 'utf8')).toBe(`// agent\n${lines}// mine\n`);
    expect(existsSync(join(cwd, 'docs'))).toBe(kind !== 'a sparse checkout');
  },
);

test('an edit that git has been told to overlook is not written over', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.git('update-index', '--skip-worktree', 'README.md');
  world.git('update-index', '--assume-unchanged', 'sum.js');
  world.write({ 'README.md': 'mine\n', 'sum.js': '// mine\n' });
  for (const script of [MEND_SUM, 'echo agent > README.md'])
    expect((await run(world, loop(world, script, '--verify-command', 'true'))).code).toBe(3);
  expect([world.read('README.md'), world.read('sum.js')]).toEqual(['mine\n', '// mine\n']);
});

test('commits are signed where the person has theirs signed', async () => {
  const world = makeWorld(BROKEN_SUM);
  const signer =
    '#!/bin/sh\ncat > /dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; printf -- "-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n"\n';
  world.write({ signer }, world.dir);
  world.git('config', 'gpg.program', join(world.dir, 'signer'));
  world.git('config', 'commit.gpgSign', 'true');
  expect((await run(world, loop(world))).code).toBe(0);
  expect(world.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig -----BEGIN PGP SIGNATURE-----');
});

test('a file can become a folder, a folder a file, and a script executable', async () => {
  const world = makeWorld({ ...BROKEN_SUM, a: 'a\n', 'b/c': 'c\n', 'run.sh': 'true\n' });
  const script = `${MEND_SUM}; rm -r a b; mkdir a; echo x > a/x; echo b > b; chmod +x run.sh; ln -s sum.js link`;
  expect((await run(world, loop(world, script))).code).toBe(0);
  expect([world.read('a/x'), world.read('b'), world.read('link'), world.git('status', '--porcelain')]).toEqual([
    'x\n',
    'b\n',
    world.read('sum.js'),
    '',
  ]);
  expect(world.git('ls-tree', 'HEAD', 'run.sh')).toMatch(/^100755/);
  expect((await run(world, ['undo'])).code).toBe(0);
  expect([world.read('a'), world.read('b/c'), world.git('status', '--porcelain')]).toEqual(['a\n', 'c\n', '']);
  expect((await run(world, loop(world, `${MEND_SUM}; cat a b/c > "$NOTES/seen"; rm -rf .git`))).code).toBe(0);
  expect(world.note('seen')).toBe('a\nc\n');
});
