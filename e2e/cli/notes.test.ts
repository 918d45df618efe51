import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { eventually, MEND_SUM, makeWorld } from './fixtures';

const PAUSE = 'touch "$NOTES/paused"; while [ ! -e "$NOTES/go" ]; do sleep 0.05; done';

test.each([
  ['works', PAUSE, 'node test.js'],
  ['is being checked', ':', `node test.js && { ${PAUSE}; }`],
])('a note sent while the task %s is heard before it is done, also on the last try', async (_, work, tests) => {
  const world = makeWorld(BROKEN_SUM);
  const { project } = world;
  const { projects, runs, stepIn } = connect(world);
  const obey = 'grep -q Sign "$NOTES/prompt-task-$RALPH_VISIT" && echo "// Signed" >> sum.js';
  const agentCommand = world.agent(`${MEND_SUM}; ${work}; ${obey}; finish`);
  await projects.configure({ project, settings: { agents: ['command'], agentCommand, checks: { tests } } });
  const run = await runs.start({ project, task: 'Fix add', maxIterations: 1 });
  await eventually(() => existsSync(join(world.notes, 'paused'))).toBe(true);
  await stepIn.note({ project, run, item: 'task-loop/task', text: 'Sign it' });
  writeFileSync(join(world.notes, 'go'), '');

  await eventually(() => journalOf(world).at(-1).status).toBe('done');
  expect([world.turns().length, world.git('rev-list', '--count', 'HEAD')]).toEqual([2, '2']);
  expect(world.git('show', 'HEAD:sum.js')).toContain('// Signed');
});
