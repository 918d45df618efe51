import { expect, test } from 'vitest';
import { journalOf } from '../support/cli';
import { connect } from './connect';
import { eventually, sideBranches } from './fixtures';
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
