import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../e2e/support/make-world';
import { root } from '../e2e/support/world';

const MAIN = [
  'system',
  'workspace',
  'proof',
  'agents',
  'engine',
  'projects',
  'runs',
  'flows',
  'tasks',
  'sharing',
  'api',
].map((name) => `main/${name}`);

/** Each layer, with all that it may import besides itself. */
const ALLOWED = {
  core: [],
  renderer: ['core'],
  preload: ['core', 'electron', 'node:fs'],
  ...Object.fromEntries(MAIN.map((layer, depth) => [layer, ['core', 'node:fs', ...MAIN.slice(0, depth)]])),
  'main/api/rest': ['core', 'node:fs', 'main/api'],
  'main/cli': ['core', 'node:fs', ...MAIN],
  'main/desktop': ['core', 'node:fs', 'electron', ...MAIN],
};

test('the linter refuses every import against the direction of the layers, and no other', () => {
  const imports = Object.keys(ALLOWED).flatMap((from) =>
    [...Object.keys(ALLOWED), 'electron', 'node:fs', 'node:fs/promises'].map((to) => ({
      file: `src/${from}/inner/uses-${to.replace(/\W/g, '-')}.ts`,
      source: to in ALLOWED ? `${posix.relative(`${from}/inner`, to)}/thing` : to,
      isAllowed: [from, ...ALLOWED[from]].includes(to.replace(/\/(promises|rest)$/, '')),
    })),
  );
  const world = makeWorld({
    'biome.json': readFileSync(join(root, 'biome.json'), 'utf8'),
    '.gitignore': '',
    ...Object.fromEntries(
      imports.map(({ file, source }) => [file, `import { thing } from '${source}';\n\nthing();\n`]),
    ),
  });

  const biome = join(root, 'node_modules', '.bin', 'biome');
  const args = ['lint', '--reporter=github', '--max-diagnostics=none', 'src'];
  const { stdout, status } = spawnSync(biome, args, { cwd: world.project, env: world.env, encoding: 'utf8' });
  const refused = [...stdout.matchAll(/^::error .*noRestrictedImports,file=.*\/(src\/[^,]+)/gm)].map(
    ([, file]) => file,
  );
  expect(refused.sort()).toEqual(imports.flatMap(({ file, isAllowed }) => (isAllowed ? [] : file)).sort());
  expect(status).toBe(1);
});
