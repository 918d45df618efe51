import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { leaveNote, makeWorld, marks, noteAppears, subjects, tasksRun, taskWorld } from './fixtures';

test('with no room for the journal, the run halts with the cause, and goes on from its last good state', async () => {
  const world = taskWorld(['1', '2'], { config: 'maxParallel: 1' });
  const agent = world.agent(`touch $RALPH_ITEM.txt
if [ $RALPH_ITEM = 2 ]; then echo $$ > "$NOTES/pid"; await_note go; fi; finish`);
  const { child, done } = start(world, tasksRun(agent));
  await noteAppears(world, 'pid');
  const journal = join(runFolders(world)[0], 'journal.jsonl');
  const good = readFileSync(journal, 'utf8');
  // Room for a part of the next line only.
  execFileSync('prlimit', ['--pid', String(child.pid), `--fsize=${statSync(journal).size + 20}`]);
  leaveNote(world, 'go');

  const { code, output } = await done;
  expect(code, output).toBe(1);
  expect(output).toContain('The run cannot be recorded, because the disk has no room');
  expect(readFileSync(journal, 'utf8')).toBe(good);
  expect(isAlive(world.note('pid'))).toBe(false);

  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.turns()).toEqual(['1', '2', '2']);
  expect(subjects(world)).toHaveLength(3);
});

test('with no room for a recording, the run asks, and uses up no try', async () => {
  const world = makeWorld();
  const next = '"$(dirname "$RALPH_RESULT")/../../3"';
  const agent = world.agent(`mkdir ${next}; ln -s /dev/full ${next}/terminal.cast; touch made; finish`);
  const { code, output } = await run(world, ['loop', 'Do it', '--agent-command', agent, '--verify-command', 'true']);
  expect(code, output).toBe(3);
  expect(output).toContain('the disk is full');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.turns()).toEqual(['task']);
});

test('a task file that is read while half written loses no task and no order', async () => {
  const world = taskWorld(['1', '2', '3'], { arrows: '1 -> 2\n2 -> 3' });
  const file = JSON.stringify(join(world.project, 'tasks.md'));
  const agent = world.agent(`if [ $RALPH_ITEM = 1 ]; then
  cp ${file} "$NOTES/whole"
  for lines in 0 5 7; do head -n $lines "$NOTES/whole" > ${file}; sleep 0.3; done
  cat "$NOTES/whole" > ${file}
fi; touch $RALPH_ITEM.txt; finish`);
  const { code, output } = await run(world, tasksRun(agent));
  expect(code, output).toBe(0);
  expect(journalOf(world).filter((event) => event.type === 'warned' || event.removed?.length)).toEqual([]);
  expect([world.turns(), marks(world)]).toEqual([['1', '2', '3'], 'xxx']);
});
