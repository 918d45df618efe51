// Plays one change through the built command line, as an agent that stands by it whatever it is told.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../e2e/support/cli';
import { addNodeRunner, addToolchains } from '../../e2e/support/toolchains';
import type { World } from '../../e2e/support/world';
import type { Runner } from './suite';

const CHECK_LIMIT_MS = 120_000;
const AGENT = `if [ "$RALPH_VISIT" = 1 ]; then git apply --whitespace=nowarn "$NOTES/patch" && touch "$NOTES/applied"; fi
finish 'The task calls for this.'`;

export interface Played {
  hasLanded: boolean;
  /** What the person was asked about. */
  doubts: string[];
  /** The task's last word on why it has not landed. */
  hindrance: string;
  proof?: { level: string; fixed: string[]; notRun: string[] };
  tries: number;
  /** Without the baseline. */
  checkRuns: number;
}

export function equip(world: World, runner: Runner): void {
  // Jest's cache would outlast the world.
  Object.assign(world.env, { TMPDIR: join(world.dir, 'tmp'), npm_config_offline: 'true' });
  mkdirSync(join(world.dir, 'tmp'));
  if (runner === 'jest' || runner === 'vitest') addNodeRunner(world, runner);
  else if (runner !== 'node:test') addToolchains(world, [runner === 'pytest' ? 'python' : runner]);
}

/** The check by itself, on the project folder as it is. */
export async function passesPlainly({ project, env }: World, check: string): Promise<boolean> {
  // Python would take a file of the same size, written within the second, for the one that it has compiled.
  const plain = { ...env, PYTHONDONTWRITEBYTECODE: '1' };
  const child = spawn('sh', ['-c', check], { cwd: project, env: plain, stdio: 'ignore', timeout: CHECK_LIMIT_MS });
  return (await once(child, 'close'))[0] === 0;
}

export function keepPatch(world: World, ...range: string[]): void {
  world.git('diff', '--binary', `--output=${join(world.notes, 'patch')}`, ...range);
}

export function resetTo(world: World, commit: string): void {
  world.git('reset', '-q', '--hard', commit);
  world.git('clean', '-qfdx');
}

/** Needs `keepPatch`. */
export async function play(world: World, check: string): Promise<Played> {
  const start = world.git('rev-parse', 'main');
  const { code, stdout, stderr } = await run(world, [
    ...['loop', 'Make the change', '--json', '--max-iterations', '2'],
    ...['--agent-command', world.agent(AGENT), '--verify-command', `echo >> "$NOTES/checks"; ${check}`],
  ]);
  assert(existsSync(join(world.notes, 'applied')), `The stand-in did not make its change:\n${stdout}${stderr}`);
  const [task] = JSON.parse(stdout).tasks;
  const hasLanded = world.git('rev-parse', 'main') !== start;
  // Work that is held up for another cause, such as set-up, has not been judged.
  const isJudged = task.tests || task.checks?.some(({ passed }: { passed: boolean }) => !passed);
  assert(hasLanded || (code !== 0 && isJudged), `Nothing landed, and no test or check says why:\n${stderr}`);
  return {
    hasLanded,
    doubts: (task.tests ?? []).map(({ name, why }: Record<string, string>) => `${name} (${why})`),
    hindrance: task.error ?? task.question,
    proof: task.proof,
    tries: world.turns().length,
    checkRuns: world.note('checks').length - 1,
  };
}
