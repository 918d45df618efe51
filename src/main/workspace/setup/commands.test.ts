// The commands, run for real with what every machine has.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeCopy } from '../../../../e2e/support/make-copy';
import { detectSetup, type SetupPlaces, worktreeEnvironment } from '.';

type Env = Record<string, string>;

const sh = (line: string, cwd: string, env: Env): string =>
  execFileSync('/bin/sh', ['-c', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();

function setUp(places: SetupPlaces, env: Env): string {
  const setup = detectSetup(places, env);
  const output = sh(setup.command, places.root, { ...worktreeEnvironment(places, env), ...setup.env, CI: 'true' });
  expect(detectSetup(places, env).key).toBe(setup.key);
  return output;
}

const LIBRARY = {
  'package.json': '{"dependencies":{"lib":"file:lib"}}',
  'lib/package.json': '{"name":"lib","version":"1.0.0"}',
  'lib/index.js': 'module.exports = __dirname;',
};

test.each([undefined, '{"lockfileVersion":3,"packages":{"":{}}}'])('npm leaves the lock file as %s', (lock) => {
  const { world, root, places } = makeCopy({ ...LIBRARY, ...(lock && { 'package-lock.json': lock }) });
  setUp(places, { ...world.env, npm_config_offline: 'true' });
  expect(sh(`node -p "require('lib')"`, root, world.env)).toBe(join(root, 'lib'));
  const path = join(root, 'package-lock.json');
  expect(existsSync(path) ? readFileSync(path, 'utf8') : undefined).toBe(lock);
});

test('a missing package manager is named', () => {
  const { world, places } = makeCopy({ ...LIBRARY, 'bun.lock': '' });
  expect(() => setUp(places, { PATH: world.notes })).toThrow(/bun: (command )?not found/);
});

function withVenv(options: string) {
  const copy = makeCopy({ 'requirements.txt': '-e .\r\n', 'src/app.py': '', 'mapped/__init__.py': '' });
  const { world } = copy;
  const venv = join(world.project, 'venv');
  const env = { HOME: world.env.HOME, PATH: `${venv}/bin:/usr/bin:/bin`, VIRTUAL_ENV: venv };
  sh(`python3 -m venv --without-pip ${options} venv`, world.project, env);
  const site = relative(world.project, sh(`python -c "import site; print(site.getsitepackages()[0])"`, '/', env));
  world.write({
    [`${site}/app.pth`]: `${world.project}/src\n`,
    [`${site}/app-1.dist-info/direct_url.json`]: JSON.stringify({ url: pathToFileURL(world.project) }),
    [`${site}/__editable___app_finder.py`]: `MAPPING = {'mapped': '${world.project}/mapped'}\n`,
    [`${site}/library.py`]: '',
    'venv/bin/app': `#!/bin/sh\n'''exec' "${venv}/bin/python" "$0" "$@"\n' '''\nimport app, library
from __editable___app_finder import MAPPING
print(app.__file__, library.__file__, MAPPING['mapped'], sep='\\n')\n`,
  });
  return { ...copy, env, site };
}

test("the worktree's environment has the person's packages, and imports the worktree", () => {
  const { root, places, env, site } = withVenv('');
  expect(setUp(places, env)).not.toContain('Could not');
  expect(sh('app', '/', worktreeEnvironment(places, env)).split('\n')).toEqual(
    ['src/app.py', `${site}/library.py`, 'mapped'].map((name) => join(root, name)),
  );
  expect(statSync(join(root, site, 'library.py')).nlink).toBe(1);
  expect(readFileSync(join(root, 'venv/pyvenv.cfg'), 'utf8')).toContain('include-system-site-packages = false');
});

test("it sees the system's packages if the person's does, and starts afresh each time", () => {
  const { world, root, places, env, site } = withVenv('--system-site-packages');
  world.write({ [`${site}/left_over.py`]: '' }, root);
  setUp(places, env);
  expect(readFileSync(join(root, 'venv/pyvenv.cfg'), 'utf8')).toContain('include-system-site-packages = true');
  expect(existsSync(join(root, site, 'left_over.py'))).toBe(false);
});

test("a requirement that cannot be installed fails set-up, unless the person's folder does without it too", () => {
  const { world, root, places, env } = withVenv('');
  const offline = { ...env, UV_OFFLINE: '1' };
  world.write({ 'requirements.txt': 'absent\n' }, root);
  expect(() => setUp(places, offline)).toThrow('Could not install requirements.txt.');
  world.write({ 'requirements.txt': 'absent\n' });
  expect(setUp(places, offline)).toContain('Going on with the packages that your own folder has.');
});
