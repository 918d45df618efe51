// Worlds that a release left behind (e2e/stored/make/scenarios.ts). An agent writes "earlier" there and "later" here.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../support/cli';
import { loadCode, shownOfExport, shownOfRecords, shownOfRun, shownOfRuns, shownOfTemplate } from '../support/shown';
import { readShown, releasesWithRuns, restore, STORED, scenariosOf } from '../support/stored';
import { isFull, sampled } from '../support/sweep';
import { root, type World } from '../support/world';
import { connect } from './connect';
import { eventually, makeWorld, marks, subjects } from './fixtures';

const code = await loadCode(root);

const MENDED = 'exports.add = (a, b) => a + b;';
const EDITED_README = 'A project\nMy own edit\n';
const ALL_TASKS = ['Start', 'Task 01', 'Task 02', 'Task 03'];

/** The item and stage of each turn since the world was restored, sorted. */
const turnsSince = (world: World) => world.note('later-turns').split('\n').filter(Boolean).sort();

/** The files that the branch has gained, changed or lost (null) since the first commit. */
function workOn(world: World, branch = 'main') {
  const start = world.git('rev-list', '--max-parents=0', branch);
  const lines = world.git('diff', '--name-status', '--no-renames', start, branch).split('\n').filter(Boolean);
  return Object.fromEntries(
    lines
      .map((line) => line.split('\t'))
      .map(([status, path]) => [path, status === 'D' ? null : world.git('show', `${branch}:${path}`)]),
  );
}

const workAside = (world: World) =>
  world
    .git('branch', '--format=%(refname:short)')
    .split('\n')
    .filter((branch) => branch !== 'main')
    .map((branch) => workOn(world, branch));

async function resume(world: World, exitCode: number, ...flags: string[]) {
  const { code, output } = await run(world, ['resume', ...flags]);
  expect(code, output).toBe(exitCode);
}

/** This is all the work on main, and the folder holds it too. */
function expectLanded(world: World, work: Record<string, string | null>) {
  expect(workOn(world)).toEqual(work);
  expect(world.git('status', '--porcelain', '--', ...Object.keys(work))).toBe('');
}

function expectStillUncommitted(world: World, path: string, text: string) {
  expect(world.read(path)).toBe(text);
  expect(world.git('log', '--format=%s', `-S${text.trim().split('\n').at(-1)}`, 'main')).toBe('');
}

describe.each(releasesWithRuns())('what %s stored', (release) => {
  function restored(name: string) {
    const world = makeWorld({}, { git: false });
    restore(release, name, world);
    return world;
  }

  describe('opens', () => {
    test.each(scenariosOf(release))('%s shows what it showed then', async (name) => {
      const world = restored(name);
      const { runs } = readShown(release, name, world);
      expect(runs).not.toEqual([]);
      // The release listed a file that the person made while the run waited among the task's changes.
      for (const item of name === 'loop-question' ? runs[0].items : [])
        item.files = item.files.filter(({ path }) => path !== 'meanwhile.txt');
      expect(await shownOfRuns(code, connect(world), world)).toMatchObject({ runs, unreadable: [] });
    });

    test('the settings and records read the same, and a deleted run comes back whole', async () => {
      const world = restored('records');
      const then = readShown(release, 'records', world);
      const [{ id, deletedAt }] = then.records.deletedRuns;
      // Old runs are cleared from the trash.
      vi.setSystemTime(deletedAt + 60_000);
      onTestFinished(() => void vi.useRealTimers());
      const api = connect(world);
      expect(await shownOfRecords(code, api, world)).toMatchObject(then.records);

      const ref = { project: world.project, run: id };
      await api.storage.restore(ref);
      expect(await shownOfRun(code, api, world, ref)).toMatchObject(then.restored);
      expect(await api.trash.restore({ project: world.project, id: then.records.trash[0].id })).toBe('unwanted');
    });

    test('an exported run shows what it showed then', async () => {
      const world = makeWorld();
      expect(
        await shownOfExport(code, connect(world), world, join(STORED, release, 'exported.ralphrun')),
      ).toMatchObject(readShown(release, 'exported-run', world));
    });

    test('an exported template shows what it showed then, and makes a flow', async () => {
      const world = makeWorld();
      const [api, { project }] = [connect(world), world];
      const file = join(STORED, release, 'exported.ralph-template.json');
      expect(await shownOfTemplate(api, world, file)).toMatchObject(readShown(release, 'exported-template', world));
      await api.builder.import({ project, content: readFileSync(file, 'utf8'), name: 'theirs' });
      const { flow } = await api.flows.create({ project, template: 'theirs', name: 'mine' });
      expect(flow.loops.map((loop) => loop.key)).toEqual(['spec-loop', 'tdd-loop', 'verify-loop']);
    });
  });

  describe('resumes', () => {
    const BOTH_HALVES = { 'half.txt': 'earlier', 'rest.txt': 'later', 'sum.js': MENDED };

    async function finishLoop(name: string, ...flags: string[]) {
      const world = restored(name);
      await resume(world, 0, ...flags);
      expectLanded(world, BOTH_HALVES);
      expect(subjects(world)).toEqual(['Fix add', 'Start']);
      expect(turnsSince(world)).toEqual(['task work']);
      return world;
    }

    async function finishTasks(world: World, turns: string[], work: Record<string, string>) {
      await resume(world, 0);
      expectLanded(world, work);
      expect(subjects(world).sort()).toEqual(ALL_TASKS);
      expect(turnsSince(world)).toEqual(turns.map((id) => `${id} work`));
      expect(marks(world)).toBe('xxx');
    }

    test.each(
      sampled([
        ['failed', 'loop-failed', []],
        ['was stopped', 'loop-stopped', []],
        ['used up its budget', 'loop-over-budget', ['--run-budget', '5']],
      ]),
    )('a loop that %s goes on from the half work in the folder', async (_, name, flags) => {
      expect((await finishLoop(name, ...flags)).git('status', '--porcelain')).toBe('');
    });

    test("a loop takes the answer to its question, and leaves the person's edits from before and meanwhile", async () => {
      const world = await finishLoop('loop-question', '--answer', 'Numbers only');
      expect(world.note('prompt-task-1')).toContain('Numbers only');
      expectStillUncommitted(world, 'README.md', EDITED_README);
      expectStillUncommitted(world, 'meanwhile.txt', 'Written while it waited\n');
    });

    test("a loop that was killed in a turn keeps its half work apart from the person's edit", async () => {
      expectStillUncommitted(await finishLoop('loop-killed'), 'README.md', EDITED_README);
    });

    test('a loop that weakened the checks lands once that is allowed, with no further turn', async () => {
      const world = restored('loop-weakened');
      await resume(world, 0, '--answer', 'yes');
      expectLanded(world, { 'half.txt': 'earlier', 'sum.js': MENDED, 'sum.test.js': null });
      expect(subjects(world)).toEqual(['Fix add', 'Start']);
      expect(turnsSince(world)).toEqual([]);
    });

    test('a loop with no repository finishes in the folder', async () => {
      const world = restored('loop-no-repository');
      await resume(world, 0, '--answer', 'Numbers only');
      for (const [path, text] of Object.entries(BOTH_HALVES)) expect(world.read(path)).toBe(`${text}\n`);
      expect(turnsSince(world)).toEqual(['task work']);
      expect(existsSync(join(world.project, '.git'))).toBe(false);
    });

    test('a loop that was undone stays undone', async () => {
      const world = restored('loop-undone');
      await resume(world, 2);
      expect([workOn(world), turnsSince(world)]).toEqual([{}, []]);
    });

    test('a failed task goes on from its kept work, and frees the task behind it', async () => {
      const work = { '01.txt': 'earlier', 'half-02.txt': 'earlier', '02.txt': 'later', '03.txt': 'later' };
      await finishTasks(restored('tasks-failed'), ['02', '03'], work);
    });

    test('tasks that paused after a batch go on with the next', async () => {
      await finishTasks(restored('tasks-paused'), ['03'], {
        '01.txt': 'earlier',
        '02.txt': 'earlier',
        '03.txt': 'later',
      });
    });

    test('two tasks that were killed keep what they had not committed', async () => {
      const world = restored('tasks-killed');
      const halves = { 'half-01.txt': 'earlier', 'half-02.txt': 'earlier' };
      await finishTasks(world, ['01', '02', '03'], {
        ...halves,
        '01.txt': 'later',
        '02.txt': 'later',
        '03.txt': 'later',
      });
      expectStillUncommitted(world, 'README.md', EDITED_README);
    });

    test.runIf(isFull)(
      "a lone agent's task that was killed keeps its half work apart from the person's edit",
      async () => {
        const world = restored('tasks-one-agent-killed');
        const work = { '01.txt': 'earlier', 'half-02.txt': 'earlier', '02.txt': 'later', '03.txt': 'later' };
        await finishTasks(world, ['02', '03'], work);
        expectStillUncommitted(world, 'README.md', EDITED_README);
      },
    );

    test.runIf(isFull)("a task that waited for the person's edit lands under it, with no further turn", async () => {
      const world = restored('tasks-edit-in-the-way');
      const edited = world.read('lines.txt');
      const lines = 'changed\n2\n3\n4\n5\n6\nlast';
      await resume(world, 0);
      expect(workOn(world)).toEqual({
        '01.txt': 'earlier',
        '02.txt': 'earlier',
        '03.txt': 'later',
        'lines.txt': lines,
      });
      expect([subjects(world).sort(), turnsSince(world), marks(world)]).toEqual([ALL_TASKS, ['03 work'], 'xxx']);
      expectStillUncommitted(world, 'lines.txt', edited.replace('first', 'changed'));
    });

    test.runIf(isFull)('a workflow builds the plan that awaited approval, without planning again', async () => {
      const world = restored('workflow-plan-approval');
      await resume(world, 0, '--answer', 'yes');
      expectLanded(world, { 'sum.js': `${MENDED}\n// Adds`, 'when.txt': 'later' });
      expect(subjects(world)).toEqual(['fix(sum): make add() add', 'Start']);
      const stages = turnsSince(world).map((turn) => turn.split(' ')[1]);
      expect(stages).toEqual(['commit', 'develop', 'develop', 'fix', 'review', 'review']);
      expect(world.note('develop-1')).toContain('Change the operator');
    });

    test.runIf(isFull)(
      'a flow that is sent back at the end of its first round hands on work for a second',
      async () => {
        const world = restored('flow-first-round');
        await resume(world, 3, '--refuse', '--answer', 'Too quiet');
        await resume(world, 0, '--answer', 'yes');
        expectLanded(world, { 'TASK-1.txt': 'earlier', 'TASK-2.txt': 'earlier', 'TASK-3.txt': 'later' });
        expect(subjects(world)).toEqual(['Louder', 'Page', 'Words', 'Start']);
        expect(turnsSince(world)).toEqual([
          'STORY-2 analyze',
          'STORY-2 prioritize',
          'TASK-3 development',
          'TASK-3 testing',
          'round-1 feedback',
          'round-2 review',
        ]);
      },
    );

    test.runIf(isFull)('a test that was frozen before the kill is still frozen', async () => {
      const world = restored('flow-frozen-test-killed');
      await resume(world, 0);
      expectLanded(world, {
        'tests/new.sh': 'test -e greeting.txt || { echo missing; exit 1; }',
        'half.txt': 'earlier',
        'greeting.txt': 'later',
      });
      expect(subjects(world)).toEqual(['Greets', 'Start']);
      expect(turnsSince(world)).toEqual([
        'TEST-1 green',
        'TEST-1 green',
        'TEST-1 refactor',
        'round-1 report',
        'round-1 verify',
      ]);
    });

    test('a flow that offered a choice designs the one that is picked', async () => {
      const world = restored('flow-choice');
      await resume(world, 3, '--choose', '2');
      expect(turnsSince(world)).toEqual(['DESIGN-1 design', 'DESIGN-1 document', 'SPEC-1 spec-review']);
      expect(world.note('prompt-DESIGN-1-1')).toContain('Use Index');
      await resume(world, 0, '--answer', 'yes');
      expect(world.read('.ralph-flow/mine/03-plan-loop/plan.md')).toContain('Build it');
      expect(subjects(world)).toEqual(['Start']);
    });

    test('a classic loop that reached its limit goes on from its tracker', async () => {
      const world = restored('classic-at-its-limit');
      await resume(world, 0);
      expectLanded(world, { 'shelf-1.txt': 'earlier', 'shelf-2.txt': 'earlier', 'shelf-3.txt': 'later' });
      expect(subjects(world)).toEqual(['Stock shelf-3.txt', 'Stock shelf-2.txt', 'Stock shelf-1.txt', 'Start']);
      expect(world.read('.ralph-flow/shop/stock/tracker.md').match(/^Stocked/gm)).toHaveLength(3);
      expect(turnsSince(world)).toHaveLength(1);
    });

    test('a branched run finishes beside main, with all its work', async () => {
      const world = restored('branched-question');
      const main = world.git('rev-parse', 'main');
      await resume(world, 0, '--answer', 'Numbers only');
      expect(workAside(world)).toContainEqual({ ...BOTH_HALVES, 'other.txt': 'earlier' });
      expect([world.git('rev-parse', 'main'), world.git('status', '--porcelain')]).toEqual([main, '']);
      expect(turnsSince(world)).toEqual(['task work']);
    });
  });

  describe('once finished', () => {
    function finished(name: string) {
      const world = restored(name);
      const [then] = readShown(release, name, world).runs;
      const api = connect(world);
      const summaryOf = async (id: string) =>
        (await api.runs.list({ project: world.project })).runs.find((each) => each.id === id);
      return { world, then, api, summaryOf, ref: { project: world.project, run: then.summary.id } };
    }

    test.each(
      sampled([
        'loop-finished',
        'loop-finished-beside-edit',
        'tasks-finished',
        'tasks-one-agent-finished',
        'workflow-finished',
        'flow-two-rounds-finished',
      ]),
    )('%s is undone by one commit on top', async (name) => {
      const { world, api, summaryOf, ref } = finished(name);
      const [main, readme] = [world.git('rev-parse', 'main'), world.read('README.md')];
      expect(workOn(world)).not.toEqual({});
      await api.runs.undo(ref);
      expect([workOn(world), world.git('rev-parse', 'main^'), world.read('README.md')]).toEqual([{}, main, readme]);
      expect(await summaryOf(ref.run)).toMatchObject({ undone: true, resumable: false });
    });

    test.each(
      sampled([
        ['loop-finished', 'work', { 'half.txt': 'earlier', 'rest.txt': 'later', 'sum.js': MENDED }],
        [
          'tasks-finished',
          'work',
          { '01.txt': 'earlier', '02.txt': 'earlier', 'shared.txt': 'one and two', '03.txt': 'later' },
        ],
        ['workflow-finished', 'fix', { 'sum.js': `${MENDED}\n// Adds`, 'when.txt': 'later' }],
      ]),
    )('%s is branched from its last turn of %s, and main stays as it is', async (name, stage, work) => {
      const { world, then, api, summaryOf, ref } = finished(name);
      const main = world.git('rev-parse', 'main');
      const turn = then.sessions.findLast((session) => session.kind === 'turn' && session.stage === stage);
      const id = await api.stepIn.branch({ ...ref, session: turn.id });
      await eventually(() => summaryOf(id), 100).toMatchObject({ status: 'done', branchedFrom: ref.run });
      expect(workAside(world)).toContainEqual(work);
      expect(world.git('rev-parse', 'main')).toBe(main);
    });
  });
});
