import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { connect } from './connect';
import { makeWorld } from './fixtures';

function account() {
  const world = makeWorld({}, { git: false });
  world.env.PATH = '/usr/bin:/bin';
  return world;
}

test('a name becomes a folder with a first commit, on an account that git knows nothing of', async () => {
  const world = account();
  const { projects, repository } = connect(world);
  const made = await projects.create({ name: 'Café: in/out' });
  const project = join(world.env.HOME, 'Projects', 'Café in-out');
  expect(made).toMatchObject({ path: project, branch: 'main', lack: 'identity', lacksAgent: true });
  expect(made.notices).toEqual(['Git does not know your name and email, so commits are signed "Ralph Studio".']);
  expect(world.git('-C', project, 'show', 'HEAD:README.md')).toBe('# Café: in/out');
  expect(world.git('-C', project, 'status', '--porcelain')).toBe('');

  const ada = { name: '--Ada "L"', email: 'ada@example.invalid' };
  await expect(repository.introduce({ project, ...ada, name: '<>', isEverywhere: true })).rejects.toThrow(
    'cannot hold',
  );
  await repository.introduce({ project, ...ada, isEverywhere: false });
  expect(await repository.author({ project })).toEqual(ada);
  expect(existsSync(join(world.env.HOME, '.gitconfig'))).toBe(false);

  await repository.introduce({ project, ...ada, name: 'Ada', isEverywhere: true });
  world.git('config', '--global', 'init.defaultBranch', 'trunk');
  world.write({ '.opencode/bin/opencode': '#!/bin/sh\n' }, world.env.HOME);
  const second = await projects.create({ name: 'Second', parent: world.notes });
  expect(second).toMatchObject({ branch: 'trunk', notices: [], lacksAgent: false, settings: { agents: ['opencode'] } });
  expect(world.git('-C', second.path, 'log', '--format=%an')).toBe('Ada');
});

test('nothing that exists is touched, and a place that is gone is not made', async () => {
  const world = account();
  const { projects } = connect(world);
  const parent = world.project;
  world.write({ 'Cafe\u0301/mine.txt': 'mine' });
  symlinkSync('nowhere', join(parent, 'link'));
  for (const name of ['café', 'readme.md', 'link'])
    await expect(projects.create({ name, parent })).rejects.toThrow('is already in that place');
  await expect(projects.create({ name: '..', parent })).rejects.toThrow('a letter or a digit');
  await expect(projects.create({ name: 'A', parent: join(parent, 'gone') })).rejects.toThrow('it does not exist');
  await expect(projects.create({ name: 'A', parent: 'here' })).rejects.toThrow('Choose the place');
  expect(readdirSync(parent, { recursive: true })).toHaveLength(4);
  expect(readFileSync(join(parent, 'README.md'), 'utf8')).toBe('A project\n');
});

test('without git the folder is made, and gets its repository once git has come', async () => {
  const world = account();
  const git = which.sync('git');
  world.env.PATH = world.notes;
  // What macOS has in git's place.
  world.write({ git: '#!/bin/sh\nexit 1\n' }, world.notes);
  const { projects, repository, setup } = connect(world);
  const { path: project, lack } = await projects.create({ name: 'Early' });
  expect(lack).toBe('git');

  await setup.choose({ tool: 'git', program: git });
  await repository.start({ project, files: ['README.md'] });
  expect(await projects.read({ project })).toMatchObject({ branch: 'main' });
});
