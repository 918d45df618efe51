// Where a run's work goes: to the person's branch, to its own, or straight into the folder.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders } from '../support/cli';
import { filesIn } from '../support/stored';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { loop, pausedLoop, refsOf, shown } from './delivery';
import { MEND_SUM, makeWorld, marks, sideBranches, subjects, tasksRun, taskWorld } from './fixtures';

const WORK = 'echo $RALPH_ITEM > made-$RALPH_ITEM; finish';
const folderOf = (world) =>
  filesIn(world.project)
    .filter((file) => !/\/\.git\/(objects|refs|logs)\//.test(file))
    .map((file) => [file, readFileSync(file, 'latin1')]);

test('parallel tasks leave one commit each in a straight line, and no ref', async () => {
  const ids = ['01', '02', '03', '04', '05', '06'];
  const world = taskWorld(ids);
  const { code, stdout } = await run(world, [...tasksRun(world.agent(WORK)), '--json']);
  expect([code, JSON.parse(stdout).branch]).toEqual([0, 'main']);
  expect(world.git('log', '--format=%s').split('\n').sort()).toEqual(['Start', ...ids.map((id) => `Task ${id}`)]);
  const listed = JSON.parse(stdout).tasks.flatMap(({ commits }) => commits.map(({ id }) => id));
  expect(listed.sort()).toEqual(world.git('rev-list', '-6', 'main').split('\n').sort());
  expect(refsOf(world)).toEqual(['refs/heads/main']);
});

test('--deliver branch touches nothing else, and its work is checked again when it is added to a branch that has moved', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  const before = folderOf(world);
  const { code, stdout } = await run(world, [
    ...tasksRun(world.agent(WORK), 'echo $(ls m*) >> "$NOTES/checked"'),
    '--deliver',
    'branch',
    '--json',
  ]);
  const { branch, run: id } = JSON.parse(stdout);
  expect([code, branch, sideBranches(world)]).toEqual([0, `ralph/${id}`, [`ralph/${id}`]]);
  expect([world.git('log', '--format=%s', branch), subjects(world)]).toEqual(['Task 02\nTask 01\nStart', ['Start']]);
  expect(folderOf(world)).toEqual(before);

  world.write({ mine: '' });
  world.git('add', 'mine');
  world.git('commit', '-qm', 'Mine');
  expect((await run(world, ['resume', '--deliver', 'merge'])).code).toBe(0);
  expect([subjects(world), marks(world), world.turns()]).toEqual([
    ['Task 02', 'Task 01', 'Mine', 'Start'],
    'xx',
    ['01', '02'],
  ]);
  expect(world.note('checked')).toContain('made-01 mine\nmade-01 made-02 mine\n');
  expect(refsOf(world)).toEqual(['refs/heads/main']);

  expect((await run(world, ['undo'])).code).toBe(0);
  expect([world.git('diff', '--name-only', 'HEAD~3'), marks(world)]).toEqual(['', '  ']);
});

test("work that conflicts when it is added goes back to its task's agent, and stays one commit", async () => {
  const world = makeWorld(BROKEN_SUM);
  await run(world, loop(world, MEND_SUM, '--deliver', 'branch'));
  world.write({ 'sum.js': 'exports.add = (a, b) => a * b;\n' });
  world.git('commit', '-qam', 'Mine');
  expect((await run(world, ['resume', '--deliver', 'merge'])).code).toBe(0);
  expect([world.git('log', '--format=%s'), world.read('sum.js')]).toEqual([
    'Fix add\nMine\nStart',
    'exports.add = (a, b) => a + b;\n',
  ]);
  expect(world.note('prompt-task-2')).toContain('<<<<<<<');
});

test('discarding deletes the branch, unless the person has committed on it', async () => {
  const world = makeWorld(BROKEN_SUM);
  const api = connect(world);
  const apart = async () =>
    JSON.parse((await run(world, loop(world, MEND_SUM, '--deliver', 'branch', '--json'))).stdout);
  const [first, second] = [await apart(), await apart()];
  world.git('switch', '-q', second.branch);
  world.git('commit', '-q', '--allow-empty', '-m', 'Mine');
  world.git('switch', '-q', 'main');
  for (const { run } of [first, second]) await api.runs.discard({ project: world.project, run });
  expect([sideBranches(world), subjects(world)]).toEqual([[second.branch], ['Start']]);
  await expect(api.runs.add({ project: world.project, run: first.run })).rejects.toThrow('is over');
});

test('a branch called ralph is no obstacle', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.git('branch', 'ralph');
  const { branch } = JSON.parse((await run(world, loop(world, MEND_SUM, '--deliver', 'branch', '--json'))).stdout);
  expect([branch, shown(world, branch)]).toEqual([expect.stringMatching(/^ralph-/), 'sum.js']);
});

test('--in-place works in the folder, commits nothing and cannot be undone', async () => {
  const world = makeWorld(BROKEN_SUM);
  expect((await run(world, loop(world, `${MEND_SUM}; pwd > "$NOTES/where"`, '--in-place'))).code).toBe(0);
  expect([world.note('where').trim(), world.git('status', '--porcelain'), refsOf(world)]).toEqual([
    world.project,
    ' M sum.js',
    ['refs/heads/main'],
  ]);
  expect(await run(world, ['undo'])).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be undone') });
  expect((await run(world, loop(world, ':', '--in-place', '--deliver', 'branch'))).code).toBe(2);
});

test('a run whose set-up fails can go on in place', async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.ralph/config.yaml': 'setupCommand: "false"\n' });
  expect(await run(world, loop(world))).toMatchObject({ code: 3, stdout: expect.stringContaining('work in place') });
  expect((await run(world, ['resume', '--in-place'])).code).toBe(0);
  expect([world.git('status', '--porcelain'), sideBranches(world)]).toEqual([' M sum.js', []]);
});

test("a folder with no repository has changes and undo, which spare the person's own", async () => {
  const world = makeWorld(
    { ...BROKEN_SUM, '.env': 'A=1\n', 'windows.txt': 'one\r\n', 'inner/file': 'inner\n' },
    { git: false },
  );
  world.git('-C', 'inner', 'init', '-q');
  world.write({ '.gitconfig': '[core]\nautocrlf = input\n' }, world.env.HOME);
  const engine = await pausedLoop(
    world,
    `${MEND_SUM}; cat .env inner/file > "$NOTES/seen"; printf 'two\\r\\n' >> windows.txt; touch new`,
  );
  world.write({ 'README.md': 'mine\n' });
  const { code, stdout } = await engine.finish();
  expect([code, world.note('seen'), world.read('windows.txt')]).toEqual([0, 'A=1\ninner\n', 'one\r\ntwo\r\n']);
  const files = await connect(world).changes.files({
    project: world.project,
    run: JSON.parse(stdout).run,
    item: 'task-loop/task',
  });
  expect(files.map(({ path }) => path)).toEqual(['new', 'sum.js', 'windows.txt']);

  expect((await run(world, ['undo'])).code).toBe(0);
  expect([world.read('sum.js'), world.read('README.md'), world.read('windows.txt')]).toEqual([
    BROKEN_SUM['sum.js'],
    'mine\n',
    'one\r\n',
  ]);
  expect(readdirSync(world.project).filter((name) => name === 'new' || name === '.git')).toEqual([]);
  expect(existsSync(join(world.project, 'inner/.git'))).toBe(true);
});

test("the longest try chosen in Settings holds for a task graph, unless the project's file or a flag states one", async () => {
  const world = taskWorld(['01']);
  const api = connect(world);
  const { settings } = await api.projects.open({ project: world.project });
  await api.projects.configure({ project: world.project, settings: { ...settings, timeoutMs: 7_200_000 } });
  const timeoutWith = async (...flags) => {
    const { stdout } = await run(world, [...tasksRun(world.agent('finish')), '--json', ...flags]);
    await run(world, ['tasks', 'reset']);
    const starts = runFolders(world).map((_, at) => journalOf(world, at)[0]);
    return starts.find(({ spec }) => spec.id === JSON.parse(stdout).run).settings.timeoutMs;
  };
  expect(await timeoutWith()).toBe(7_200_000);
  world.write({ '.ralph/config.yaml': 'timeoutMs: 5m\n' });
  expect([await timeoutWith(), await timeoutWith('--timeout', '1m')]).toEqual([300_000, 60_000]);
});
