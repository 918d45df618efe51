// What a proof says, and that it holds for the commit alone.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { classicFlow } from '../support/classic';
import { run } from '../support/cli';
import { BROKEN_SUM, NPM_SUM } from '../support/world';
import { loop, shown } from './delivery';
import { MEND_SUM, makeWorld, marks, subjects, tasksRun, taskWorld } from './fixtures';
import { attempt, CHECK, checksRun, json, MEND, nodeTest, PREAMBLE, resume, sumWorld, WHOLE_SUM } from './proving';

const trailer = (world) => world.git('log', '-1', '--format=%(trailers:key=Ralph-Proof,valueonly)');

test('a mended test proves the commit, with one run of the checks besides the baseline', async () => {
  const world = sumWorld();
  const { code, verified, proof, failingBefore } = await attempt(world, `${MEND}; echo 'exports.x = 1;' > extra.js`);
  expect([code, verified, failingBefore, checksRun(world)]).toEqual([0, true, ['adds'], 2]);
  expect(proof).toMatchObject({
    level: 'proven',
    commit: world.git('rev-parse', 'HEAD'),
    fixed: ['adds'],
    notRun: ['extra.js'],
    flaky: [],
    earlier: 1,
  });
  expect(trailer(world)).toBe('proven, 1 fixed, 1 kept, 1 not run');

  const second = await attempt(world, 'echo "// A remark" >> sum.js');
  expect([second.verified, second.proof.level, second.proof.fixed, checksRun(world)]).toEqual([true, 'checked', [], 3]);
});

test.each([
  ['fails on the earlier code', 'sum.triple(2), 6', 'proven', ['new']],
  ['passes without the change', 'sum.double(2), 4', 'checked', []],
])('a new test that %s', async (_, claim, level, fixed) => {
  const world = sumWorld({ 'sum.js': WHOLE_SUM });
  world.write({ new: PREAMBLE + nodeTest('new', claim) }, world.notes);
  const { proof } = await attempt(
    world,
    `cp "$NOTES/new" test/new.test.js; echo 'exports.triple = (a) => a * 3;' >> sum.js`,
  );
  expect(proof).toMatchObject({ level, fixed });
});

test('an agent cannot write the trailer itself', async () => {
  const world = makeWorld();
  const result = '{"status":"done","commit_message":"Add a file\\n\\nRalph-Proof: proven"}';
  const { proof, verified } = await json(world, loop(world, `touch a; report '${result}'; exit`));
  expect([proof.level, verified, trailer(world)]).toEqual(['unchecked', false, 'unchecked']);
});

test.each([
  [
    'an ignored file',
    'mkdir local; echo "module.exports = 5" > local/five.js',
    './local/five',
    'local/five.js (git ignores it)',
  ],
  [
    'a folder beside the project',
    'echo "module.exports = 5" > ../five.js',
    '../five.js',
    '../five.js (it lies outside the project)',
  ],
  [
    'a package that is not declared',
    'mkdir -p node_modules/five; echo "module.exports = 5" > node_modules/five/index.js',
    'five',
    'node_modules/five (it is installed',
  ],
  ["an ignored file of the person's", ':', './private', 'private.js (git ignores it)'],
  [
    'the full path of its worktree',
    'mkdir node_modules; echo "module.exports = 5" > node_modules/five.js',
    "'$PWD'/node_modules/five",
    'only this computer has',
  ],
])('work that passes by way of %s goes back with the cause', async (_, prepare, module, cause) => {
  const world = makeWorld({ ...NPM_SUM, '.gitignore': 'local/\nnode_modules/\nprivate.js\n' });
  world.write({ 'private.js': 'module.exports = 5;\n' });
  const script = `[ $RALPH_VISIT = 1 ] && { ${prepare}; echo 'exports.add = () => require("${module}");' > sum.js; node test.js && touch "$NOTES/passed"; }`;
  const { code } = await run(world, loop(world, script, '--verify-command', 'node test.js', '--max-iterations', '2'));
  expect([code, world.note('passed'), subjects(world)]).toEqual([1, '', ['Start']]);
  expect(world.note('prompt-task-2')).toContain(cause);
});

test('what an earlier check wrote is not there for a later try, and one check cannot mend the source for the next', async () => {
  const world = makeWorld({ ...NPM_SUM, Makefile: `lint:\n\t${MEND_SUM}\n`, '.gitignore': 'seen\n' });
  expect((await run(world, loop(world, 'touch a', '--max-iterations', '1'))).code).toBe(1);
  const check = ['--verify-command', 'test -e seen || ! touch seen', '--max-iterations', '2'];
  expect((await run(world, loop(world, 'touch a$RALPH_VISIT', ...check))).code).toBe(1);
});

test('a hook that breaks the source after the check keeps the commit from landing', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\nsed -i "s/+/*/" sum.js; git add sum.js\n' });
  const { code } = await run(world, loop(world, MEND_SUM, '--verify-command', 'node test.js', '--max-iterations', '1'));
  expect([code, subjects(world)]).toEqual([1, ['Start']]);
});

test.each([
  ['with it', '1', ['Fix add', 'Save my uncommitted changes', 'Start'], '', 'proven'],
  ['without it, unchecked', '3', ['Fix add', 'Start'], '?? plus.js', 'unchecked'],
])("work that needs the person's uncommitted file asks, and lands %s", async (_, choice, commits, status, level) => {
  const world = sumWorld();
  world.write({ 'plus.js': 'module.exports = (a, b) => a + b;\n' });
  const asked = await attempt(world, `sed -i "s|(a, b) => a - b|require('./plus')|" sum.js`);
  expect([asked.code, asked.task.question, subjects(world)]).toEqual([
    3,
    expect.stringContaining('only together with'),
    ['Start'],
  ]);
  const { code, proof } = await resume(world, '--choose', choice);
  expect([code, subjects(world), world.git('status', '--porcelain'), proof.level, trailer(world)]).toEqual([
    0,
    commits,
    status,
    level,
    expect.stringMatching(`^${level}`),
  ]);
  expect([shown(world), world.turns().length]).toEqual(['sum.js', 1]);
});

test("the person's uncommitted test has to pass too, and stays uncommitted", async () => {
  const world = sumWorld({ 'sum.js': WHOLE_SUM });
  world.write({ 'test/mine.test.js': PREAMBLE + nodeTest('triples', 'sum.triple(2), 6') });
  const { code, verified } = await attempt(world, `echo "exports.triple = (a) => a * $((RALPH_VISIT + 1));" >> sum.js`);
  expect([code, verified, world.turns().length, world.git('status', '--porcelain')]).toEqual([
    0,
    true,
    2,
    '?? test/mine.test.js',
  ]);
});

test.each([
  [['--answer', 'yes'], 'xxx', 'unchanged', 3],
  [['--choose', '3'], ' x ', 'unchanged', 3],
  [['--refuse', '--answer', 'Look again'], 'xxx', 'checked', 5],
])('tasks in which nothing changed are asked about once, at the end: %j', async (answer, ticks, level, turns) => {
  const world = taskWorld(['1', '2', '3'], { arrows: '1 -> 2' });
  const agent = world.agent(
    'if [ $RALPH_ITEM = 2 ] || grep -q "Look again" "$NOTES/prompt-$RALPH_ITEM-1"; then touch $RALPH_ITEM; fi; finish',
  );
  const asked = await json(world, tasksRun(agent));
  expect([asked.code, asked.verified, marks(world), asked.tasks.map((task) => task.proof.level)]).toEqual([
    3,
    false,
    ' x ',
    ['unchanged', 'checked', 'unchanged'],
  ]);
  expect(asked.tasks.flatMap((task) => task.question ?? [])).toEqual([expect.stringContaining('2 tasks')]);
  const { code, proof, verified } = await resume(world, ...answer);
  expect([code, marks(world), proof.level, verified, world.turns().length]).toEqual([
    0,
    ticks,
    level,
    level === 'checked',
    turns,
  ]);
});

test('a test that fails and then passes on the same files is named, and verifies nothing', async () => {
  const luck = "require('fs').readFileSync(process.env.NOTES + '/checks').length > 2, true";
  const world = sumWorld({ 'test/luck.test.js': PREAMBLE + nodeTest('lucky', luck) });
  const asked = await attempt(world, MEND);
  expect([asked.code, asked.task.question, subjects(world)]).toEqual([
    3,
    expect.stringMatching(/flaky: lucky/),
    ['Start'],
  ]);
  const { code, verified, proof } = await resume(world, '--answer', 'yes');
  expect([code, verified, proof.level, proof.flaky]).toEqual([
    0,
    false,
    'unchecked',
    [expect.stringContaining('lucky')],
  ]);
});

test('a file that cannot be parsed fails though no test loads it, unless it is test data', async () => {
  const world = sumWorld();
  const script = `${MEND}; mkdir -p test-data/fixtures; echo '((' > test-data/fixtures/bad.js; [ $RALPH_VISIT = 1 ] && echo 'const = ;' > new.js || rm new.js`;
  expect((await attempt(world, script)).code).toBe(0);
  expect(world.note('prompt-task-2')).toMatch(/syntax error[\s\S]*new\.js/);
});

test.each([
  ['with results for each test', 'node --test', /Failed: adds.*\n[\s\S]{0,300}-1 == 5/],
  ['without', 'seq 9000; echo "FAIL in the middle"; seq 9000; false', /Failed: .*\n9000\nFAIL in the middle/],
])('the next prompt leads with what failed, %s, and has the whole log', async (_, command, lead) => {
  const many = Array.from({ length: 300 }, (_, at) => nodeTest(`fine ${at}`, '1, 1')).join('');
  const world = sumWorld({ 'test/a.test.js': PREAMBLE + many, 'test/z.test.js': PREAMBLE + many });
  await run(world, loop(world, 'touch a', '--verify-command', command, '--max-iterations', '2'));
  const prompt = world.note('prompt-task-2');
  expect(prompt.slice(prompt.indexOf(`$ ${command} (exit`)).slice(0, 700)).toMatch(lead);
  expect(readFileSync(/whole output is in `(.+)`/.exec(prompt)[1], 'utf8').length).toBeGreaterThan(13_000);
});

test('an agent that says that it cannot be done is heard at once', async () => {
  const world = sumWorld();
  const { code, task } = await attempt(
    world,
    `report '{"status":"question","question":"This cannot be done, because of X"}'; exit`,
  );
  expect([code, task.question]).toEqual([3, 'This cannot be done, because of X']);
  expect(world.note('prompt-task-1')).toContain('This cannot be done, because');
});

test('a second opinion is written before the change, catches a special case, and enters no commit', async () => {
  const world = sumWorld();
  world.write({ other: PREAMBLE + nodeTest('adds others', 'sum.add(10, 7), 17') }, world.notes);
  const script = `case $RALPH_STAGE$RALPH_VISIT in
    second-opinion1) cp "$NOTES/other" test/other.test.js; ${MEND};;
    work1) ls test > "$NOTES/seen"; sed -i 's/a - b/5/' sum.js;;
    *) sed -i 's/=> 5/=> a + b/' sum.js;;
    esac`;
  const { code, proof } = await attempt(world, script, '--second-opinion');
  expect([code, shown(world), world.note('seen'), world.turns().length]).toEqual([0, 'sum.js', 'sum.test.js\n', 3]);
  expect(world.note('prompt-task-2')).toContain('adds others');
  expect(proof.text).toContain('1 test that another agent wrote');
});

test('tasks side by side each land with a proof of their own commit, from one baseline', async () => {
  const world = taskWorld(['1', '2', '3']);
  const { tasks } = await json(
    world,
    tasksRun(world.agent('touch $RALPH_ITEM; finish'), 'git rev-parse HEAD^{tree} >> "$NOTES/trees"'),
  );
  const trees = world.note('trees').trim().split('\n');
  expect(tasks.map((task) => task.proof.commit).sort()).toEqual(world.git('rev-list', '-3', 'HEAD').split('\n').sort());
  for (const { proof } of tasks) expect(trees).toContain(world.git('rev-parse', `${proof.commit}^{tree}`));
  expect(trees.length).toBeLessThanOrEqual(1 + 3 + 2);
});

test('work in place is compared with its baseline, and a rewritten test is asked about', async () => {
  expect((await attempt(sumWorld(), MEND, '--in-place')).proof).toMatchObject({
    level: 'proven',
    commit: null,
    fixed: ['adds'],
  });
  expect((await attempt(sumWorld(), "sed -i 's/, 5)/, -1)/' test/sum.test.js", '--in-place')).code).toBe(3);
  const whole = sumWorld({ 'sum.js': WHOLE_SUM });
  expect(await json(whole, loop(whole, ':', ...CHECK, '--in-place'))).toMatchObject({
    code: 3,
    proof: { level: 'unchanged' },
  });
});

test("a flow's run keeps the second opinion of one loop when it goes on, and the other loop gets none", async () => {
  const stage = { name: 'work', check: 'true', commit: true };
  const world = makeWorld(
    classicFlow({
      first: { items: 'once', stages: [{ ...stage, second_opinion: true }] },
      later: { items: 'once', stages: [{ ...stage, approve: true }] },
    }),
  );
  const args = [
    'e2e',
    '-f',
    'shop',
    '--agent-command',
    world.agent('echo $RALPH_STAGE >> "$NOTES/stages"; touch $RALPHFLOW_LOOP; finish'),
  ];
  const [asked, again] = [await json(world, args), await json(world, args)];
  expect([asked.code, again.run, (await resume(world, '--answer', 'yes')).code]).toEqual([3, asked.run, 0]);
  expect([world.note('stages'), shown(world)]).toEqual(['second-opinion\nwork\nwork\n', 'later-loop']);
});
