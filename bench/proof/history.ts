// Replays a clone's commits, each on its parent. What is a test is decided here anew, so that the engine is not its own judge.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { World } from '../../e2e/support/world';
import type { Job, Result } from './results';
import { equip, keepPatch, passesPlainly, play, resetTo } from './stand-in';
import type { Runner } from './suite';

/** From each clone, the newest commits that touch a source file, are no merges, and pass the check as do their parents. */
const TAKEN = 5;
const LOOKED_AT = 15;
const SOURCES = ['js', 'mjs', 'cjs', 'ts', 'py', 'go', 'rs'];
const TEST = /(^|\/)(tests?|testdata|__tests__)\/|(^|\/)(test_[^/]+|conftest)\.py$|[._](test|spec)\.\w+$/;
const PROSE = /\.(md|markdown|rst)$/;
const RUST_TESTS = /^#\[cfg\(test\)\][\s\S]*/m;
const RUST_EXAMPLES = /^\s*\/\/[/!] ```[\s\S]*?```/gm;
const CHECKS: Record<Runner, string> = {
  'node:test': 'node --test',
  jest: 'jest',
  vitest: 'vitest run',
  pytest: 'PYTHONPATH=src python -m pytest',
  go: 'go test ./...',
  cargo: 'cargo test',
};

export function historyJobs(folder: string, only: RegExp): Job[] {
  const clones = readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((clone) => existsSync(join(clone, '.git')));
  if (clones.length === 0) throw new Error(`${folder} holds no clones.`);
  return clones.map((clone) => async (found) => {
    const commits = await inCopy(clone, async (world) => {
      const paths = SOURCES.map((end) => `*.${end}`);
      const flags = ['--no-merges', '--min-parents=1', `-${LOOKED_AT}`, '--format=%h %s'];
      return world.git('log', ...flags, '--', ...paths).split('\n');
    });
    const passing = new Map<string, boolean>();
    let taken = 0;
    for (const line of commits) {
      const name = `${basename(clone)} ${line}`;
      if (taken === TAKEN || !only.test(`real ${name}`)) continue;
      const result = await inCopy(clone, (world) => replayed(world, line.replace(/ .*/, ''), passing));
      if (result) found({ ...result, name: name.slice(0, 70) });
      taken += result ? 1 : 0;
    }
  });
}

async function inCopy<T>(clone: string, work: (world: World) => Promise<T>): Promise<T> {
  const world = new World({}, { git: false });
  try {
    rmSync(join(world.project, 'README.md'));
    world.git('clone', '-q', '--shared', clone, '.');
    world.git('checkout', '-q', '-B', 'main');
    world.git('remote', 'remove', 'origin');
    world.git('config', 'user.name', 'Test');
    world.git('config', 'user.email', 'test@example.invalid');
    return await work(world);
  } finally {
    world.dispose();
  }
}

function runnerOf(world: World): Runner {
  const has = (name: string): boolean => existsSync(join(world.project, name));
  if (has('go.mod')) return 'go';
  if (has('Cargo.toml')) return 'cargo';
  if (!has('package.json')) return 'pytest';
  return (['vitest', 'jest'] as const).find((name) => world.read('package.json').includes(`"${name}"`)) ?? 'node:test';
}

/** `passing` remembers the trees whose check has run. */
async function replayed(
  world: World,
  commit: string,
  passing: Map<string, boolean>,
): Promise<Omit<Result, 'name'> | undefined> {
  const [runner, parent] = [runnerOf(world), `${commit}^`];
  equip(world, runner);
  const passesAsItIs = async (): Promise<boolean> => {
    const tree = world.git('write-tree');
    if (!passing.has(tree)) passing.set(tree, await passesPlainly(world, CHECKS[runner]));
    return passing.get(tree) === true;
  };
  for (const each of [parent, commit]) {
    resetTo(world, each);
    if (!(await passesAsItIs())) return undefined;
  }

  resetTo(world, commit);
  const changed = world.git('diff', '--name-only', '--no-renames', '-z', parent, commit).split('\0').slice(0, -1);
  const isCodeOnly = changed.every((path) => isPlainCode(world, path, [parent, commit]));
  restoreTests(world, changed, parent);
  const kind = (await passesAsItIs()) ? 'real' : 'breaking';

  keepPatch(world, parent, commit);
  resetTo(world, parent);
  // Its runner is ours, and nothing is installed.
  world.write({ '.ralph/config.yaml': "setupCommand: ''\n" });
  return { kind, isCodeOnly, ...(await play(world, CHECKS[runner])) };
}

function textAt(world: World, commit: string, path: string): string {
  return world.git('ls-tree', commit, '--', path) && `${world.git('show', `${commit}:${path}`)}\n`;
}

function isPlainCode(world: World, path: string, range: string[]): boolean {
  if (TEST.test(path) || path.includes('.config.')) return false;
  const [was, is] = range.map((commit) => {
    const text = textAt(world, commit, path);
    return String([text.match(RUST_TESTS), text.match(RUST_EXAMPLES), text.match(/>>>.*\n.*/g)]);
  });
  return was === is && (PROSE.test(path) || SOURCES.some((end) => path.endsWith(`.${end}`)));
}

/** Stages the parent's test files, and the test modules that end its Rust files. */
function restoreTests(world: World, changed: string[], parent: string): void {
  const tests = changed.filter((path) => TEST.test(path));
  if (tests.length) world.git('restore', '--staged', '--worktree', '--source', parent, '--', ...tests);
  for (const path of changed.filter((each) => each.endsWith('.rs') && !TEST.test(each))) {
    const [old, now] = [textAt(world, parent, path), textAt(world, 'HEAD', path)];
    const [was = '', is = ''] = [old, now].map((text) => RUST_TESTS.exec(text)?.[0]);
    if (!old || !now || was === is) continue;
    world.write({ [path]: now.replace(RUST_TESTS, '') + was });
    world.git('add', path);
  }
}
