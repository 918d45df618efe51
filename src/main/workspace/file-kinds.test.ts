import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { isOutput, sortNewFiles } from './file-kinds';

test.each([
  ['dist/app.js', true],
  ['packages/web/build/app.js', true],
  ['app/build/App.class', true],
  ['src/shop/__pycache__/a.pyc', true],
  ['debug.log', true],
  ['src/build/steps.js', false],
  ['internal/cache/store.go', false],
  ['config/local.json', false],
  ['.env.test', false],
  ['bin/deploy.sh', false],
  ['output/report.md', false],
  ['lib/helper.js', false],
  ['web/lib/index.js', true],
  ['app/bin/App.properties', true],
  ['cmake-build-debug/Makefile', true],
])('the ignored file %s is output: %s', (path, expected) => {
  const { project } = makeWorld({ [path]: '', 'app/build.gradle': '', 'web/tsconfig.json': '' }, { git: false });
  expect(isOutput(project, path)).toBe(expected);
});

test('new files are committed, left out as secrets, or passed over as made by a tool', async () => {
  const world = makeWorld({ 'lib/node_modules/vendored/old.js': '' });
  const committable = {
    '.env.example': '',
    'src/config.env.ts': '',
    'data/coverage/regions.csv': '',
    '.envrc': 'use node',
    'cert.pem': '-----BEGIN CERTIFICATE-----',
    '.npmrc': '//host/:_authToken=$TOKEN',
    'lib/node_modules/vendored/new.js': '',
    'test/fixtures/node_modules/x/index.js': '',
  };
  const secrets = {
    '.env.local': '',
    '.aws/credentials': '',
    '.dev.vars': '',
    'web/.envrc': 'export API_TOKEN=abc',
    'tls.key': '-----BEGIN RSA PRIVATE KEY-----',
    'web/.npmrc': '//host/:_authToken=abc',
  };
  const files = { ...committable, ...secrets, 'node_modules/x/index.js': '', 'a.pyc': '', 'target/CACHEDIR.TAG': '' };
  world.write(files);
  expect(await sortNewFiles({ cwd: world.project, env: world.env }, 'HEAD', Object.keys(files))).toEqual({
    committable: Object.keys(committable),
    leftOut: Object.keys(secrets).map((path) => ({ path, why: 'secret' })),
  });
});
