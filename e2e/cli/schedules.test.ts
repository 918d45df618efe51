import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src/main/runs/engine';
import { Firing } from '../../src/main/schedules/firing';
import { ScheduleStore } from '../../src/main/schedules/store';
import { journalOf, run, runFolders, start } from '../support/cli';
import { isFull } from '../support/sweep';
import { connect } from './connect';
import { eventually, leaveNote, makeWorld, marks, noteAppears, taskWorld } from './fixtures';

const YEARLY = { kind: 'times', cron: '0 0 1 1 *' };
const TASK = { kind: 'task', task: 'Tidy up' };
const WORK = 'touch "made-$RALPH_ITEM-$$"; finish';

/** A schedule whose steps the test takes itself. */
async function scheduled(world, saving, agent = WORK) {
  const flags = {
    agents: ['command'],
    agentCommand: world.agent(agent),
    checks: [{ name: 'custom', command: 'true' }],
  };
  const api = connect(world, flags);
  const { project } = world;
  const { id } = await api.schedules.save({ project, trigger: YEARLY, request: TASK, ...saving });
  const [engine, store] = [new Engine(), ScheduleStore.of(world.data, project)];
  onTestFinished(() => engine.close());
  const change = (changed) => store.writeProgress(id, { ...store.progress(id), ...changed });
  const step = () => new Firing(engine, store, id).advance();
  return {
    api,
    id,
    ref: { project, schedule: id },
    change,
    step,
    /** As if years had passed. */
    stepWhenDue: () => {
      change({ handled: { since: store.read(id).since, until: 0 }, lookedAt: 0 });
      return step();
    },
    view: async () => (await api.schedules.list({ project })).schedules[0],
    halted: () => eventually(() => engine.busy).toBe(false),
  };
}

test('a time starts one run with its own budget, none while that is going, and one after a crash in between', async () => {
  const world = makeWorld();
  const { api, id, ref, change, step, stepWhenDue, view, halted } = await scheduled(
    world,
    { budgetUsd: 3 },
    `await_note go; ${WORK}`,
  );
  await api.board.configure({ dailyBudgetUsd: 2 });
  await step();
  expect(runFolders(world)).toEqual([]);

  // The process died after it had written down that it was starting, and again once the run existed.
  const starting = { at: Date.now(), tries: 1, tasks: [] };
  change({ starting });
  await step();
  change({ starting, run: undefined, history: [] });
  await step();
  await stepWhenDue();
  await expect(api.schedules.run(ref)).rejects.toThrow('still going');
  leaveNote(world, 'go');
  await halted();

  expect(runFolders(world)).toHaveLength(1);
  expect(journalOf(world)[0].settings).toMatchObject({ schedule: id, runBudgetUsd: 2 });
  expect((await view()).history).toMatchObject([
    { outcome: 'passed-over', reason: 'Its last run is still going.' },
    { outcome: 'started', summary: { status: 'done' } },
  ]);
  expect(world.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a task that failed starts no second run, and a new one does', async () => {
  const world = taskWorld(['A'], { config: 'maxRetries: 0' });
  const { stepWhenDue, halted, view } = await scheduled(
    world,
    { trigger: { kind: 'new-issues' }, request: { kind: 'tasks', file: 'tasks.md', independent: true } },
    `[ "$RALPH_ITEM" = A ] && exit 1; ${WORK}`,
  );
  await stepWhenDue();
  await halted();
  const before = journalOf(world).length;
  await stepWhenDue();
  expect([world.turns(), journalOf(world).length]).toEqual([['A'], before]);

  appendFileSync(join(world.project, 'tasks.md'), '- [ ] B: Task B\n');
  await stepWhenDue();
  await halted();
  expect(marks(world)[1]).toBe('x');

  writeFileSync(join(world.project, 'tasks.md'), Buffer.from([0xff]));
  await stepWhenDue();
  expect((await view()).trouble).toContain('tasks.md');
});

test('a flow runs no command that was not there when its schedule was saved', async () => {
  const world = makeWorld();
  const { api, ref, stepWhenDue, view } = await scheduled(world, {});
  const { project } = world;
  const { commands } = await api.flows.create({ project, template: 'tdd-implementation', name: 'tdd' });
  await api.schedules.save({ ...ref, trigger: YEARLY, request: { kind: 'flow', flow: 'tdd', task: 'Add', commands } });
  world.write({ Makefile: 'test:\n\ttrue\n' });
  await stepWhenDue();
  expect((await view()).history).toMatchObject([
    { outcome: 'failed', reason: expect.stringContaining('not seen yet') },
  ]);
  expect(runFolders(world)).toEqual([]);
});

test('what could never run is refused, and a damaged schedule is kept and hides no other', async () => {
  const world = makeWorld();
  const { api, id, ref } = await scheduled(world, {});
  const { project } = world;
  await api.board.configure({ dailyBudgetUsd: 5 });
  const save = (saving) => api.schedules.save({ project, trigger: YEARLY, request: TASK, ...saving });
  for (const [saving, words] of [
    [{ budgetUsd: 6 }, 'daily budget of $5'],
    [{ trigger: { kind: 'times', cron: 'soon' } }, 'not a cron expression'],
    [{ trigger: { kind: 'new-issues' } }, 'tracker or a task file'],
    [{ request: { kind: 'task', task: ' ' } }, 'Say what'],
    [{ request: { kind: 'task', task: 'x'.repeat(2 ** 20) } }, 'limit of 1 MB'],
    [{ request: { kind: 'tasks', file: 'none.md' } }, 'does not exist'],
    [{ request: { kind: 'tasks', file: '../tasks.md' } }, 'outside the project'],
    [{ request: { kind: 'flow', flow: 'none' } }, 'none'],
    [{ request: { kind: 'workflow' } }, 'PROMPT.md'],
  ])
    await expect(save(saving)).rejects.toThrow(words);
  const other = await save({});
  expect(other.budgetUsd).toBe(5);

  const path = join(world.data, 'schedules', readdirSync(join(world.data, 'schedules'))[0], `${id}.json`);
  writeFileSync(path, '{"version": 1, "na');
  await api.schedules.remove(ref);
  await api.schedules.restore(ref);
  expect(await api.schedules.list({ project })).toMatchObject({
    schedules: [{ id: other.id }],
    unreadable: [{ id, message: expect.stringContaining(path) }],
  });
  expect(readFileSync(path, 'utf8')).toBe('{"version": 1, "na');
});

test.runIf(isFull)('two servers fire a time once, and each resumes the run of the other when that ends', async () => {
  const world = makeWorld();
  const servers = [];
  const serve = async () => {
    const server = start(world, ['serve', '-p', '0']);
    servers.push(server);
    await eventually(() => server.seen.stdout).toContain('Serving');
  };
  onTestFinished(async () => void (await Promise.all(servers.map(({ child, done }) => child.kill() && done))));
  await Promise.all([serve(), serve()]);

  const agent = world.agent(`touch "$NOTES/began"; await_note go; ${WORK}`);
  const flags = ['--agent-command', agent, '--verify-command', 'true', '--run-budget', '4', '--name', 'Often'];
  const added = await run(world, ['schedules', 'add', 'Tidy up', '--cron', '* * * * * *', ...flags]);
  expect(added.code, added.output).toBe(0);
  await noteAppears(world, 'began');
  await eventually(() => servers.some(({ seen }) => seen.stdout.includes('still going'))).toBe(true);
  const [first, ...others] = servers.filter(({ seen }) => seen.stdout.includes('Started run'));
  expect(others).toEqual([]);

  first.child.kill('SIGKILL');
  await eventually(() => world.turns().length).toBe(2);
  servers.find((server) => server !== first).child.kill('SIGTERM');
  await serve();
  await eventually(() => world.turns().length).toBe(3);
  expect((await run(world, ['schedules', 'pause', 'Often'])).stdout).toContain('Paused');
  leaveNote(world, 'go');
  await eventually(() => journalOf(world).at(-1)).toMatchObject({ type: 'run-halted', status: 'done' });
  expect(runFolders(world)).toHaveLength(1);

  const again = await run(world, ['schedules', 'run', 'Often', '--json']);
  expect(again.code, again.output).toBe(0);
  const [listed] = JSON.parse((await run(world, ['schedules', '--json'])).stdout).schedules;
  expect(listed).toMatchObject({ name: 'Often', paused: true, next: null, budgetUsd: 4 });
  expect(listed.history.flatMap(({ status }) => status ?? [])).toEqual(['done', 'done']);
  expect((await run(world, ['schedules', 'remove', listed.schedule])).code).toBe(0);
  expect((await run(world, ['schedules', 'resume', 'Often'])).code).toBe(2);
});
