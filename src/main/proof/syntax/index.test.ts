import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { root } from '../../../../e2e/support/world';
import { unparsable } from '.';

type Files = Record<string, string>;

/** A project with these files, which has these of our own packages installed. */
function projectWith(files: Files, packages: string[] = []) {
  const world = makeWorld(files, { git: false });
  for (const name of packages) {
    const place = join(world.project, 'node_modules', name);
    mkdirSync(dirname(place), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), place);
  }
  const findings = async (env: Files = {}, limitMs?: number) => {
    const found = await unparsable(world.project, Object.keys(files), { ...world.env, ...env }, { limitMs });
    return Object.fromEntries(found.map(({ path, message }) => [path, message]));
  };
  return { world, findings };
}
const findingsIn = (files: Files, packages?: string[]) => projectWith(files, packages).findings();
const atLine = (line: number) => expect.stringMatching(new RegExp(`^Line ${line}: [^\\n/]+$`));

const BROKEN = { js: 'const a = 1;\nconst b = ;\n', py: 'a = 1\ndef f(:\n', sh: '#!/bin/sh\nfi\n' };
const JSX = 'export const a = <p style={{ top: 1 }}>Hello</p>;\n';

test('each broken file is named with its line, whatever it is called', async () => {
  const broken = {
    'src/new.js': BROKEN.js,
    '--help $(touch x).js': BROKEN.js,
    'src/esm.js': "import a from 'a';\nexport const b = ;\n",
    'saved.mjs': `\uFEFF${BROKEN.js.replaceAll('\n', '\r\n')}`,
    'bin/tool': '#!/usr/bin/env node\nconst b = ;\n',
    "-c it's é.py": BROKEN.py,
    'tests/test_invalid.py': BROKEN.py,
    'bin/script': '#!/usr/bin/env python3\nreturn 1\n',
    'run.sh': BROKEN.sh,
    'bin/2: deploy': '#!/usr/bin/env bash\ndone\n',
    'web/package.json': '{\n"a": 1,}',
  };
  expect(await findingsIn(broken)).toEqual(Object.fromEntries(Object.keys(broken).map((path) => [path, atLine(2)])));
});

test('JavaScript is taken as Node would take it', async () => {
  const findings = await findingsIn({
    'package.json': '{}',
    'script.js': '#!/usr/bin/env node\nwith (Math) if (PI) return;\n',
    'bundled.js': "import a from 'a';\nawait a;\n",
    'import.cjs': "import a from 'a';\n",
    'jsx.js': JSX,
    'esm/package.json': '\uFEFF{"type":"module"}',
    'esm/return.js': 'return;\n',
    'esm/return.cjs': 'return;\n',
  });
  expect(Object.keys(findings)).toEqual(['import.cjs', 'jsx.js', 'esm/return.js']);
});

test.each(['typescript', 'esbuild', '@babel/parser'])("TypeScript is parsed by the project's %s", async (name) => {
  const files = {
    'a/broken.ts': `// Hello\nconst a: number = ;\n`,
    'a/broken.tsx': `${JSX}const b = <p>;</b;\n`,
    'cast.ts': "import { b } from './absent';\nconst a: string = <number>b;\n",
    'nest.ts': '@Service() export class A { constructor(@Inject() private b: B) {} }\n',
    'types.d.ts': 'export const a: number;\n',
    'view.tsx': JSX,
  };
  expect(await findingsIn(files, [name])).toEqual({
    'a/broken.ts': atLine(2),
    'a/broken.tsx': expect.stringMatching(/^Line [23]: /),
  });
});

test('where JavaScript is compiled, its compiler has the last word', async () => {
  const files = {
    'package.json': '{"dependencies":{"react":"19"}}',
    'view.js': JSX,
    'typed.js': 'function f(a: ?string): void {}\n',
    'flow.js': '// @flow\ncomponent A() {}\n',
    'proposal.js': 'const a = do { 1 };\n',
    'broken.js': JSX + BROKEN.js,
  };
  expect(await findingsIn(files, ['@babel/parser'])).toEqual({ 'broken.js': atLine(3) });
  expect(await findingsIn({ ...files, 'broken.ts': BROKEN.js })).toEqual({});
});

test('test data, templates and files that are not what they seem pass', async () => {
  const data = ['test/fixtures/a', 'src/__fixtures__/a', 'testdata/a', '__snapshots__/a', 'vendor/a', 'tests/data/a'];
  const files = {
    ...Object.fromEntries(
      [...data, 'tests/syntax_error', 'test/badsyntax_3', '{{cookiecutter.name}}/a'].map((way) => [
        `${way}.py`,
        BROKEN.py,
      ]),
    ),
    'a.js.tmpl': BROKEN.js,
    'a.sh.in': BROKEN.sh,
    'jinja.py': 'import {{ name }}\n',
    'ejs.js': 'const a = <%= a %>;\n',
    'page.js': JSX,
    'qml.js': '.pragma library\n',
    'old.py': '#!/usr/bin/python2\nprint "a"\n',
    'notebook.py': '%matplotlib inline\n',
    'future/pyproject.toml': '[project]\nrequires-python = ">=3.99"\n',
    'future/a.py': BROKEN.py,
    'installer.sh': '#!/bin/sh\nexit 0\n)(\n',
    'patterns.sh': '#!/bin/bash\nshopt -s extglob\nls !(a)\n',
    'no-shebang.sh': 'fi\n',
    'tsconfig.json': '{,}',
    'control.py': BROKEN.py,
  };
  expect(Object.keys(await findingsIn(files))).toEqual(['control.py']);
});

test('links and deleted files pass', async () => {
  const { world } = projectWith({ 'a.txt': BROKEN.js });
  symlinkSync('a.txt', join(world.project, 'link.js'));
  expect(await unparsable(world.project, ['link.js', 'gone.js', 'a.txt/a.js'], world.env)).toEqual([]);
});

test('nothing is run, and nothing is written', async () => {
  const { world, findings } = projectWith({
    'a.cjs': "require('fs').writeFileSync('ran', '');\n",
    'b.mjs': "import './a.cjs';\n",
    'json.py': "open('ran', 'w')\n",
    'a.sh': '#!/bin/bash\necho > ran\n',
  });
  const before = readdirSync(world.project);
  expect(await findings({ NODE_OPTIONS: '--require ./a.cjs', PYTHONPATH: world.project })).toEqual({});
  expect(readdirSync(world.project)).toEqual(before);
});

test("the project's own Python is started once for all its files, and only if there are any", async () => {
  const { world, findings } = projectWith({ 'a.py': BROKEN.py, 'b/c.py': '', 'notes.md': '' });
  world.write({ 'venv/pyvenv.cfg': '', 'venv/bin/python': '#!/bin/sh\necho >> "$NOTES/starts"\nexec python3 "$@"\n' });
  await unparsable(world.project, ['notes.md'], world.env);
  expect(existsSync(join(world.notes, 'starts'))).toBe(false);
  expect(await findings()).toEqual({ 'a.py': atLine(2) });
  expect(world.note('starts')).toBe('\n');
});

test('a toolchain that is missing, broken or slow finds nothing', async () => {
  const { world, findings } = projectWith({ 'a.js': BROKEN.js, 'a.py': BROKEN.py, 'a.go': '(', 'a.rs': '(' });
  world.write(
    { node: '#!/bin/sh\nexec /bin/sleep 600\n', python3: '#!/bin/sh\necho "No version" >&2\nexit 1\n' },
    world.notes,
  );
  expect(await findings({ PATH: world.notes }, 300)).toEqual({});
});
