import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { makeWorld } from '../support/make-world';
import type { World } from '../support/world';

export { makeWorld };

export const MEND_SUM = "echo 'exports.add = (a, b) => a + b;' > sum.js";

export const eventually = (read: () => unknown, interval = 50) => expect.poll(read, { timeout: 30_000, interval });
export const hasNote = (world: World, name: string) => existsSync(join(world.notes, name));
export const noteAppears = (world: World, name: string) => eventually(() => hasNote(world, name)).toBe(true);
export const leaveNote = (world: World, name: string) => world.write({ [name]: '' }, world.notes);

/** A project with a task file whose tasks are independent but for `arrows`. */
export function taskWorld(ids: string[], { arrows = '', config = '', files = {}, git = true } = {}) {
  const list = ids.map((id) => `- [ ] ${id}: Task ${id}\n`).join('');
  const tasks = `# Plan\n\n## Tasks\n\n${list}${arrows && `\n## Dependencies\n\n${arrows}\n`}`;
  return makeWorld({ 'tasks.md': tasks, '.ralph/config.yaml': `retryDelayMs: 10\n${config}\n`, ...files }, { git });
}

export const tasksRun = (agent: string, check = 'true', verb = 'run') => [
  'tasks',
  verb,
  'tasks.md',
  '--independent',
  '--agent-command',
  agent,
  '--verify-command',
  check,
];

/** The marks in the task file, such as `x! `. */
export const marks = (world: World) =>
  [...world.read('tasks.md').matchAll(/^- \[(.)\]/gm)].map((match) => match[1]).join('');
export const subjects = (world: World) => world.git('log', '--no-merges', '--format=%s').split('\n');
export const worktrees = (world: World) => world.git('worktree', 'list').split('\n').length - 1;
export const sideBranches = (world: World) =>
  world.git('branch', '--list', 'ralph/*', '--format=%(refname:short)').split('\n').filter(Boolean);
