import { start } from '../support/cli';
import type { World } from '../support/world';
import { leaveNote, MEND_SUM, noteAppears } from './fixtures';

/** The arguments of a loop whose agent runs this script, and says that it is done. */
export const loop = (world: World, script = MEND_SUM, ...flags: string[]) => [
  'loop',
  'Fix add',
  '--agent-command',
  world.agent(`${script}\nfinish`),
  ...flags,
];

/** A loop whose agent has begun, and waits for `finish`. */
export async function pausedLoop(world: World, script = MEND_SUM, ...flags: string[]) {
  const engine = start(world, loop(world, `touch "$NOTES/began"; await_note go; ${script}`, '--json', ...flags));
  await noteAppears(world, 'began');
  return {
    finish() {
      leaveNote(world, 'go');
      return engine.done;
    },
  };
}

/** The files that a commit changes. */
export const shown = (world: World, commit = 'HEAD') =>
  world.git('show', '--format=', '--name-only', '--no-renames', commit);
export const refsOf = (world: World) => world.git('for-each-ref', '--format=%(refname)').split('\n');
