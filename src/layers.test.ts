import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../e2e/support/make-world';
import { root } from '../e2e/support/world';

const MAIN = [
  'system',
  'forges',
  'computers',
  'workspace',
  'proof',
  'agents',
  'engine',
  'fleet',
  'projects',
  'runs',
  'flows',
  'tasks',
  'pulls',
  'schedules',
  'remote',
  'sharing',
  'preview',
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

/** Those of these files that the linter fails under a rule. */
function refusals(rule, files) {
  const world = makeWorld({ 'biome.json': readFileSync(join(root, 'biome.json'), 'utf8'), '.gitignore': '', ...files });
  const biome = join(root, 'node_modules', '.bin', 'biome');
  const args = ['lint', '--reporter=github', '--max-diagnostics=none', 'src'];
  const { stdout, status } = spawnSync(biome, args, { cwd: world.project, env: world.env, encoding: 'utf8' });
  expect(status).toBe(1);
  return [...stdout.matchAll(new RegExp(`^::error .*${rule},file=.*/(src/[^,]+)`, 'gm'))]
    .map(([, file]) => file)
    .sort();
}

test('the linter refuses every import against the direction of the layers, and no other', () => {
  const imports = Object.keys(ALLOWED).flatMap((from) =>
    [...Object.keys(ALLOWED), 'electron', 'node:fs', 'node:fs/promises'].map((to) => ({
      file: `src/${from}/inner/uses-${to.replace(/\W/g, '-')}.ts`,
      source: to in ALLOWED ? `${posix.relative(`${from}/inner`, to)}/thing` : to,
      isAllowed: [from, ...ALLOWED[from]].includes(to.replace(/\/(promises|rest)$/, '')),
    })),
  );
  const files = imports.map(({ file, source }) => [file, `import { thing } from '${source}';\n\nthing();\n`]);
  expect(refusals('noRestrictedImports', Object.fromEntries(files))).toEqual(
    imports.flatMap(({ file, isAllowed }) => (isAllowed ? [] : file)).sort(),
  );
});

test('the linter lets only the verbs of git run it with a list of arguments', () => {
  const folder = 'src/main/system/git';
  const raw = { git: 'git', gitValue: 'git', gitFields: 'git', gitScript: 'git', runDetached: 'output' };
  const uses = (from, way) =>
    Object.entries(raw).map(([name, file]) => [
      `${from}/uses-${name}.ts`,
      `import { ${name} } from '${way}/${file}';\n\n${name}();\n`,
    ]);
  const outside = [...uses('src/main/workspace', '../system/git'), ...uses('src/main/system', './git')];
  const copies = [`${folder}/git.ts`, `${folder}/output.ts`].map((path) => [
    path,
    readFileSync(join(root, path), 'utf8'),
  ]);

  const refused = refusals('noPrivateImports', Object.fromEntries([...copies, ...uses(folder, '.'), ...outside]));
  expect(refused).toEqual(outside.map(([file]) => file).sort());
});
