import type { Locator, Page } from '@playwright/test';
import { parse } from 'yaml';
import * as cli from '../support/cli';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, release, runStatus, runTask, screenOf } from './steps';

const HEAD = "const { test } = require('node:test');\nconst assert = require('node:assert');\n";
const testFile = (name: string, body: string) => `${HEAD}test('${name}', () => {\n  ${body};\n});\n`;
const NODE_TESTS = {
  'package.json': JSON.stringify({ name: 'sum', scripts: { test: 'node --test' } }),
  'sum.js': NPM_SUM['sum.js'],
  'sum.test.js': testFile('adds two numbers', "assert.equal(require('./sum').add(2, 3), 5, 'add(2, 3) should be 5')"),
};
const TASKS = `tasks:
  - { id: "01", title: Mend the sum }
  - { id: "02", title: Add a helper, depends_on: ["01"] }
  - { id: "03", title: Tidy up, depends_on: ["02"] }
`;

const card = (page: Page, name: string) => page.getByRole('article', { name });
const line = (within: Locator, name: string | RegExp) => within.getByRole('button', { name });
const lookOf = (within: Locator) =>
  within
    .locator('.status-icon')
    .first()
    .evaluate((icon) => ({ shape: icon.innerHTML, colour: getComputedStyle(icon).color }));

async function choose(page: Page, option: string, remark?: string) {
  await page.getByRole('radio', { name: option }).check();
  if (remark) await page.getByLabel('Anything to tell the agent').fill(remark);
  await button(page, 'Go on').click();
}

test('an old failure is excused, and proven, checked and unchanged tasks each show what they rest on', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    ...NODE_TESTS,
    'old.test.js': testFile('prints <b>bold</b>', "assert.fail('<img src=x> never worked')"),
    'tasks.yaml': TASKS,
  });
  const agent = world.agent(`await_note go
case $RALPH_ITEM in 01) ${FIX_SUM};; 02) echo 'exports.help = 1;' > helper.js;; esac; finish`);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await page.getByRole('radio', { name: /^A task file/ }).check();
  await button(page, 'tasks.yaml').click();
  await button(page, 'Run').click();

  await expect(region(page, 'Check terminal')).toContainText('before the work · failed already');
  await expect(page.locator('[data-tone="bad"]')).toHaveCount(0);
  const baseline = page.getByRole('button', { name: '2 tests failed before the work' });
  await baseline.click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('<img src=x> never worked');
  await expect(page.locator('img, b')).toHaveCount(0);
  await dialog.getByLabel('All 2').check();
  await dialog.getByLabel('adds two numbers').first().uncheck();
  await expectPresentable(page);
  await button(page, 'These may go on failing').click();
  await expect(baseline).toContainText('1 allowed');
  release(world);

  await expect(card(page, 'Nothing was changed')).toContainText('Tidy up');
  const task = (name: string) => line(region(page, 'Graph'), name);
  await expect(task('03 Tidy up: Needs you')).toBeVisible();
  await choose(page, 'Try again', 'Look in sum.js');
  await expect.poll(() => world.turns()).toEqual(['01', '02', '03', '03']);
  await expect(card(page, 'Nothing was changed')).toBeVisible();
  expect(world.note('prompt-03-1')).toContain('Look in sum.js');
  await choose(page, 'Nothing had to be done');

  await expect(runStatus(page)).toHaveText('Done, not verified');
  const names = ['01 Mend the sum: Proven', '02 Add a helper: Checked', '03 Tidy up: Nothing changed'];
  const looks = await Promise.all(names.map((name) => lookOf(task(name))));
  expect(new Set(looks.map(({ shape }) => shape)).size).toBe(3);
  expect(new Set(looks.map(({ colour }) => colour)).size).toBe(3);
  const proof = region(page, 'Proof');
  await expect(proof).toContainText('1 proven, 1 checked, 1 unchanged');
  await line(proof, 'Mend the sum').click();
  await line(proof, '1 test failed before and passes now.').click();
  await expect(proof).toContainText(/adds two numbers.*add\(2, 3\) should be 5/);
  await expect(proof).toContainText('1 test still fails, as you allowed.');
  await expectPresentable(page);
  await line(proof, 'before the work').click();
  await expect(region(page, 'What failed')).toContainText('adds two numbers');
  await expect(page.locator('[data-tone="bad"]')).toHaveCount(0);

  await task('02 Add a helper').click();
  await line(proof, '1 changed file was not run by any test.').click();
  await expect(proof).toContainText('helper.js');
  await baseline.click();
  await expect(dialog).toContainText('Passes now');
  await expect(dialog).toContainText('May go on failing');
  await expect(dialog.getByRole('checkbox')).toHaveCount(0);
});

test('a failure comes first in its pane, and a bent test is shown before and after', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const many = `${HEAD}for (let n = 0; n < 150; n += 1) test('passes ' + n, () => {});\n`;
  const world = makeWorld({
    ...NODE_TESTS,
    'package.json': JSON.stringify({ name: 'sum', scripts: { test: 'node --test', build: 'true' } }),
    'sum.js': 'exports.add = (a, b) => a + b;\n',
    'verbose.test.js': many,
  });
  const agent = world.agent(`case $RALPH_VISIT in
1) echo 'exports.add = (a, b) => a * b;' > sum.js;;
2) await_note go; sed -i 's/, 5,/, 6,/' sum.test.js;;
4) git checkout -q sum.test.js; echo 'exports.add = (a, b) => b + a;' > sum.js;;
esac; finish 'Six is <b>right</b>'`);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await runTask(page, 'Tidy add()');

  const pane = region(page, 'Check terminal');
  await expect(region(page, 'Terminal of agent-1')).toContainText('try 2');
  await expect(pane).toContainText('try 1 · failed');
  await expect(region(page, 'What failed')).toContainText(/adds two numbers.*add\(2, 3\) should be 5/);
  await expect(screenOf(page, 'Check terminal')).toContainText('ERR_ASSERTION');
  await expectPresentable(page);
  release(world);

  const question = card(page, 'The tests do not agree with the work');
  await expect(question).toContainText(/adds two numbers.*As it was, it fails on the new code.*Six is <b>right<\/b>/);
  await expectPresentable(page);
  await button(page, 'See it before and after').click();
  const dialog = page.getByRole('dialog');
  await expect(region(page, 'Before')).toContainText('add(2, 3), 5,');
  await expect(region(page, 'After')).toContainText('add(2, 3), 6,');
  await expect(region(page, 'How it fails')).toContainText('add(2, 3) should be 5');
  await expect(dialog.locator('[data-kind="added"]')).toContainText('add(2, 3), 6,');
  await dialog.getByLabel('Anything to tell the agent').fill('Five is right');
  await expectPresentable(page);
  await line(dialog, 'Send it back').click();

  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.note('prompt-task-4')).toContain('Five is right');
  await expect(region(page, 'Graph')).toContainText('Checked on try 4');
  await expect(region(page, 'Proof')).toContainText('nothing shows that the change does what was asked');
  await expect(page.locator('.run-header, .graph-card, .verdict').locator('[data-tone="good"]')).toHaveCount(0);
  await expectPresentable(page);

  // What has just passed is the next run's baseline.
  world.agent('echo More > README.md; finish');
  await button(page, 'New run').click();
  await runTask(page, 'Say more');
  await line(region(page, 'Proof'), 'Nothing failed before').click();
  await expect(region(page, 'Proof')).toContainText('from an earlier run on the same files');
});

test('a check that cannot run, a flaky one and one that needs uncommitted edits are each put to the person', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    'tasks.yaml': 'tasks:\n  - { id: "01", title: Greet }\n',
    'name.txt': 'nobody\n',
    'check.sh': `#!/bin/sh
[ -e greeting.txt ] || exit 0
[ -e "$NOTES/steady" ] || { seq 3000; echo 'FAIL: the clock slipped'; seq 3000; exit 1; }
! grep -q name greeting.txt || grep -q Ada name.txt
`,
  });
  const agent = world.agent(`case $RALPH_VISIT in
1) echo hello > greeting.txt;;
2) await_note steady;;
3) echo 'hello, name' > greeting.txt;;
esac; finish`);
  world.write({ 'name.txt': 'Ada\n' });
  const judge = `${world.dir}/judge`;
  const flags = ['--agent-command', agent, '--verify-command', `${judge} check.sh`];
  expect((await cli.run(world, ['tasks', 'run', 'tasks.yaml', ...flags])).code).toBe(3);
  const { page } = await start(world, { folder: world.project });
  await openTab(page, 'Runs');
  await region(page, 'Run list').getByRole('button').first().click();

  const missing = card(page, 'A check cannot run');
  await expect(missing).toContainText('judge is missing');
  for (const way of ['Open Settings', 'Work in my folder…', 'Go on anyway'])
    await expect(line(missing, way)).toBeVisible();
  await expectPresentable(page);
  world.write({ judge: '#!/bin/sh\nexec sh "$1"\n' }, world.dir);
  await button(page, 'Try again').click();

  await expect(region(page, 'Terminal of agent-1')).toContainText('try 2');
  await expect(region(page, 'What failed')).toContainText('FAIL: the clock slipped');
  release(world, 'steady');
  await expect(card(page, 'A check is flaky')).toContainText('check.sh');
  await page.getByRole('radio', { name: 'Send it back' }).check();
  await expectPresentable(page);
  await choose(page, 'Send it back', 'Greet by name');

  await expect(card(page, 'It needs your own changes')).toContainText('name.txt');
  expect(world.note('prompt-01-3')).toContain('Greet by name');
  await choose(page, 'Add it, not verified');
  await expect(runStatus(page)).toHaveText('Done, not verified');
  await expect(region(page, 'Proof')).toContainText(/Not checked.*only with your own changes/);
});

test('a second opinion is switched on in the builder, and the person lets an old test go on failing', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const config = '.ralph-flow/mend/ralphflow.yaml';
  const world = makeWorld({
    ...NODE_TESTS,
    'old.test.js': testFile('is old', "assert.fail('It never worked')"),
    [config]:
      'name: mend\nloops:\n  mend: { prompt: p.md, items: once, stages: [{ name: fix, check: tests, commit: true }] }\n',
    '.ralph-flow/mend/p.md': 'Make add() add',
  });
  world.write({ 'other.js': testFile('adds others', "assert.equal(require('./sum').add(4, 7), 11)") }, world.notes);
  const agent = world.agent(
    `if [ $RALPH_STAGE = fix ]; then ${FIX_SUM}; else cp "$NOTES/other.js" other.test.js; fi; finish`,
  );
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await openTab(page, 'mend');
  await button(page, 'Edit mend').click();
  await button(page, 'Stage fix').click();
  await page.getByLabel('Get a second opinion').check();
  await page.getByLabel('JUnit file').fill('out/junit.xml');
  await button(page, 'Save').click();
  const stage = () => parse(world.read(config)).loops.mend.stages[0];
  await expect.poll(stage).toMatchObject({ second_opinion: true, check: { run: 'tests', junit: 'out/junit.xml' } });
  await page.getByLabel('JUnit file').fill('');
  await button(page, 'Save').click();
  await expect.poll(() => stage().check).toEqual({ run: 'tests' });
  await button(page, 'Back to the flow').click();
  await button(page, 'Run all').click();
  await button(page, 'Allow and run').click();

  await expect(card(page, 'Some tests failed before, too')).toContainText('It never worked');
  await expect(region(page, 'Graph')).toContainText('second opinion');
  await choose(page, 'These may go on failing');
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(runStatus(page).locator('.badge')).toHaveAttribute('data-tone', 'good');
  await expect(region(page, 'Graph')).toContainText('Proven on try 2');
  await expect(region(page, 'Proof')).toContainText('1 test that another agent wrote from the task alone passed.');
  await expectPresentable(page);
});

test('a test that the task really changes is accepted by mouse, and the proof says so', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ ...NODE_TESTS, 'sum.js': 'exports.add = (a, b) => a + b;\n' });
  const script = `echo 'exports.add = (a, b) => a + b + 1;' > sum.js; sed -i 's/, 5,/, 6,/' sum.test.js`;
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`${script}; finish 'The task asks for one more'`));
  await runTask(page, 'Make add() add one more');
  await expect(button(page, 'Accept it')).toBeVisible();
  await button(page, 'Accept it').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(region(page, 'Proof')).toContainText('You accepted 1 change to what is tested.');
  await expect(region(page, 'Proof')).not.toContainText('still passes');
});
