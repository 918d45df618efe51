import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { root, type World } from './world';

interface Options {
  input?: string | Readable;
  env?: object;
  cwd?: string;
  /** A command that runs it, such as `prlimit`. */
  under?: string[];
}

/** Starts the built command line in the world's project. */
export function start(
  world: World,
  args: string[],
  { input = '', env, cwd = world.project, under = [] }: Options = {},
) {
  const [program, ...rest] = [...under, process.execPath, join(root, 'out', 'main', 'cli.js'), ...args];
  const child = spawn(program, rest, { cwd, env: { ...world.env, ...env } });
  pipeline(typeof input === 'string' ? [input] : input, child.stdin, () => {});
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text;
    });
  }
  const done = new Promise<{ code: number | null; stdout: string; stderr: string; output: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...seen, output: seen.stdout + seen.stderr })),
  );
  return { child, seen, done };
}

export const run = (...args: Parameters<typeof start>) => start(...args).done;

/** The folder of each run in the world, oldest first. */
export function runFolders(world: World) {
  const projects = join(world.data, 'projects');
  const parents = existsSync(projects) ? readdirSync(projects).map((name) => join(projects, name, 'runs')) : [];
  return parents.filter(existsSync).flatMap((parent) =>
    readdirSync(parent)
      .sort()
      .map((id) => join(parent, id)),
  );
}

export function journalOf(world: World, position = -1) {
  const lines = readFileSync(join(runFolders(world).at(position), 'journal.jsonl'), 'utf8').split('\n');
  return lines.slice(1, -1).map((line) => JSON.parse(line));
}

export function isAlive(pid: number | string) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The id of the session of the last run's first turn. */
export function firstTurn(world: World): number {
  return journalOf(world).find((event) => event.step?.kind === 'turn').step.session;
}
