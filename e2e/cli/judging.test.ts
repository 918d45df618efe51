import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, runFolders } from '../support/cli';
import { isFull } from '../support/sweep';
import { BROKEN_SUM } from '../support/world';
import { MEND_SUM, makeWorld, subjects } from './fixtures';

const loop = (agent, ...flags) => ['loop', 'Fix add', '--agent-command', agent, ...flags];

test('a claim of success is checked, and the failure goes into the next prompt', async () => {
  const world = makeWorld(BROKEN_SUM);
  const { code, stdout } = await run(world, loop(world.agent(`[ $RALPH_VISIT = 2 ] && ${MEND_SUM}; finish`)));

  expect(code).toBe(0);
  expect(stdout).toContain('Tests failed, trying again (2 of 10)');
  expect(stdout).toContain('Done and verified · Cost unknown');
  expect(world.note('prompt-task-1')).not.toContain('should be 5');
  expect(world.note('prompt-task-2')).toContain('add(2, 3) should be 5');
  expect(subjects(world)).toEqual(['Fix add', 'Start']);
  expect(world.git('status', '--porcelain')).toBe('');
});

test.each([
  ['exits 0 in silence', 'true', 'wrote no result file'],
  ['echoes its prompt', 'cat "$NOTES/prompt-task-1"', 'wrote no result file'],
  ['only prints that it is done', `echo '<promise>COMPLETE</promise> {"status":"done"}'`, 'wrote no result file'],
  ['writes half a result', `report '{"status":'`, 'wrote an invalid result file'],
  ['makes up a status', `report '{"status":"great"}'`, '"status" has to be done'],
])('an agent that %s is not done, even with passing checks', async (_, script, complaint) => {
  const world = makeWorld(BROKEN_SUM);
  const { code } = await run(world, loop(world.agent(`${MEND_SUM}; ${script}`), '--max-iterations', '2'));

  expect(code).toBe(1);
  expect(world.turns()).toHaveLength(2);
  expect(world.note('prompt-task-1')).toContain(complaint);
  expect(subjects(world)).toEqual(['Start']);
});

test('success on the last allowed try is done', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`[ $RALPH_VISIT = 3 ] && ${MEND_SUM}; finish`);
  expect((await run(world, loop(agent, '--max-iterations', '3'))).code).toBe(0);
  expect(world.turns()).toHaveLength(3);
});

test('the result of an earlier attempt is ignored', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`
    if [ $RALPH_VISIT = 1 ]; then finish; echo "$RALPH_RESULT" > "$NOTES/first"
    else ${MEND_SUM}; RALPH_RESULT=$(cat "$NOTES/first"); finish; fi`);
  const { code, stdout } = await run(world, loop(agent, '--max-iterations', '2'));
  expect(code).toBe(1);
  expect(stdout).toContain('wrote no result file');
});

test.runIf(isFull)('a run at its limit is no success, and resuming allows more tries', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`[ $RALPH_VISIT = 3 ] && ${MEND_SUM}; finish`);
  const failed = await run(world, loop(agent, '--max-iterations', '2', '--json'));
  expect(failed.code).toBe(1);
  expect(JSON.parse(failed.stdout)).toMatchObject({
    status: 'failed',
    verified: false,
    costUsd: null,
    tasks: [{ error: 'Tests failed after 2 tries' }],
  });

  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.note('prompt-task-3')).toContain('should be 5');
  expect((await run(world, ['resume'])).stderr).toContain('no run to resume');
});

test('with no checks the run says that it is not verified', async () => {
  const world = makeWorld();
  const { code, stdout } = await run(world, loop(world.agent('touch made; finish')));
  expect(code).toBe(0);
  expect(stdout).toContain('Done, not verified');
  expect(stdout).not.toContain('Passed');
});

test('--verify-only picks the checks, and refuses one that the project lacks', async () => {
  const world = makeWorld({ Makefile: 'lint:\n\ttrue\ntest:\n\tfalse\n' });
  const agent = world.agent('echo >> made; finish');
  expect((await run(world, loop(agent, '--verify-only', 'lint'))).stdout).toContain('Passed: make lint');
  expect((await run(world, loop(agent, '--max-iterations', '1'))).code).toBe(1);
  expect(await run(world, loop(agent, '--verify-only', 'build'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no "build" check'),
  });
});

test('a question halts the run with exit code 3, and the answer reaches the agent', async () => {
  const world = makeWorld();
  const agent = world.agent(
    `grep -q 'A: Blue' "$NOTES/prompt-task-1" && touch blue && finish || report '{"status":"question","question":"Which colour?"}'`,
  );
  expect(await run(world, loop(agent))).toMatchObject({ code: 3, stdout: expect.stringContaining('Which colour?') });
  expect((await run(world, ['resume'])).code).toBe(3);
  expect((await run(world, ['resume', '--answer', 'Blue'])).code).toBe(0);
  expect(world.turns()).toHaveLength(2);
});

test('a result saved with a BOM, CRLF and capitals reads like a clean one', async () => {
  const world = makeWorld();
  const agent = world.agent(
    String.raw`touch made; printf '\357\273\277{\r\n"Status": "Done"\r\n}\r\n' > "$RALPH_RESULT"`,
  );
  expect((await run(world, loop(agent, '--max-iterations', '1'))).code).toBe(0);
});

test('the agent is told where it stands, and its terminal is recorded as asciicast v3', async () => {
  const world = makeWorld();
  await run(
    world,
    loop(
      world.agent('[ -t 1 ] && echo "$RALPH_ITEM $RALPH_STAGE $RALPH_VISIT $RALPHFLOW_APP $RALPHFLOW_LOOP"; finish'),
    ),
  );
  const cast = readFileSync(join(runFolders(world)[0], 'sessions', '1', 'terminal.cast'), 'utf8');
  const [header, ...events] = cast
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(header).toMatchObject({ version: 3, term: { cols: 100, rows: 30 } });
  expect(
    events
      .slice(0, -1)
      .map((event) => event[2])
      .join(''),
  ).toBe('task work 1 verified-task task-loop\r\n');
  expect(events.at(-1)).toEqual([expect.any(Number), 'x', '0']);
});

test.each([
  [['loop', '  '], 'Say what should be done'],
  [['loop', 'x', '--max-iterations', '0'], 'whole number'],
  [['loop', 'x', '--idle-timeout', '1h banana'], 'Give a time'],
  [['loop', 'x', '--verify-only', 'vibes'], 'Allowed choices'],
  [['loop', 'x', '--agent', 'hal'], 'no agent called "hal"'],
  [['resume', '../../x'], 'no run'],
])('%j is refused as bad input, and starts nothing', async (args, message) => {
  const world = makeWorld();
  expect(await run(world, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(runFolders(world)).toEqual([]);
});

test('a missing agent is named before anything starts', async () => {
  const world = makeWorld();
  const { code, stderr } = await run(world, ['loop', 'x'], { env: { PATH: world.notes } });
  expect(code).toBe(2);
  expect(stderr).toContain('Claude Code is not installed');
  expect(runFolders(world)).toEqual([]);
});

test('a mistyped agent command waits for the person, and can be corrected', async () => {
  const world = makeWorld();
  expect(await run(world, loop('no-such-agent'))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('could not be started'),
  });
  expect((await run(world, ['resume', '--agent-command', world.agent('touch made; finish')])).code).toBe(0);
});

test.runIf(isFull)('the sample gets it wrong once and then right', async () => {
  const { code, stdout } = await run(makeWorld(), ['sample']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/scripted.*Tests failed.*Tests passed.*Done and verified · \$0\.00/s);
});
