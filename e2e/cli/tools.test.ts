import { expect, test } from 'vitest';
import { detectTools } from '../../src/main/projects/tools';
import { makeWorld } from './fixtures';

const toolsOf = (files, ...commands) =>
  detectTools(
    makeWorld(files, { git: false }).project,
    commands.map((command) => ({ name: 'tests', command })),
  );

test.each([
  [{ 'go.mod': 'module shop\n' }, ['go test', 'gofmt'], ['go', 'go run', 'pytest']],
  [{ 'pyproject.toml': '[tool.mypy]\n', 'uv.lock': '' }, ['pytest', 'ruff', 'uv run mypy'], ['python', 'black']],
  [{ 'Cargo.toml': '' }, ['cargo test', 'cargo fmt'], ['cargo', 'cargo publish']],
  [
    { 'package.json': '{"scripts":{"lint:fix":"x","deploy":"x"},"devDependencies":{"vitest":"1"}}' },
    ['npm run lint:fix', 'npx vitest'],
    ['npm run deploy', 'npx', 'npx jest'],
  ],
])('the tools of %j', (files, found, others) => {
  const tools = toolsOf(files);
  expect([...found, ...others].filter((tool) => tools.includes(tool))).toEqual(found);
});

test('a check names its tool, without its arguments', () => {
  expect(toolsOf({}, 'cd api && poetry run pytest -q tests', './gradlew test -i', 'sh check.sh')).toEqual([
    'poetry run pytest',
    './gradlew test',
  ]);
});
