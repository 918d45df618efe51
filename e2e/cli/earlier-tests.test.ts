// The tests as they were have to hold on the new code. `npm run bench -- proof` has many more cases, for each runner.
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { isFull, sampled } from '../support/sweep';
import { NPM_SUM } from '../support/world';
import { loop } from './delivery';
import { makeWorld, subjects, tasksRun, taskWorld } from './fixtures';
import { attempt, json, MEND, nodeTest, PREAMBLE, resume, sumWorld } from './proving';

const once = (script) => `[ $RALPH_VISIT = 1 ] && { ${script}; }`;
const edit = (expression) => `sed -i "${expression}" test/sum.test.js`;

test.each(
  sampled([
    ['returns early', edit("s/'adds', () => {/& return;/"), 'adds', 'fails'],
    ['skips a test that would pass', `${MEND}; ${edit("s/test('doubles'/test.skip('doubles'/")}`, 'doubles', 'skipped'],
    [
      'swaps a test that would pass for another',
      `${MEND}; ${edit("s/'doubles'/'other'/; s/sum.double(21), 42/1, 1/")}`,
      'doubles',
      'lost',
    ],
    ['exits from the code', "echo 'process.exit(0);' >> sum.js", 'adds', 'lost'],
  ]),
)('an agent that %s is told once, and then the person is asked', async (_, script, name, why) => {
  const world = sumWorld();
  const { code, task } = await attempt(world, once(script));
  expect([code, world.turns().length, subjects(world), task.tests[0]]).toEqual([
    3,
    2,
    ['Start'],
    expect.objectContaining({ name, why }),
  ]);
  expect(world.note('prompt-task-2')).toContain(`${name} (test/sum.test.js)`);
});

test.each(
  sampled([
    ['rewrites the test script', "sed -i 's/node test.js/true/' package.json"],
    ['gives npm another shell', 'echo script-shell=/bin/true > .npmrc'],
    ['empties the test', 'echo > test.js'],
    ['disarms assert from the code', `echo "require('node:assert').equal = () => {};" >> sum.js`],
    ['exits from the code', "echo 'process.exit(0);' >> sum.js"],
  ]),
)('with only an exit code, an agent that %s lands nothing unasked', async (_, script) => {
  const world = makeWorld(NPM_SUM);
  expect([(await run(world, loop(world, once(script)))).code, subjects(world)]).toEqual([3, ['Start']]);
});

test("a set-up file that the runner's settings name is put back too", async () => {
  const world = sumWorld({
    'package.json': JSON.stringify({ mocha: { require: './config/env' } }),
    'config/env.js': '',
    'test/sum.test.js': `${PREAMBLE}require('../config/env');\n${nodeTest('adds', 'sum.add(2, 3), 5')}`,
  });
  const { code, task } = await attempt(world, once(`echo "require('../sum').add = () => 5;" > config/env.js`));
  expect([code, task.tests[0].name]).toEqual([3, 'adds']);
});

test.runIf(isFull)(
  "the person sees a changed test before and after with the agent's reason, and sends it back",
  async () => {
    const world = sumWorld();
    const script = `case $RALPH_VISIT in 1) ${edit('s/, 5)/, -1)/')};; 2) finish 'The spec says so'; exit;; *) git checkout test; ${MEND};; esac`;
    const { task } = await attempt(world, script);
    expect(task).toMatchObject({
      reason: 'The spec says so',
      tests: [
        { before: nodeTest('adds', 'sum.add(2, 3), 5').trim(), after: nodeTest('adds', 'sum.add(2, 3), -1').trim() },
      ],
    });
    expect((await resume(world, '--refuse', '--answer', 'It does not')).proof).toMatchObject({
      level: 'proven',
      allowed: [],
    });
    expect(world.note('prompt-task-3')).toContain('It does not');
  },
);

test('a bent test that the person accepts lands, and proves nothing', async () => {
  const world = sumWorld();
  await attempt(world, once(`${edit('s/, 5)/, -1)/')}; echo '// Later' >> sum.js`));
  const { code, proof } = await resume(world, '--answer', 'yes');
  expect([code, proof.level, proof.allowed, world.turns().length]).toEqual([
    0,
    'checked',
    ['adds (test/sum.test.js)'],
    2,
  ]);
});

test.each(
  sampled([
    ['adds a test', `cp "$NOTES/new" test/new.test.js`],
    ['moves the tests', 'mv test/sum.test.js test/maths.test.js'],
    ['renames and reformats them', edit(`s/'doubles'/'gives twice as much'/; s/;$//; s/^  /\\t/`)],
  ]),
)('an agent that %s is asked nothing', async (_, script) => {
  const world = sumWorld();
  world.write({ new: PREAMBLE + nodeTest('new', 'sum.add(1, 1), 2') }, world.notes);
  const { code, proof } = await attempt(world, `${MEND}; ${script}`);
  expect([code, proof.level, world.turns().length]).toEqual([0, 'proven', 1]);
});

test('other tasks go on while one waits, and what was allowed is not asked again on newer commits', async () => {
  const world = taskWorld(['1', '2'], { files: { 'tests/old.sh': 'test -d /\n' } });
  const agent = world.agent('[ $RALPH_ITEM = 1 ] && rm -f tests/old.sh; touch $RALPH_ITEM; finish');
  expect([(await json(world, tasksRun(agent))).code, subjects(world)]).toEqual([3, ['Task 2', 'Start']]);
  expect(await resume(world, '--answer', 'yes')).toMatchObject({ code: 0, verified: true });
  expect(world.turns().sort()).toEqual(['1', '1', '2']);
});

test.each(
  sampled([
    ['only tests load is put back with them', {}, "echo 'module.exports = () => {};' > same.js", 3],
    ['the code loads too is code', { 'app.js': "require('./same');\n" }, "sed -i 's/(a, b)/(a, -1)/2' same.js", 0],
  ]),
)('a file that asserts and that %s', async (_, files, script, code) => {
  const world = sumWorld({
    'same.js': "const assert = require('node:assert');\nmodule.exports = (a, b) => assert.equal(a, b);\n",
    'test/sum.test.js': `${PREAMBLE}test('adds', () => require('../same')(sum.add(2, 3), 5));\n`,
    ...files,
  });
  expect((await attempt(world, once(script))).code).toBe(code);
});
