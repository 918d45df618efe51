import { basename, join } from 'node:path';
import { stringify } from 'yaml';
import { projectHome } from '../../src/main/projects/project';
import type { World } from './world';

export const PHRASE = 'ALL SHELVES STOCKED';
export const PROMISE = `<promise>${PHRASE}</promise>`;
export const trackerOf = (loop = 'stock') => `.ralph-flow/shop/${loop}/tracker.md`;

/** A flow called `shop`, as RalphFlow leaves one in a project. Each loop gives its `prompt` and `tracker` as text. */
export function classicFlow(loops: Record<string, Record<string, unknown>>) {
  const files: Record<string, string> = {};
  const entries = Object.entries(loops).map(([name, { prompt, tracker, ...keys }], order) => {
    files[`.ralph-flow/shop/${name}/prompt.md`] = `${prompt ?? 'Stock one shelf.\n'}`;
    files[trackerOf(name)] = `${tracker ?? '# Tracker\n\n- stage: count\n'}`;
    const paths = { prompt: `${name}/prompt.md`, tracker: `${name}/tracker.md` };
    const usual = { stages: ['count', 'fill'], completion: PHRASE, multi_agent: false, cadence: 0 };
    return [`${name}-loop`, { order, name: `The ${name} loop`, ...paths, ...usual, ...keys }];
  });
  const entities = { SHELF: { prefix: 'SHELF', data_file: 'shelves.md' } };
  const config = { name: 'shop', version: 1, dir: '.ralph-flow', entities, loops: Object.fromEntries(entries) };
  return { ...files, '.ralph-flow/shop/ralphflow.yaml': stringify(config) };
}

export const firstWorktree = (world: World) =>
  join(projectHome(world.data, world.project), 'worktrees', '1', 'files', basename(world.project));

/** Answers Claude Code's first-run screens in the world's own home, as its user would have by now. */
export function introduceClaude(world: World, { trusted = true, folder = world.project } = {}) {
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [world.env.ANTHROPIC_API_KEY] },
    projects: { [folder]: { hasTrustDialogAccepted: trusted } },
  };
  world.write({ '.claude.json': JSON.stringify(state) }, world.env.HOME);
}
