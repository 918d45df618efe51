import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apply } from '../../src/core/run/apply';
import { journalOf, run, runFolders, start } from '../support/cli';
import { isFull, sampled } from '../support/sweep';
import {
  eventually,
  leaveNote,
  makeWorld,
  marks,
  noteAppears,
  sideBranches,
  subjects,
  tasksRun,
  taskWorld,
  worktrees,
} from './fixtures';

const WORK = 'echo $RALPH_ITEM > made-$RALPH_ITEM; finish';

test('plan prints tasks, batches and warnings, and runs nothing', async () => {
  const tasks =
    '## Tasks\n\n- [x] 01 — Base\n- [ ] 02 — Auth -> `tasks/02.md`\n  timeout: 10m\n- [ ] 03 — API\n\n## Dependencies\n\n1 -> 2\n2 -> 3, 9\n';
  const world = makeWorld({ 'tasks.md': tasks, 'tasks/02.md': 'Details' });
  const { code, stdout } = await run(world, ['tasks', 'plan', 'tasks.md', '--json']);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    tasks: [
      { id: '01', title: 'Base', status: 'done', needs: [] },
      { id: '02', title: 'Auth', status: 'todo', needs: ['01'], file: 'tasks/02.md', timeoutMs: 600000 },
      { id: '03', title: 'API', status: 'todo', needs: ['02'] },
    ],
    batches: [['02'], ['03']],
    warnings: [{ line: 11, message: expect.stringContaining('9') }],
  });
  expect(JSON.parse((await run(world, ['tasks', 'plan', '--flip', '--json'])).stdout).batches).toEqual([
    ['03'],
    ['02'],
  ]);
  expect(runFolders(world)).toEqual([]);
});

test.each(
  sampled([
    ['no tasks', '# Notes\n\nNothing here.\n', /no tasks/i],
    ['a cycle', '- [ ] 1: A\n- [ ] 2: B\n\n## Dependencies\n\n1 -> 2\n2 -> 1\n', /line \d/i],
    ['more than 5 MB', `- [ ] A\n${'x'.repeat(5_300_000)}`, /limit of 5 MB/],
  ]),
)('a file with %s is bad input, never "all done"', async (_, text, message) => {
  const world = makeWorld({ 'tasks.md': text });
  expect(await run(world, tasksRun('true'))).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('a run leaves commits, marks and views, and nothing else', async () => {
  const world = taskWorld(['01', '02', '03'], {
    arrows: '1 -> 3',
    config: 'projectContext: We use tabs.',
    files: { 'specs/three.md': 'The third spec' },
  });
  world.write({
    'tasks.md': world.read('tasks.md').replace('Task 03', 'Task 03 -> `specs/three.md`').replaceAll('\n', '\r\n'),
  });
  world.git('commit', '-qam', 'Link');
  const before = world.read('tasks.md');
  const { code, stdout } = await run(world, tasksRun(world.agent(`echo "output of $RALPH_ITEM"; ${WORK}`)));

  expect(code).toBe(0);
  expect(stdout).toContain('03 Task 03 · Added to your project (1 commit on main)');
  expect(subjects(world).sort()).toEqual(['Link', 'Start', 'Task 01', 'Task 02', 'Task 03']);
  expect(world.read('tasks.md')).toBe(before.replaceAll('[ ]', '[x]'));
  expect(world.git('status', '--porcelain')).toBe(' M tasks.md');
  expect([worktrees(world), sideBranches(world)]).toEqual([0, []]);

  expect(world.read('.ralph/prompts/03.md')).toBe(world.note('prompt-03-1'));
  expect(world.note('prompt-03-1')).toMatch(/The third spec.*We use tabs\..*Did 01/s);
  expect(world.note('prompt-03-1')).not.toContain('Did 02');
  expect(world.read('.ralph/reflections/02.md')).toMatch(/Did 02.*Task 02.*1 file changed/s);
  expect(world.read('.ralph/sessions/01.log')).toContain('output of 01');
  expect(JSON.parse(world.read('.ralph/progress.json')).tasks[0]).toMatchObject({
    id: '01',
    status: 'done',
    commits: [{ subject: 'Task 01' }],
  });

  expect((await run(world, tasksRun('false'))).code).toBe(0);
  expect(world.turns()).toHaveLength(3);
});

test('a task starts as soon as its own prerequisite has landed, from a commit that contains it', async () => {
  const world = taskWorld(['01', '02', '03'], { arrows: '2 -> 3' });
  const agent = world.agent(
    `case $RALPH_ITEM in 01) await_note third;; 03) [ -e made-02 ] || exit 1; touch "$NOTES/third";; esac; ${WORK}`,
  );
  expect((await run(world, tasksRun(agent))).code).toBe(0);
  expect(world.turns()).toHaveLength(3);
});

test('no more agents than maxParallel work at once, and each slot and its clean copy are set up once', async () => {
  const config = 'maxParallel: 2\nsetupCommand: pwd >> "$NOTES/setups"; mkdir deps; touch deps/lib';
  const world = taskWorld(['01', '02', '03', '04', '05'], { config });
  world.write({ '.env': 'SECRET=1\n' });
  const agent = world.agent(`[ -e deps/lib ] && [ -e .env ] || exit 1; pwd >> "$NOTES/places"; git add -A; ${WORK}`);
  expect((await run(world, tasksRun(agent))).code).toBe(0);

  const setups = world.note('setups').trim().split('\n');
  expect([setups.length, new Set(setups).size]).toEqual([4, 4]);
  expect(new Set(world.note('places').trim().split('\n'))).toEqual(
    new Set(setups.filter((path) => !path.includes('-checks/'))),
  );
  expect(world.git('log', '--all', '--format=', '--name-only')).not.toMatch(/\.env|deps/);
});

test.runIf(isFull)('a task that is added later takes a worktree that is set up already', async () => {
  const world = taskWorld(['01', '02'], {
    config: 'setupCommand: mkdir deps; touch deps/lib; echo >> "$NOTES/setups"',
  });
  const agent = world.agent(`[ -e deps/lib ] || exit 1; [ $RALPH_ITEM != 01 ] || await_note go; ${WORK}`);
  const { done } = start(world, tasksRun(agent));
  await eventually(() => marks(world).at(-1)).toBe('x');

  world.write({ 'tasks.md': `${world.read('tasks.md')}- [ ] 03: Task 03\n` });
  await eventually(() => subjects(world)).toContain('Task 03');
  leaveNote(world, 'go');
  expect((await done).code).toBe(0);
  expect([marks(world), world.note('setups'), world.turns().length]).toEqual(['xxx', '\n'.repeat(4), 3]);
  expect(world.git('ls-files')).not.toContain('deps');
});

test('a failing set-up command asks the person before any agent starts', async () => {
  const world = taskWorld(['01'], { config: 'setupCommand: echo no network; exit 1' });
  expect(await run(world, tasksRun(world.agent(WORK)))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('no network'),
  });
  expect(readdirSync(world.notes)).toEqual([]);
  world.write({ '.ralph/config.yaml': 'setupCommand: ""\n' });
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
});

test.each(sampled([3, 1]))(
  'with %i at a time, a failed task blocks only its dependants and keeps its work for the resume',
  async (width) => {
    const world = taskWorld(['01', '02', '03'], { arrows: '1 -> 2', config: `maxRetries: 1\nmaxParallel: ${width}` });
    const agent = world.agent(`
    if [ $RALPH_ITEM = 01 ]; then echo try >> half; [ -e "$NOTES/mended" ] || exit 1; fi
    ${WORK}`);
    const { code, stdout } = await run(world, tasksRun(agent));
    expect(code).toBe(1);
    expect(stdout).toContain('1 task cannot start');
    expect(marks(world)).toBe('! x');
    expect(world.git('status', '--porcelain')).toBe(' M tasks.md');
    expect(world.git('show', `${sideBranches(world)[0]}:half`)).toBe('try\ntry');
    expect((await run(world, ['tasks', 'status'])).stdout).toMatch(
      /1 of 3 tasks done.*failed +01 Task 01 \(.*work on ralph\//s,
    );

    leaveNote(world, 'mended');
    expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
    expect(world.read('half')).toBe('try\ntry\ntry\n');
    expect(subjects(world).sort()).toEqual(['Start', 'Task 01', 'Task 02', 'Task 03']);
    expect([marks(world), worktrees(world), sideBranches(world)]).toEqual(['xxx', 0, []]);
  },
);

test('attempts back off exponentially', async () => {
  const world = taskWorld(['01']);
  world.write({ '.ralph/config.yaml': 'maxRetries: 3\nretryDelayMs: 100\n' });
  expect((await run(world, tasksRun(world.agent('exit 1')))).code).toBe(1);
  const events = journalOf(world).filter((event) => event.step?.kind === 'turn' || event.type === 'turn-ended');
  expect(events).toHaveLength(8);
  for (const [index, wait] of [100, 200, 400].entries()) {
    expect(events[index * 2 + 2].at - events[index * 2 + 1].at).toBeGreaterThanOrEqual(wait);
  }
});

test("a task's own timeout overrides the config's", async () => {
  const world = makeWorld({ 'tasks.md': '- [ ] 01: Slow\n  timeout: 1s\n', '.ralph/config.yaml': 'maxRetries: 0\n' });
  expect(await run(world, tasksRun(world.agent('sleep 600')))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('time limit of 1s'),
  });
});

test('reflections are capped', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  await run(world, tasksRun(world.agent('finish "$(printf %50000s . | tr " " r)"')));
  expect(world.note('prompt-02-1')).toContain('r'.repeat(1000));
  expect(world.note('prompt-02-1').length).toBeLessThan(5000);
});

test('a box ticked and a task added by hand during the run are honoured', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  const engine = start(world, tasksRun(world.agent(`await_note go; ${WORK}`)));
  await eventually(() => marks(world)).toBe('~ ');
  world.write({
    'tasks.md': world.read('tasks.md').replace('- [ ] 02: Task 02\n', '- [x] 02: Task 02\n- [ ] 03: Added\n'),
  });
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect(world.turns().sort()).toEqual(['01', '03']);
  expect(marks(world)).toBe('xxx');
});

test.each(sampled([3, 1]))('with %i at a time, an agent that ticks its own box proves nothing', async (width) => {
  const world = taskWorld(['01'], { config: `maxRetries: 0\nmaxParallel: ${width}` });
  const agent = world.agent(`sed -i 's/- \\[.\\]/- [x]/' tasks.md; ${WORK}`);
  expect((await run(world, tasksRun(agent, 'false'))).code).toBe(1);
  expect(marks(world)).toBe('!');
});

test("an agent's own commits are folded into its task's, but not its edit of the task file", async () => {
  const world = taskWorld(['01', '02']);
  const agent = world.agent(
    'echo "note $RALPH_ITEM" >> tasks.md; touch made-$RALPH_ITEM; git add -A; git commit -qm "Own $RALPH_ITEM"; finish',
  );
  const { code, stdout } = await run(world, [...tasksRun(agent), '--json']);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).tasks[1].commits).toMatchObject([{ subject: 'Task 02' }]);
  expect(world.read('tasks.md')).not.toContain('note');
});

test.runIf(isFull)('next runs one batch, resume finds the run, and reset opens everything again', async () => {
  const world = taskWorld(['01', '02', '03', '04'], { arrows: '1, 2 -> 3 -> 4' });
  const agent = world.agent(WORK);
  expect((await run(world, tasksRun(agent, 'true', 'next'))).code).toBe(0);
  expect(marks(world)).toBe('xx  ');
  expect((await run(world, ['tasks', 'next'])).code).toBe(0);
  expect(marks(world)).toBe('xxx ');
  expect(world.note('prompt-03-1')).toMatch(/Did 01.*Did 02/s);
  expect(JSON.parse((await run(world, ['tasks', 'status', '--json'])).stdout)).toMatchObject({
    batches: [['04']],
    run: { status: 'paused' },
  });

  expect((await run(world, ['tasks', 'reset'])).code).toBe(0);
  expect([marks(world), worktrees(world), readdirSync(join(world.project, '.ralph'))]).toEqual([
    '    ',
    0,
    ['config.yaml'],
  ]);
  expect(subjects(world)).toHaveLength(4);
  // The first three find their work done.
  expect((await run(world, tasksRun(agent))).code).toBe(3);
  expect(world.turns()).toHaveLength(7);
});

test('a question does not widen the next batch into a whole run', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  const agent = world.agent(`report '{"status":"question","question":"Which?"}'`);
  expect((await run(world, tasksRun(agent, 'true', 'next'))).code).toBe(3);
  const batchNow = () => journalOf(world).reduce(apply, undefined).batch;
  await run(world, ['tasks', 'resume']);
  expect(batchNow()).toEqual([expect.stringContaining('01')]);
  await run(world, ['tasks', 'run']);
  expect(batchNow()).toBeUndefined();
});

test('resume with no file named finds the run that was killed', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2', files: { 'TODO.md': '- [ ] Another file\n' } });
  const engine = start(
    world,
    tasksRun(
      world.agent(`[ $RALPH_ITEM = 02 ] && echo try >> half && touch "$NOTES/second" && await_note go; ${WORK}`),
    ),
  );
  await noteAppears(world, 'second');
  engine.child.kill('SIGKILL');
  await engine.done;
  leaveNote(world, 'go');
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect(world.turns()).toEqual(['01', '02', '02']);
  expect(world.read('half')).toBe('try\ntry\n');
});

test('in place, tasks run one at a time in the folder', async () => {
  const world = taskWorld(['01', '02'], { git: false });
  const agent = world.agent(`mkdir "$NOTES/busy" || exit 1; sleep 0.1; rmdir "$NOTES/busy"; ${WORK}`);
  expect((await run(world, [...tasksRun(agent), '--in-place'])).code).toBe(0);
  expect([world.turns(), marks(world), world.read('made-02')]).toEqual([['01', '02'], 'xx', '02\n']);
});

test('links and views cannot leave the project', async () => {
  const world = makeWorld({ 'tasks.md': '- [ ] 01 — Leak -> `secret.md`\n' });
  world.write({ 'secret.md': 'hunter2', 'outside.md': '- [ ] A\n' }, world.dir);
  symlinkSync(join(world.dir, 'secret.md'), join(world.project, 'secret.md'));
  expect(await run(world, tasksRun(world.agent(WORK)))).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('outside the project'),
  });
  expect(existsSync(join(world.notes, 'turns'))).toBe(false);
  expect(await run(world, ['tasks', 'plan', '../outside.md'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('outside the project'),
  });
});
