import { join } from 'node:path';
import * as cli from '../support/cli';
import { STORED } from '../support/stored';
import { BROKEN_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { expectPlainWords } from './plain-words';
import { button, FIX_SUM, region, runStatus } from './steps';

const TASKS = `tasks:
  - { id: sum, title: Make add() add, description: "The basket shows wrong totals, because add() subtracts." }
  - { id: greet, title: Greet the customer, depends_on: [sum] }
  - { id: notes, title: Describe the greeting, depends_on: [greet] }
`;
const AGENT = `case $RALPH_ITEM in
sum) ${FIX_SUM}; finish "add() now adds its two numbers, so totals are right.";;
greet) printf 'exports.greet = (name) => {\\n  return "Hello, " + name;\\n};\\n' > greet.js; finish "Customers are greeted by name.";;
notes) echo 'Customers are greeted.' >> README.md; finish;;
*) sed -i s/Hello/Welcome/ greet.js; finish "It says Welcome now.";;
esac`;

test('a finished run is reviewed, commented on, changed, and partly dropped', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ ...BROKEN_SUM, 'tasks.yaml': TASKS });
  expect((await cli.run(world, ['tasks', 'run', 'tasks.yaml', '--agent-command', world.agent(AGENT)])).code).toBe(0);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const card = (name: string) => page.getByRole('article', { name, exact: true });
  const dialog = page.getByRole('dialog');
  await region(page, 'Latest runs').locator('.run-row').click();

  await expect(page.getByRole('article')).toContainText([/^Greet.*Checked/, /^Describe.*Checked/, /^Make add.*Proven/]);
  await expect(card('Make add() add')).toContainText(/wrong totals.*totals are right.*1 file edited.*failed before/);
  await card('Greet the customer').getByRole('button', { name: 'Comment on greet.js, line 1' }).focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Say Welcome instead');
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Your comment on greet.js, line 2' })).toHaveValue(
    'Say Welcome instead',
  );
  await expectPresentable(page, BOTH_THEMES);
  await expectPlainWords(page);

  await app.resize(1024, 680);
  await button(page, 'Ask for changes').click();
  await expect(dialog).toContainText(/greet\.js, line 2.*Say Welcome instead/);
  await button(page, 'Send to the agent').click();
  await expect(page.getByRole('list', { name: 'Progress' })).toContainText('4/4 tasks');
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.read('greet.js')).toContain('Welcome');
  await expectPresentable(page);
  await button(page, 'Review').click();
  await expect(page.getByRole('textbox')).toHaveCount(0);

  await page.getByRole('tab', { name: 'All changes' }).click();
  await expect(region(page, 'Review')).toContainText('1 file added and 2 files edited');
  await expect(region(page, 'Review')).not.toContainText('Hello');
  await button(page, 'Show all of greet.js').click();
  await expect(dialog.getByRole('button', { name: 'Comment on line 1' })).toBeVisible();
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('tab', { name: 'Task by task' }).click();
  await card('Make add() add').getByRole('button', { name: 'Keep' }).click();
  await button(page, 'Keep only this one').click();
  await expect(button(page, 'Kept')).toBeFocused();
  await card('Greet the customer').getByRole('button', { name: 'Drop' }).click();
  await expect(region(page, 'Tasks that build on it')).toContainText(/Describe the greeting.*Change: Say Welcome/);
  await expectPresentable(page);
  await expectPlainWords(page);
  await button(page, 'Drop 3 tasks').click();
  await expect(card('Greet the customer')).toContainText(/Dropped.*Hello/);
  expect(world.git('ls-files', 'greet.js')).toBe('');
  await expect(dialog).toBeHidden();
  await expectPresentable(page);
  await button(page, 'Terminals').click();
  await expect(region(page, 'What landed')).toContainText('1 change in your project');
});

test('a run that came from a file has a review that can only be read', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const { page } = await start(makeWorld({}, { git: false }), { folder: join(STORED, 'a865aec', 'exported.ralphrun') });
  await button(page, 'Review').click();
  const review = region(page, 'Review');
  await expect(review.locator('[data-kind="added"]').first()).toBeVisible();
  await expect(review.getByRole('button', { name: /^(Ask for changes|Keep|Reopen|Drop|Comment on|Undo)/ })).toHaveCount(
    0,
  );
  await expectPresentable(page);
  await button(page, 'Terminals').click();
  await expect(page.getByLabel('Playhead')).toBeVisible();
});
