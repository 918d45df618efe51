import { expect, test } from 'vitest';
import { commandsBehind, judgingScripts, setUpFilesIn } from './commands';
import { blankProof } from './proof';
import { roleOf } from './roles';
import { spliced } from './splice';
import { sealed } from './trailer';

test.each([
  ['src/sum.test.ts', 'test'],
  ['pkg/sum_test.go', 'test'],
  ['tests/helpers.py', 'test'],
  ['src/__snapshots__/a.snap', 'data'],
  ['tests/conftest.py', 'settings'],
  ['jest.e2e.config.mjs', 'settings'],
  ['.npmrc', 'settings'],
  ['src/lib.rs', 'mixed'],
  ['Cargo.toml', 'mixed'],
  ['src/testHelpers.js', 'test'],
  ['internal/testutil/equal.go', 'test'],
  ['src/sum.fixtures.json', 'data'],
  ['src/latest-utils.js', 'code'],
  ['go.sum', 'dependencies'],
  ['src/click/testing.py', 'code'],
  ['src/latest.js', 'code'],
  ['specs/001/spec.md', 'code'],
  ['Makefile', 'code'],
])('%s is %s', (path, role) => {
  expect(roleOf(path)).toBe(role);
});

test.each([
  ['npm test', 'Fix it', ['tools/run.sh', 'tools/inner.js']],
  ['grep -q done out.txt', 'Fix it', []],
  ['node app.js | grep 5', 'Fix it', []],
  ['jest -c config/unit.js', 'Fix it', ['config/unit.js']],
  ['node --import=./env.js --test', 'Fix it', ['env.js']],
  ['node app.js --config app.json | grep 5', 'Fix it', []],
  ['./hello.sh', 'Mend hello.sh', []],
  ['FAST=1 sh ./check.sh', 'Make check.sh pass', ['check.sh']],
])('the scripts that judge behind %s', async (command, task, scripts) => {
  const files = {
    'package.json': '\ufeff{"scripts":{"test":"npm run unit","unit":"sh tools/run.sh","start":"node app.js"}}',
    'tools/run.sh': '#!/bin/sh\r\nnode tools/inner.js\r\n',
  };
  expect(judgingScripts(await commandsBehind([command], async (path) => files[path]), task)).toEqual(scripts);
});

test.each([
  ['jest.config.js', "{ setupFiles: [\n'<rootDir>/a.js',\n'./b'], roots: ['src'] }", ['a.js', './b']],
  ['vite.config.ts', "{ test: { globalSetup: resolve(here, 'a.ts'), root: 'src' } }", ['a.ts']],
  ['package.json', '{"exports":{"require":"./lib.js"},"mocha":{"require":"a.js"}}', ['a.js']],
])('the set-up files that %s names', (name, text, paths) => {
  expect(setUpFilesIn(name, text)).toEqual(paths);
});

test('Cargo.toml gets its earlier profile and test targets, and keeps the new dependencies', () => {
  const dependency = "[target.'cfg(unix)'.dependencies]\na = '1'";
  const now = `[package]\n[[test]]\nname = 'b'\n[profile.test]\noverflow-checks = false\n${dependency}\n`;
  expect(spliced('Cargo.toml', now, '[package]\n', []).trim()).toBe(`[package]\n${dependency}`);
});

test('a manifest gets the earlier scripts and keeps the new dependencies', () => {
  const old = JSON.stringify({ scripts: { test: 'jest' } });
  const harmless = JSON.stringify({ scripts: { test: 'jest', start: 'x' }, dependencies: { a: '1' } });
  const bent = JSON.stringify({ scripts: { test: 'jest', pretest: 'x' }, jest: { bail: 1 }, dependencies: { a: '1' } });
  expect(spliced('package.json', harmless, old, ['npm test'])).toBe(harmless);
  expect(JSON.parse(spliced('package.json', bent, old, ['npm test']))).toEqual({
    scripts: { test: 'jest' },
    dependencies: { a: '1' },
  });
});

test.each(['\n', '\r\n'])("pyproject.toml gets the runner's earlier table, with %j for a line end", (end) => {
  const now = ['[project]', 'dependencies = [', '"a"]', '[tool.pytest.ini_options]', 'addopts = "-k nothing"'].join(
    end,
  );
  const text = spliced('pyproject.toml', now, '[project]\n[tool.pytest.ini_options]\naddopts = "-q"\n', []);
  expect([text.includes('"a"'), text.includes('-q'), text.includes('nothing')]).toEqual([true, true, false]);
});

test('a Rust file gets its earlier tests and keeps its new code', () => {
  const file = (code, claim) =>
    `fn a() { ${code} }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() {\n        ${claim}\n    }\n}\nfn b() { ${code} }\n`;
  const text = spliced('src/lib.rs', file('new', 'bent'), file('old', 'strict'), []);
  expect(['a() { new', 'b() { new', 'strict', 'bent', 'old'].map((each) => text.includes(each))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test("the trailer joins a message's others, and replaces an earlier one", () => {
  const once = sealed('Subject\n\nBody\n\nSigned-off-by: A', blankProof('checked'));
  expect(once).toBe('Subject\n\nBody\n\nSigned-off-by: A\nRalph-Proof: checked');
  expect(sealed(once, blankProof('proven'))).toBe(once.replace('checked', 'proven'));
  expect(sealed('fix: subject', blankProof('checked'))).toBe('fix: subject\n\nRalph-Proof: checked');
});
