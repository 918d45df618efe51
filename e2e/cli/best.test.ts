import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standingOf } from '../../src/core/best/group';
import { projectHome } from '../../src/main/projects/project';
import { start as startCommand } from '../support/cli';
import { isFull } from '../support/sweep';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { shown } from './delivery';
import { eventually, leaveNote, MEND_SUM, makeWorld, noteAppears, sideBranches, subjects } from './fixtures';

const SMALL = `${MEND_SUM}; finish`;
const LARGE = `${MEND_SUM}; seq 5 > extra.txt; finish`;
const SLOW = 'echo half > half.txt; touch "$NOTES/slow"; await_note never';

/** A project with a command agent for each script. */
async function contest(scripts: Record<string, string>, { git = true, settings = {} } = {}) {
  const world = makeWorld(BROKEN_SUM, { git });
  const { project } = world;
  const api = connect(world);
  const commandAgents = Object.fromEntries(
    Object.entries(scripts).map(([name, body]) => [name, world.agent(body, name)]),
  );
  await api.projects.configure({ project, settings: { commandAgents, ...settings } });
  const begin = (names = Object.keys(scripts)) =>
    api.best.start({ project, task: 'Fix add', agents: names.map((name) => `command/${name}`) });
  const start = async (...expected: string[]) => {
    const group = await begin();
    const read = () => api.best.read({ project, group });
    const listed = async () =>
      (await api.runs.list({ project })).runs.sort((a, b) => a.contender?.place - b.contender?.place);
    const reaches = (...statuses: string[]) =>
      eventually(async () => (await listed()).map((run) => (run.discarded ? 'discarded' : run.status))).toEqual(
        statuses,
      );
    await reaches(...expected);
    return { group, read, listed, reaches, refs: (await listed()).map(({ id }) => ({ project, run: id })) };
  };
  return { world, project, api, begin, start };
}

test('of several results the best is proposed, exactly one is added, and the others stay as replays', async () => {
  const { world, api, start } = await contest({ large: LARGE, small: SMALL, slow: SLOW });
  const { read, reaches, refs } = await start('done', 'done', 'running');
  const [large, small, slow] = refs;
  await noteAppears(world, 'slow');
  const { proposal, contenders } = await read();
  expect(proposal).toEqual({ run: small.run, reason: expect.stringContaining('2 against 7') });
  expect(contenders[0]).toMatchObject({ title: 'Fix add · large', size: { files: 2, added: 6, removed: 1 } });
  expect(subjects(world)).toEqual(['Start']);
  await expect(api.best.pick(slow)).rejects.toThrow('slow has no finished work');

  const picks = await Promise.allSettled([api.best.pick(large), api.best.pick(large), api.runs.add(small)]);
  // Either may come first, and then the other is refused.
  const isLarge = picks[0].status === 'fulfilled';
  const refusal = expect.stringContaining(`You have picked ${isLarge ? 'large' : 'small'} already`);
  expect(picks.map(({ reason }) => reason?.message)).toEqual(
    isLarge ? [undefined, undefined, refusal] : [refusal, refusal, undefined],
  );
  await reaches(...(isLarge ? ['done', 'discarded'] : ['discarded', 'done']), 'discarded');
  expect(subjects(world)).toHaveLength(2);
  expect(shown(world)).toBe(isLarge ? 'extra.txt\nsum.js' : 'sum.js');
  expect(sideBranches(world)).toEqual([]);
  const diff = async (ref) => (await api.runs.diff({ ...ref, item: 'task-loop/task' })).patch;
  expect(await diff(isLarge ? small : large)).toContain('+exports.add = (a, b) => a + b;');
  expect(await diff(slow)).toContain('+half');
});

test('none starts if one cannot, or if the work would be in the folder itself', async () => {
  const { api, project, begin } = await contest({ small: SMALL });
  await expect(begin(['small'])).rejects.toThrow('choose 2 to 4');
  await expect(begin(Array(5).fill('small'))).rejects.toThrow('choose 2 to 4');
  await expect(begin(['small', 'absent'])).rejects.toThrow('absent');
  await api.projects.configure({ project, settings: { deliver: 'in-place' } });
  await expect(begin(['small', 'small'])).rejects.toThrow('write over each other');
  expect((await api.runs.list({ project })).runs).toEqual([]);
});

test.runIf(isFull)('a pick that is held up costs the others nothing, and gives way once it is discarded', async () => {
  const { world, api, start } = await contest({ large: LARGE, small: SMALL });
  const { listed, reaches, refs } = await start('done', 'done');
  const [large, small] = refs;
  expect((await listed()).map(({ needsYou }) => needsYou)).toEqual([1, 0]);
  expect((await api.board.read()).runs).toMatchObject([{ awaitsPick: true }]);

  world.write({ 'extra.txt': 'Mine\n' });
  await api.best.pick(large);
  await reaches('waiting', 'done');
  await expect(api.best.pick(small)).rejects.toThrow('You have picked large already');
  expect(sideBranches(world)).toContain(`ralph/${small.run}`);

  await api.runs.discard(large);
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  await api.runs.add(small);
  await eventually(async () => (await listed())[1]).toMatchObject({ status: 'done', contender: { pick: 'added' } });
  expect((await api.runs.get(small)).tasks[0].proof).toMatchObject({
    level: 'proven',
    commit: world.git('rev-parse', 'HEAD'),
  });
  expect(subjects(world).slice(1)).toEqual(['Mine', 'Start']);
});

test.runIf(isFull)(
  'with no repository, one is added, and a crash before the other was discarded is made up for',
  async () => {
    const { world, project, api, start } = await contest({ large: LARGE, small: SMALL }, { git: false });
    const { group, reaches, refs } = await start('done', 'done');
    const [large, small] = refs;
    const folder = join(projectHome(world.data, project), 'runs', large.run);
    cpSync(join(folder, 'journal.jsonl'), join(world.dir, 'journal'));
    await api.runs.add(small);
    await reaches('discarded', 'done');
    expect(world.read('sum.js')).toContain('a + b');

    cpSync(join(world.dir, 'journal'), join(folder, 'journal.jsonl'));
    rmSync(join(folder, 'summary.json'));
    await reaches('done', 'done');
    await expect(api.runs.add(large)).rejects.toThrow('You have picked small already');
    await expect(api.best.pickNone({ project, group })).rejects.toThrow('in your project already');
    await api.app.overview();
    await reaches('discarded', 'done');
  },
);

test.runIf(isFull)('unchanged work is not proposed, and picking none leaves the project as it was', async () => {
  const settings = { checks: { tests: 'true' } };
  const { world, project, api, start } = await contest({ idle: 'finish', slow: SLOW }, { settings });
  const { group, read, refs } = await start('waiting', 'running');
  expect((await read()).proposal).toBeUndefined();
  await expect(api.runs.add(refs[0])).rejects.toThrow('no finished work');
  await api.best.pickNone({ project, group });
  expect(standingOf((await read()).contenders)).toBe('none-picked');
  expect([subjects(world), sideBranches(world)]).toEqual([['Start'], []]);
});

test.runIf(isFull)('a pick whose engine is killed while it is proven again stays the only pick', async () => {
  const tests = 'if [ -e moved.txt ] && [ ! -e "$NOTES/go" ]; then touch "$NOTES/proving"; sleep 600; fi; node test.js';
  const { world, api, start } = await contest({ large: LARGE, small: SMALL }, { settings: { checks: { tests } } });
  const { reaches, refs } = await start('done', 'done');
  const [large, small] = refs;
  world.write({ 'moved.txt': 'Mine\n' });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  const { child } = startCommand(world, ['resume', small.run, '--deliver', 'merge']);
  await noteAppears(world, 'proving').finally(() => child.kill('SIGKILL'));
  await reaches('done', 'interrupted');
  await expect(api.best.pick(large)).rejects.toThrow('You have picked small already');
  expect(sideBranches(world)).toContain(`ralph/${large.run}`);

  leaveNote(world, 'go');
  await api.best.pick(small);
  await reaches('discarded', 'done');
  expect([subjects(world).slice(1), sideBranches(world)]).toEqual([['Mine', 'Start'], []]);
});
