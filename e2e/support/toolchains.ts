// Gives a World the test runners that set-up has provided. None of them needs a network.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root, type World } from './world';

export type Toolchain = 'go' | 'cargo' | 'python';

const cache = join(root, '.cache', 'toolchains');

const NODE_RUNNERS = {
  jest: { modules: join(root, 'e2e', 'runners', 'node_modules'), program: 'bin/jest.js' },
  vitest: { modules: join(root, 'node_modules'), program: 'vitest.mjs' },
};

/** Needs `node scripts/setup.mjs toolchains`. Python comes as `python`, `python3` and `pytest`, with xdist. */
export function addToolchains(world: World, names: Toolchain[] = ['go', 'cargo', 'python']) {
  for (const name of names) ({ go: addGo, cargo: addCargo, python: addPython })[name](world);
}

/**
 * Needs `node scripts/setup.mjs runners`. The package lies above the project and the data folder, so a run's worktrees
 * find it too, and the project stays as it is.
 */
export function addNodeRunner(world: World, name: keyof typeof NODE_RUNNERS) {
  const { modules, program } = NODE_RUNNERS[name];
  const bin = join(world.dir, 'node_modules', '.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(join(modules, name), join(world.dir, 'node_modules', name));
  symlinkSync(join(modules, name, program), join(bin, name));
  addToPath(world, bin);
}

function addGo(world: World) {
  const goRoot = ask('go', 'go', ['env', 'GOROOT']);
  addToPath(world, join(goRoot, 'bin'));
  // A cache of its own would have each test compile the standard library.
  Object.assign(world.env, {
    GOCACHE: join(cache, 'go-build'),
    GOTOOLCHAIN: 'local',
    GOPROXY: 'off',
    CGO_ENABLED: '0',
  });
  // Otherwise go leaves a process behind that writes in the home folder.
  spawnSync('go', ['telemetry', 'off'], { env: world.env });
}

function addCargo(world: World) {
  addToPath(world, join(ask('rust', 'rustc', ['--print', 'sysroot']), 'bin'));
  world.env.CARGO_NET_OFFLINE = 'true';
}

function addPython(world: World) {
  const python = ask('python', 'python3', ['-c', 'import sys; print(sys.executable)']);
  const script = (args: string) => `#!/bin/sh\nexec '${python}' ${args}"$@"\n`;
  const bin = join(world.dir, 'python');
  world.write({ python: script(''), python3: script('') }, bin);
  if (existsSync(join(dirname(python), 'pytest'))) symlinkSync(join(dirname(python), 'pytest'), join(bin, 'pytest'));
  else world.write({ pytest: script('-m pytest ') }, bin);
  addToPath(world, bin);
  // For a pytest that was installed with `--user`.
  world.env.PYTHONUSERBASE = ask('python', 'python3', ['-c', 'import site; print(site.getuserbase())']);
}

/** A version manager's shim depends on the real home folder, so each program is asked where it really is. */
function ask(toolchain: string, program: string, args: string[]) {
  const installed = join(cache, toolchain, 'bin', program);
  return execFileSync(existsSync(installed) ? installed : program, args, { encoding: 'utf8' }).trim();
}

function addToPath(world: World, folder: string) {
  if (!world.env.PATH.split(delimiter).includes(folder)) world.env.PATH = folder + delimiter + world.env.PATH;
}
