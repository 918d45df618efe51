import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeCopy } from '../../../../e2e/support/make-copy';
import { detectSetup, worktreeEnvironment } from '.';

test("what pointed into the person's folder points into the worktree", () => {
  const { world, root, places } = makeCopy({ 'scripts/a': '' }, { '.venv/pyvenv.cfg': '', '.nvm/bin/node': '' });
  const { project } = world;
  const envAt = (at: string): Record<string, string> => ({
    PATH: `${at}/.venv/bin:${at}/node_modules/.bin:${at}/scripts:${project}/.nvm/bin:/usr/bin`,
    VIRTUAL_ENV: `${at}/.venv`,
    PYTHONPATH: `${at}:src:${project}-other`,
    GOWORK: `${at}/go.work`,
    CARGO_TARGET_DIR: `${at}/target`,
    HOME: project,
    RALPH_PROJECT: project,
  });
  expect(worktreeEnvironment(places, envAt(project))).toEqual(envAt(root));
  expect(worktreeEnvironment(places, envAt(root))).toEqual(envAt(root));
});

test('a place for output that both would share is dropped', () => {
  const env = { UV_PROJECT_ENVIRONMENT: '/envs/app', CARGO_TARGET_DIR: '/cache', CARGO_BUILD_TARGET_DIR: 'built' };
  expect(worktreeEnvironment(makeCopy({}).places, env)).toEqual({ CARGO_BUILD_TARGET_DIR: 'built' });
});

function withActiveVenv(files: Record<string, string>, isEditable: boolean) {
  const copy = makeCopy(files);
  const active = join(copy.world.dir, 'envs', 'app');
  const pointer = isEditable ? `${copy.world.project}/src` : '/elsewhere';
  copy.world.write({ 'pyvenv.cfg': '', 'lib/python3.12/site-packages/app.pth': pointer }, active);
  return { ...copy, active, env: { VIRTUAL_ENV: active, PATH: `${active}/bin:/usr/bin` } };
}

test("an activated environment outside the project gives way to the worktree's copy of it", () => {
  const { root, places, active, env } = withActiveVenv({ 'setup.py': '' }, true);
  expect(detectSetup(places, env).command).toBe(`${active}/bin/python -IBS "$RALPH_SCRIPTS"/copy_venv.py .venv`);
  expect(worktreeEnvironment(places, env)).toEqual({
    VIRTUAL_ENV: `${root}/.venv`,
    PATH: `${root}/.venv/bin:/usr/bin`,
  });
});

test('Poetry sees no environment to install into but its own, and tools stay within reach', () => {
  const { root, places, env } = withActiveVenv({ 'pyproject.toml': '', 'poetry.lock': '' }, false);
  expect(worktreeEnvironment(places, { ...env, CONDA_PREFIX: '/conda/envs/app' })).toEqual({
    PATH: `${root}/.venv/bin:${env.PATH}`,
    POETRY_VIRTUALENVS_CREATE: 'true',
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  });
});

test('Pipenv keeps to an environment in the worktree', () => {
  const { places, env } = withActiveVenv({ Pipfile: '' }, false);
  expect(worktreeEnvironment(places, env)).toMatchObject({
    PIPENV_VENV_IN_PROJECT: '1',
    PIPENV_IGNORE_VIRTUALENVS: '1',
  });
});

test('a project without Python keeps the activated environment', () => {
  const { places, env } = withActiveVenv({ 'go.mod': '' }, false);
  expect(worktreeEnvironment(places, env)).toEqual(env);
});
