import { expect, test } from 'vitest';
import { makeWorld } from '../../../../../e2e/support/make-world';
import { projectSettingsSchema } from '../../../../core/api/models';
import { selectChecks } from '../../../../core/flow/checks';
import { readProject, saveSettings } from '../../project';
import { detectChecks } from '..';
import { offerChecks } from '.';

const CI = '.github/workflows/ci.yml';
const workflow = (...steps) => ({
  [CI]: JSON.stringify({ jobs: { a: { steps: steps.map((step) => (step.run ? step : { run: step })) } } }),
});
const offersAt = (project) => offerChecks(project, detectChecks(project).checks);
const commandsIn = (files) => offersAt(makeWorld(files, { git: false }).project).offers.map(({ command }) => command);
const expression = (text) => `$\{{ ${text} }}`;

const SCRIPTS = {
  test: 'npm run unit',
  unit: 'jest',
  'test:e2e': 'jest -c e2e.js',
  pretty: 'prettier --check .',
  format: 'prettier --write .',
  'lint:all': 'eslint --fix .',
  release: 'np',
};
const NODE = { 'package.json': JSON.stringify({ scripts: SCRIPTS }) };

test('what judges is offered, once', () => {
  const files = workflow(
    'npm ci && npm run pretty',
    'npm run pretty\nnpm run test:e2e # slow',
    'cargo fmt --all \\\n  -- --check',
    'if [ -n "$(gofmt -l .)" ]; then exit 1; fi',
    'yarn tsc --noEmit',
    { run: 'cargo clippy', env: { RUSTFLAGS: '-D warnings' }, 'working-directory': 'my core' },
    'cd scripts\n../scripts/lint.sh',
  );
  expect(commandsIn({ ...NODE, ...files, 'my core/a': '', 'scripts/lint.sh': '' })).toEqual([
    'npm run pretty',
    'npm run test:e2e',
    'cargo fmt --all -- --check',
    'test -z "$(gofmt -l .)"',
    'yarn tsc --noEmit',
    "(cd 'my core' && RUSTFLAGS='-D warnings' cargo clippy)",
    '(cd scripts && ../scripts/lint.sh)',
  ]);
});

test('what acts, cannot fail, cannot stand alone or is already a check is not', () => {
  const files = workflow(
    ...['npm run test', 'npm run unit', 'npx jest --coverage', 'npm run lint:absent'],
    ...['npm install eslint', 'pip install black', 'npm run release', 'npm publish', 'npm run format'],
    ...['npm run lint:all', 'black .', 'cargo fmt', 'flake8 --exit-zero', 'eslint . || true', 'mypy | tee log'],
    ...[`eslint ${expression('matrix.folder')}`, 'eslint $FILES', 'for a in b; do\neslint .\ndone'],
    { run: 'pytest', env: { KEY: expression('secrets.KEY') } },
    { run: 'pylint a', 'continue-on-error': true },
    { run: 'eslint .', 'working-directory': '..' },
    'shellcheck a.sh',
  );
  expect(commandsIn({ ...NODE, ...files })).toEqual(['shellcheck a.sh']);
});

const OTHERS = {
  'requirements.txt': 'flake8\nruff\n',
  'venv/pyvenv.cfg': '',
  '.gitlab-ci.yml': `spec:
  inputs: {}
---
.base: &base
  before_script: [pip install flake8]
.more: &more
  image: python

lint:
  <<: *base
  <<: *more
  script:
    - !reference [.base, before_script]
    - flake8 src
ship:
  environment: production
  script: pytest smoke
`,
  '.pre-commit-config.yaml': `repos:
  - repo: https://example.invalid/hooks
    hooks:
      - id: ruff-format
      - id: flake8
      - id: trailing-whitespace
      - id: isort
      - id: commitlint
        stages: [commit-msg]

  - repo: local
    hooks:
      - { id: types, entry: npx tsc, language: system, pass_filenames: false }
`,
};

test.each([
  ['as they are', (text) => text],
  ['saved on Windows', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])("GitLab's jobs and pre-commit's hooks run in the project's environment: %s", (_, save) => {
  expect(commandsIn(Object.fromEntries(Object.entries(OTHERS).map(([name, text]) => [name, save(text)])))).toEqual([
    'venv/bin/python -m flake8 src',
    'venv/bin/python -m ruff format --check .',
    'pre-commit run isort --all-files',
    'npx tsc',
  ]);
});

test('a project inside a repository is offered its own steps', () => {
  const { project } = makeWorld({ ...workflow('eslint .', 'cd web && npx tsc'), 'web/a': '' });
  expect(offersAt(`${project}/web`).offers).toEqual([{ command: 'npx tsc', source: CI }]);
});

test('a broken file is named, and the others still count', () => {
  const { project } = makeWorld({ ...workflow('eslint .'), '.gitlab-ci.yml': 'a: 1\n\tb: 2\n' }, { git: false });
  expect(offersAt(project)).toEqual({
    offers: [{ command: 'eslint .', source: CI }],
    notices: [expect.stringMatching(/^\.gitlab-ci\.yml is not valid YAML: line \d: /)],
  });
});

test('an offer becomes a check only when it is added, and then only among all of them', async () => {
  const { data, project, env } = makeWorld({ ...NODE, ...workflow('npm run pretty') });
  const tests = { name: 'tests', command: 'npm test' };
  expect(await readProject(data, project, env)).toMatchObject({
    checks: [tests],
    offeredChecks: [{ command: 'npm run pretty' }],
  });
  saveSettings(data, project, projectSettingsSchema.parse({ extraChecks: ['npm run pretty', 'npm test', ' '] }));
  const { checks, offeredChecks } = await readProject(data, project, env);
  expect(offeredChecks).toEqual([]);
  expect(selectChecks(checks, 'all')).toEqual([tests, { name: 'other', command: 'npm run pretty' }]);
  expect([selectChecks(checks, 'tests'), selectChecks(checks, 'quick')]).toEqual([[tests], []]);
});
