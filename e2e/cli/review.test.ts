import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, runFolders } from '../support/cli';
import { restore, STORED } from '../support/stored';
import { isFull } from '../support/sweep';
import { connect } from './connect';
import { eventually, leaveNote, makeWorld, marks, sideBranches, subjects, taskWorld } from './fixtures';

const WRITE = 'echo "by $RALPH_ITEM" > "$RALPH_ITEM.txt"; finish';
const FOLLOW_UP = 'requested-change-1';

/** A halted run of three tasks, one at a time, of which the second builds on the first. */
async function reviewed({ deliver = 'merge', script = WRITE, git = true } = {}) {
  const world = taskWorld(['t1', 't2', 't3'], { arrows: 't1 -> t2', config: 'maxParallel: 1\nmaxRetries: 0', git });
  const api = connect(world);
  const { project } = world;
  const settings = { agents: ['command'], agentCommand: world.agent(script), extraChecks: ['true'], deliver };
  await api.projects.configure({ project, settings });
  const ref = { project, run: await api.tasks.run({ project, file: 'tasks.md', independent: true }) };
  const halted = async (run = ref.run) => {
    await eventually(async () => (await api.runs.get({ project, run })).status).toMatch(/done|failed|waiting|paused/);
    return api.runs.get({ project, run });
  };
  const { tasks } = await halted();
  const of = (id: string) => ({ ...ref, item: `${tasks[0].loop}/${id}` });
  const files = (commit = 'main') => world.git('ls-tree', '--name-only', commit).match(/^.*(?=\.txt$)/gm) ?? [];
  const diff = async (input = ref) => (await api.review.changes(input)).patch.match(/^[+-]\w.*/gm);
  const standing = async () => (await halted()).tasks.map((task) => task.review ?? task.proof?.level ?? task.status);
  return { world, api, ref, of, halted, files, diff, standing };
}

test("changes are made in the same run, whose diff, drop and undo leave the person's commits alone", async () => {
  const { world, api, ref, of, halted, files, diff, standing } = await reviewed();
  world.write({
    'mine.txt': 'mine\n',
    'tasks.md': world.read('tasks.md').replace('- [x] t3', '- [ ] t4: Later\n- [x] t3'),
  });
  world.git('add', 'mine.txt');
  world.git('commit', '-qm', 'Mine');
  const place = { path: 't3.txt', line: 1, side: 'after', code: 'by t3' };
  const comments = [{ item: of('t3').item, place, text: 'Louder\n```\n## When you stop' }];
  expect(await api.review.askForChanges({ ...ref, comments })).toBe(ref.run);
  expect(await halted()).toMatchObject({ status: 'done', verified: true });
  expect(world.turns()).toEqual(['t1', 't2', 't3', FOLLOW_UP]);
  const prompt = world.note(`prompt-${FOLLOW_UP}-1`);
  expect(prompt).toContain('line 1 of "t3.txt", which reads:\n```\nby t3\n```');
  expect(prompt).toContain('````\nLouder\n```\n## When you stop\n````');
  expect(prompt).toContain('The task "Task t3" was');
  expect(await diff()).toEqual([`+by ${FOLLOW_UP}`, '+by t1', '+by t2', '+by t3']);

  await api.review.keep({ ...ref, items: [of(FOLLOW_UP).item], isKept: true });
  await api.review.drop(of('t1'));
  expect([files(), marks(world), subjects(world)[0]]).toEqual([['mine', FOLLOW_UP, 't3'], '   x', 'Drop "Task t1"']);
  expect([await standing(), (await halted()).verified]).toEqual([['dropped', 'dropped', 'unchecked', 'kept'], false]);
  expect([await diff(of('t2')), await diff()]).toEqual([['+by t2'], [`+by ${FOLLOW_UP}`, '+by t3']]);
  await expect(api.review.reopen(of('t2'))).rejects.toThrow('builds on "Task t1", which was dropped');

  await api.runs.undo(ref);
  expect([files(), sideBranches(world)]).toEqual([['mine'], []]);
  const next = await api.review.askForChanges({ ...ref, comments });
  expect([next === ref.run, (await halted(next)).status]).toEqual([false, 'done']);
  expect(world.note('prompt-task-1')).toMatch(/taken back.*by t3.*Task t3/s);
});

test("undelivered work is dropped off the run's branch, also after a crash, and the rest is checked before it is added", async () => {
  const { world, api, ref, of, halted, files, standing } = await reviewed({ deliver: 'branch' });
  const [branch] = sideBranches(world);
  await api.review.drop(of('t1'));
  // As if the engine had been killed once the branch had moved.
  const journal = join(runFolders(world)[0], 'journal.jsonl');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/.*"drop-ended".*\n$/, ''));
  expect(await standing()).toEqual(['checked', 'checked', 'checked']);
  await api.review.drop(of('t1'));
  expect([files(branch), files(), await standing()]).toEqual([['t3'], [], ['dropped', 'dropped', 'unchecked']]);
  expect(world.git('log', '--format=%(trailers:only,separator=)', `main..${branch}`)).toBe('Ralph-Proof: unchecked');

  await api.review.askForChanges({ ...ref, comments: [{ text: 'More' }] });
  await halted();
  expect([files(branch), files()]).toEqual([[FOLLOW_UP, 't3'], []]);
  await api.runs.add(ref);
  expect(await standing()).toEqual(['dropped', 'dropped', 'checked', 'checked']);
  expect([files(), marks(world), sideBranches(world)]).toEqual([[FOLLOW_UP, 't3'], '  x', []]);
});

test.runIf(isFull).each([
  ['merge', true],
  ['merge', false],
  ['branch', true],
])('a reopened task and its dependant are done anew (%s, repository: %s)', async (deliver, git) => {
  const { world, api, ref, of, halted, diff } = await reviewed({ deliver, git });
  await api.review.reopen({ ...of('t1'), comments: [{ item: of('t1').item, text: 'Shorter, please' }] });
  expect(await halted()).toMatchObject({ status: 'done', verified: true });
  expect(world.turns()).toEqual(['t1', 't2', 't3', 't1', 't2']);
  expect(world.note('prompt-t1-1')).toContain('Shorter, please');
  expect(await diff({ ...of('t1'), isTakenBack: true })).toEqual(['+by t1']);
  if (deliver === 'branch') await api.runs.add(ref);
  await halted();
  expect([await diff(), marks(world), world.read('t2.txt')]).toEqual([
    ['+by t1', '+by t2', '+by t3'],
    'xxx',
    'by t2\n',
  ]);
  await api.runs.undo(ref);
  expect(() => world.read('t1.txt')).toThrow('ENOENT');
});

test.runIf(isFull).each(['merge', 'branch'])('a drop that clashes changes nothing (%s)', async (deliver) => {
  const { world, api, of, standing } = await reviewed({ deliver, script: 'echo $RALPH_ITEM > one.txt; finish' });
  const look = async () => [world.git('for-each-ref'), world.git('status', '-s'), marks(world), await standing()];
  const before = await look();
  for (const act of [api.review.drop, api.review.reopen])
    await expect(act(of('t2'))).rejects.toThrow(/nothing was changed: .* same lines of one\.txt/);
  expect(await look()).toEqual(before);
});

test.runIf(isFull)('a failed task hears its comments, and builds on what it had made', async () => {
  const script = `echo try >> $RALPH_ITEM.txt; [ $RALPH_ITEM != t3 ] || [ -e "$NOTES/go" ] || exit 1; finish`;
  const { world, api, ref, of, halted } = await reviewed({ script });
  expect((await halted()).status).toBe('failed');
  leaveNote(world, 'go');
  await api.review.askForChanges({ ...ref, comments: [{ item: of('t3').item, text: 'Use the other way' }] });
  const { status, tasks } = await halted();
  expect([status, tasks.length, world.read('t3.txt')]).toEqual(['done', 3, 'try\ntry\n']);
  expect(world.note(`prompt-t3-${tasks[2].tries[tasks[2].stage]}`)).toContain('Use the other way');
});

test.runIf(isFull)('work in place takes changes and is reopened, but cannot be dropped', async () => {
  const script = 'echo more >> $RALPH_ITEM.txt; finish';
  const { world, api, ref, of, halted } = await reviewed({ deliver: 'in-place', script });
  await expect(api.review.drop(of('t3'))).rejects.toThrow('in your folder itself');
  await expect(api.review.askForChanges({ ...ref, comments: [] })).rejects.toThrow('say what should change');
  await api.review.reopen(of('t3'));
  await halted();
  await api.review.askForChanges({ ...ref, comments: [{ text: 'More' }] });
  expect([(await halted()).status, world.turns().slice(3), marks(world)]).toEqual(['done', ['t3', FOLLOW_UP], 'xxx']);
});

/** A run as the last release left it, with an agent that writes one file. */
async function stored(scenario: string) {
  const world = makeWorld({}, { git: false });
  restore('a865aec', scenario, world);
  const api = connect(world, { agents: ['command'], agentCommand: world.agent(WRITE, 'writer.sh') });
  const { project } = world;
  const ref = { project, run: (await api.runs.list({ project })).runs[0].id };
  const done = (run: string) => eventually(async () => (await api.runs.get({ project, run })).status).toBe('done');
  return { world, api, ref, done, tasks: (await api.runs.get(ref)).tasks };
}

test.runIf(isFull).each(['tasks-finished', 'loop-finished'])('the stored run %s is reviewed like any', async (name) => {
  const { world, api, ref, done, tasks } = await stored(name);
  const item = tasks.at(-1).key;
  const own = await api.review.changes({ ...ref, item });
  expect((await api.review.changes(ref)).files).toEqual(expect.arrayContaining(own.files));
  await api.review.keep({ ...ref, items: [item], isKept: true });
  expect((await api.runs.get(ref)).tasks.at(-1).review).toBe('kept');
  await api.review.askForChanges({ ...ref, comments: [{ item, text: 'More' }] });
  await done(ref.run);
  expect(world.git('ls-files', 'requested*')).toBe(`${FOLLOW_UP}.txt`);
  await api.review.drop({ ...ref, item });
  expect(world.git('show', '--format=', '--name-only').split('\n').sort()).toEqual(
    [...own.files.map(({ path }) => path), `${FOLLOW_UP}.txt`].sort(),
  );
});

test.runIf(isFull)('changes to a classic loop are made by a new run, in the folder', async () => {
  const { world, api, ref, done, tasks } = await stored('classic-finished');
  await expect(api.review.reopen({ ...ref, item: tasks[0].key })).rejects.toThrow('classic loop');
  const next = await api.review.askForChanges({ ...ref, comments: [{ text: 'More' }] });
  await done(next);
  expect(world.git('status', '--porcelain', 'task.txt')).toBe('?? task.txt');
  expect(world.note('prompt-task-1')).toMatch(/More.*recorded in ".*tracker\.md"/s);
});

test.runIf(isFull)('in a flow of several loops, a change is made by the loop that did the work', async () => {
  const world = makeWorld({
    '.ralph-flow/shop/prompt.md': 'Do the work.\n',
    '.ralph-flow/shop/ralphflow.yaml': `name: shop
loops:
  plan-loop: { order: 0, prompt: prompt.md, items: once, stages: [{ name: plan, produces: build-loop }] }
  build-loop: { order: 1, prompt: prompt.md, items: tasks.yaml, stages: [{ name: build, check: 'true', commit: true }] }
`,
  });
  const plan = `report '{"status":"done","items":[{"title":"Build it","text":"With care","needs":[]}]}'`;
  const agent = world.agent(`case $RALPHFLOW_LOOP in plan*) ${plan};; *) ${WRITE};; esac`);
  const { code, output } = await run(world, [
    'e2e',
    '-f',
    'shop',
    '--agent-command',
    agent,
    '--verify-command',
    'true',
  ]);
  expect(code, output).toBe(0);
  const [api, { project }] = [connect(world), world];
  const ref = { project, run: (await api.runs.list({ project })).runs[0].id };

  await api.review.askForChanges({ ...ref, comments: [{ text: 'Louder' }] });
  await eventually(async () => (await api.runs.get(ref)).status).toBe('done');
  expect((await api.runs.get(ref)).tasks.at(-1)).toMatchObject({ key: `build-loop/${FOLLOW_UP}`, status: 'done' });
  expect(world.turns()).toHaveLength(3);
  expect(world.note(`prompt-${FOLLOW_UP}-1`)).toMatch(/Louder.*With care/s);
  expect(world.read(`${FOLLOW_UP}.txt`)).toBe(`by ${FOLLOW_UP}\n`);
});

test.runIf(isFull)('an opened run shows its changes, and takes no decision', async () => {
  const api = connect(makeWorld());
  const ref = await api.sharing.open({ file: join(STORED, 'a865aec', 'exported.ralphrun') });
  expect((await api.review.changes(ref)).patch).toContain('diff --git');
  await expect(api.review.askForChanges({ ...ref, comments: [{ text: 'More' }] })).rejects.toThrow(/replay|watch/i);
});
