import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/world';
import { makeWorld } from './fixtures';

test("what the shell's profile sets reaches our processes, less what must not be inherited", () => {
  const world = makeWorld({}, { git: false });
  const profile = 'export HTTPS_PROXY=http://proxy.invalid GOFLAGS=-v CLAUDECODE=1 PATH="$PATH:/opt/tools"\n';
  world.write(Object.fromEntries(['.profile', '.zshrc'].map((name) => [name, profile])), world.env.HOME);
  const script = `Promise.all([import('./src/main/system/environment.ts'), import('./src/main/system/personal-environment.ts')])
    .then(async ([{ inheritable }, { personalEnvironment }]) =>
    console.log(JSON.stringify(inheritable(await personalEnvironment(true)))))`;
  const printed = execFileSync(join(root, 'node_modules/.bin/tsx'), ['-e', script], {
    cwd: root,
    env: { ...world.env, CERTIFICATE: 'one\ntwo' },
  });
  const env = JSON.parse(String(printed));
  expect(env).toMatchObject({ HTTPS_PROXY: 'http://proxy.invalid', GOFLAGS: '-v', CERTIFICATE: 'one\ntwo' });
  expect(env.PATH).toContain('/opt/tools');
  expect(['CLAUDECODE', 'DISABLE_AUTO_UPDATE', 'two'].filter((name) => name in env)).toEqual([]);
});
