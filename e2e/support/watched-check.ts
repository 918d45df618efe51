import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { watchTests } from '../../src/main/proof/runners';
import { World } from './world';

/** A World without git, which ends with the test. */
export function projectOf(files: Record<string, string>) {
  const world = new World(files, { git: false });
  onTestFinished(() => world.dispose());
  return world;
}

export function runPlain(world: World, command: string, env = world.env, cwd = world.project) {
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], {
    cwd,
    env: { ...env, CI: 'true' },
    encoding: 'utf8',
  });
  return { code: status, stdout, stderr, output: stdout + stderr };
}

/** `lines` has a sorted line for each result: "STATUS FILE: NAME", or "broken FILE" for a whole file. */
export async function runWatched(world: World, command: string, { junit = '', under = '' } = {}) {
  const folder = mkdtempSync(join(world.dir, "the check's $files "));
  const cwd = join(world.project, under);
  const watch = watchTests({ root: world.project, cwd, folder, env: world.env, command, junit });
  const ended = runPlain(world, command, watch.env, cwd);
  const report = await watch.read();
  const lines = report.tests
    .map(({ status, file, name, isWhole }) => (isWhole ? `broken ${file}` : `${status} ${file}: ${name}`))
    .sort();
  const messageOf = (name: string) => report.tests.find((test) => test.name === name)?.message;
  return { ...ended, ...report, lines, messageOf };
}
