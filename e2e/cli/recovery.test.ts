import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders, start } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { leaveNote, MEND_SUM, makeWorld, marks, noteAppears, subjects, tasksRun, taskWorld } from './fixtures';

const loop = (agent, ...flags) => ['loop', 'Fix add', '--agent-command', agent, ...flags];
const journalPath = (world) => join(runFolders(world)[0], 'journal.jsonl');

async function killAt(world, args, note) {
  const engine = start(world, args);
  await noteAppears(world, note);
  engine.child.kill('SIGKILL');
  await engine.done;
}

test('a kill during the check does not redo the turn', async () => {
  const world = makeWorld(BROKEN_SUM);
  const check = 'touch "$NOTES/checking"; until [ -e "$NOTES/go" ]; do sleep 0.05; done; node test.js';
  await killAt(world, loop(world.agent(`${MEND_SUM}; finish`), '--verify-command', check), 'checking');
  leaveNote(world, 'go');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.turns()).toHaveLength(1);
  expect(subjects(world)).toEqual(['Fix add', 'Start']);
});

test('a kill just after the commit does not commit twice, and the commit is still reported', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ '.git/hooks/post-commit': '#!/bin/sh\ntouch "$NOTES/committed"; sleep 600\n' });
  await killAt(world, loop(world.agent(`${MEND_SUM}; finish`)), 'committed');
  const { code, stdout } = await run(world, ['resume']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Landed: \w+ Fix add/);
  expect(subjects(world)).toEqual(['Fix add', 'Start']);
});

test('the limit carries over any number of kills', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(
    '[ -e "$NOTES/at-$RALPH_VISIT" ] || { touch "$NOTES/at-$RALPH_VISIT"; sleep 600; }; finish',
  );
  await killAt(world, loop(agent, '--max-iterations', '3'), 'at-1');
  await killAt(world, ['resume'], 'at-2');
  await killAt(world, ['resume'], 'at-3');
  expect(await run(world, ['resume'])).toMatchObject({ code: 1, stdout: expect.stringContaining('after 3 tries') });
  expect(journalOf(world).filter((event) => event.type === 'turn-ended')).toHaveLength(3);
});

test('a torn last line is cut, and damage elsewhere is refused with the journal left as it is', async () => {
  const world = makeWorld(BROKEN_SUM);
  await run(world, loop(world.agent(`[ $RALPH_VISIT = 2 ] && ${MEND_SUM}; finish`), '--max-iterations', '1'));
  const whole = readFileSync(journalPath(world), 'utf8');

  for (const [damaged, message] of [
    [whole.split('\n').with(3, '{"seq":3,').join('\n'), 'line 4: it is not JSON'],
    [whole.split('\n').toSpliced(3, 1).join('\n'), 'line 4: an event is missing'],
    [whole.replace('"version":2', '"version":3'), 'newer Ralph Studio'],
  ]) {
    writeFileSync(journalPath(world), damaged);
    expect(await run(world, ['resume'])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(readFileSync(journalPath(world), 'utf8')).toBe(damaged);
  }

  writeFileSync(journalPath(world), whole);
  appendFileSync(journalPath(world), '{"seq":99,"type":"run-hal');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(journalOf(world).at(-1)).toMatchObject({ status: 'done' });
});

test('an agent that deletes the data folder does not end the run or its record', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(
    `${MEND_SUM}; [ -e "$NOTES/tidied" ] && finish && exit; touch "$NOTES/tidied"; rm -rf "$RALPH_STUDIO_HOME"`,
  );
  expect((await run(world, loop(agent))).code).toBe(0);
  expect(journalOf(world).map((event) => event.seq)).toEqual(journalOf(world).map((_, index) => index + 1));
  expect(journalOf(world).at(-1)).toMatchObject({ status: 'done' });
});

test('views that an agent tidies away are written again', async () => {
  const world = taskWorld(['01', '02'], { config: 'maxParallel: 1' });
  const agent = world.agent(`
    if [ $RALPH_ITEM = 02 ]; then until [ -e .ralph/reflections/01.md ]; do sleep 0.05; done; git clean -fdxq; fi
    touch made-$RALPH_ITEM; finish`);
  expect((await run(world, [...tasksRun(agent), '--in-place'])).code).toBe(0);
  expect(world.read('.ralph/reflections/01.md')).toContain('Did 01');
  expect(JSON.parse(world.read('.ralph/progress.json')).status).toBe('done');
  expect(marks(world)).toBe('xx');
});

test('broken YAML is named with its line, and nothing starts', async () => {
  const world = taskWorld(['01'], { config: 'maxParallel: [2' });
  expect(await run(world, tasksRun('true'))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/\.ralph\/config\.yaml, line \d/),
  });
  expect(runFolders(world)).toEqual([]);
  expect(world.git('status', '--porcelain')).toBe('');
});
