// How a worktree gets the dependencies that git does not hold. Nothing here runs a program.
import { createHash } from 'node:crypto';
import type { Environment } from '../../system/environment';
import { cargoSteps } from './cargo';
import { projectFolder, type SetupPlaces } from './folder';
import { goSteps } from './go';
import { digestOf, lockIn } from './lock';
import { nodeSteps } from './node';
import { packagesOf } from './packages';
import { pythonSteps } from './python';
import { runIn } from './shell';
import type { Setup, Step } from './types';

export { worktreeEnvironment } from './environment';
export type { SetupPlaces } from './folder';
export type { Setup } from './types';

/** No command is detected for these, but the person's own may install from them. */
const OTHER_LOCKS = ['Gemfile.lock', 'composer.lock', 'Pipfile.lock', 'pdm.lock', 'pixi.lock', 'mix.lock', 'deno.lock'];

/**
 * `env` is the person's own, not yet passed through `worktreeEnvironment`: it says which environment they activated.
 * `chosen` replaces the detected command ('' means none), and its key still follows the lock files.
 */
export function detectSetup(places: SetupPlaces, env: Environment, chosen?: string): Setup {
  const project = projectFolder(places);
  const packages = packagesOf(project);
  const found = [...nodeSteps(packages), ...pythonSteps(packages, env), ...goSteps(packages), ...cargoSteps(packages)];
  // Packages that share an environment all lead to the step that makes it.
  const lineOf = ({ folder, commands }: Step): string => runIn(project, folder, commands);
  const needed = new Map(found.filter(({ commands }) => commands.length > 0).map((step) => [lineOf(step), step]));
  const steps = chosen === undefined ? [...needed.values()] : found;
  const command = chosen ?? [...needed.keys()].join(' && ');
  if (!command.trim()) return { command: '', key: hashOf(''), env: {} };

  const others = chosen ? OTHER_LOCKS.map((name) => digestOf(lockIn(project, name))) : [];
  return {
    command,
    key: hashOf([command, steps.map(({ inputs }) => inputs), others]),
    env: Object.assign({ RALPH_ORIGINAL: places.original }, ...steps.map((step) => step.env)),
  };
}

function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
