import { expect, test } from 'vitest';
import { run as command, journalOf } from '../support/cli';
import { isFull } from '../support/sweep';
import { connect } from './connect';
import { eventually, sideBranches, tasksRun, taskWorld } from './fixtures';
import { pipeline, says } from './pipeline';

test('a flow is branched at any turn, also of a branch, with no change to the original or the project', async () => {
  const flow = await pipeline(
    'tdd-implementation',
    { '00-spec-loop/requirements.md': '## REQ-1: Greet\n' },
    {
      'spec/specify': says({ document: 'It greets' }),
      'spec/decompose': says({
        items: [
          { title: 'One', acceptance: '1' },
          { title: 'Two', acceptance: '2', needs: [1] },
        ],
      }),
      'tdd/red': `echo "test -e $RALPH_ITEM.txt || { echo missing; exit 1; }" > tests/$RALPH_ITEM.sh; ${says({ expected_failure: 'missing' })}`,
      'tdd/green': 'cat "$NOTES/word" > $RALPH_ITEM.txt',
      'verify/report': says({ document: 'Proven' }),
    },
  );
  const { world } = flow;
  const say = (word: string) => world.write({ word }, world.notes);
  say('original');
  expect((await flow.start()).code).toBe(0);
  const untouched = () => [
    world.git('rev-parse', 'main'),
    world.git('status', '--short'),
    flow.file('01-tdd-loop/test-cases.md'),
    journalOf(world, 0),
  ];
  const before = untouched();
  const { stepIn, runs } = connect(world);
  const { project } = world;
  const [original] = (await runs.list({ project })).runs;
  const turns = journalOf(world).filter((event) => event.step?.kind === 'turn');

  async function branchAt(run: string, turn: number, word: string) {
    say(word);
    const id = await stepIn.branch({ project, run, session: turns[turn].step.session });
    await eventually(async () => (await runs.list({ project })).runs.find((each) => each.id === id).status).toBe(
      'done',
    );
    const files = world
      .git('ls-tree', '--name-only', `ralph/branch-${id}`)
      .split('\n')
      .filter((name) => name.endsWith('.txt'));
    return { id, words: files.map((name) => world.git('show', `ralph/branch-${id}:${name}`)) };
  }
  // The turns are analyze, specify, decompose, then red, green and refactor twice.
  const second = await branchAt(original.id, 7, 'second');
  expect(second.words).toEqual(['original', 'second']);
  expect((await branchAt(second.id, 1, 'third')).words).toEqual(['third', 'third']);
  expect(untouched()).toEqual(before);
  expect(sideBranches(world)).toHaveLength(2);
  await expect(stepIn.branch({ project, run: original.id, session: 1 })).rejects.toThrow("where an agent's try begins");
});

/** Two tasks are delivered, then the run is branched at the second. */
async function delivered() {
  const world = taskWorld(['A', 'B'], { arrows: 'A -> B' });
  const agent = world.agent(
    'word=$(cat "$NOTES/word"); echo $word > $RALPH_ITEM.txt; touch $RALPH_ITEM-$word.txt; finish',
  );
  world.write({ word: 'first' }, world.notes);
  expect((await command(world, tasksRun(agent))).code).toBe(0);
  const api = connect(world);
  const { project } = world;
  const original = { project, run: (await api.runs.list({ project })).runs[0].id };
  const { session } = journalOf(world).findLast(({ step }) => step?.kind === 'turn').step;
  const ends = (ref) => eventually(async () => (await api.runs.get(ref)).status).toBe('done');
  const branch = async (word: string) => {
    world.write({ word }, world.notes);
    const ref = { project, run: await api.stepIn.branch({ ...original, session }) };
    await ends(ref);
    return ref;
  };
  const add = (ref) => api.runs.add(ref).then(() => ends(ref));
  const files = () => [world.read('B.txt').trim(), ...world.git('ls-files', '*-*.txt').split('\n')];
  return { world, api, original, branch, add, files };
}

test("a branched run's result takes the place of the one that was delivered, and undoing brings that back", async () => {
  const { world, api, branch, add, files } = await delivered();
  const second = await branch('second');
  expect(await api.stepIn.rivals(second)).toEqual(['Task B']);
  await add(second);
  expect(files()).toEqual(['second', 'A-first.txt', 'B-second.txt']);
  expect(world.turns()).toEqual(['A', 'B', 'B']);
  await api.runs.undo(second);
  expect(files()).toEqual(['first', 'A-first.txt', 'B-first.txt']);
});

test.runIf(isFull)(
  'it also takes the place of another branch, and brings back shared work that was undone',
  async () => {
    const { api, original, branch, add, files } = await delivered();
    const [second, third] = [await branch('second'), await branch('third')];
    await api.runs.undo(original);
    await add(second);
    expect(files()).toEqual(['second', 'A-first.txt', 'B-second.txt']);
    await add(third);
    expect(files()).toEqual(['third', 'A-first.txt', 'B-third.txt']);
  },
);
