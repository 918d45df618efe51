import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, drop, openTab, region, release, runStatus, taskBox } from './steps';

const SHOP = `# Shop

## Tasks

- [ ] 01: Schema
- [ ] 02: Sign-in <img src=x onerror=alert(1)>
- [ ] 03: Cart
- [ ] 04: Checkout

## Dependencies

2 -> 1
3 -> 1
4 -> 2, 3
the cart ought to wait for 4, maybe
`.replaceAll('\n', '\r\n');

const task = (page: Page, name: string | RegExp) => region(page, 'Graph').getByRole('button', { name });
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const chooseTaskFile = (page: Page) => page.getByRole('radio', { name: /^A task file/ }).check();

async function dragLink(page: Page, from: string, to: string) {
  await task(page, from).locator('.source').hover();
  await page.mouse.down();
  const box = await task(page, to).boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
}

test('a dropped file is read, set up, run a batch at a time, continued, undone and reset', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    'package.json': JSON.stringify({ scripts: { test: 'true' }, dependencies: { left: '1' } }),
    '.gitignore': '.env\nready\n',
    '.env': 'SECRET=1\n',
    '.ralph/config.yaml': '# Ours\nmax_parallel: 4\n',
  });
  world.write({ 'shop.md': SHOP }, world.dir);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  await expect(taskBox(page)).toBeVisible();
  await chooseCommandAgent(page, world.agent('await_note go; cat .env ready > "$RALPH_ITEM.txt"; finish'));

  await drop(page, join(world.dir, 'shop.md'));
  await expect(region(page, 'Lines that were not understood')).toContainText('Line 15the cart ought to wait for 4');
  await expect(task(page, '04 Checkout: Batch 1')).toBeVisible();
  await expect(page.getByText('They look reversed')).toBeVisible();
  await expect(button(page, 'Run')).toBeInViewport({ ratio: 1 });
  await expectPresentable(page);
  await page.getByLabel('Flip the arrows').check();
  await page.getByRole('tab', { name: 'Batches' }).click();
  await expect(region(page, 'Tasks by batch')).toHaveText(
    'Batch 101 SchemaBatch 202 Sign-in <img src=x onerror=alert(1)>03 CartBatch 304 Checkout',
  );
  expect(world.read('shop.md')).toBe(SHOP);

  await expect(region(page, 'What will run')).toContainText('Installing packagescopies .env');
  await expect(region(page, 'What will run').getByTitle('npm install --no-package-lock')).toBeVisible();
  await button(page, 'Run settings').click();
  await expect(field(page, 'Longest try')).toHaveValue('');
  await field(page, 'Longest try').fill('soon');
  await expect(button(page, 'Save')).toBeDisabled();
  await expectPresentable(page);
  await field(page, 'Longest try').fill('2 minutes');
  await field(page, 'Agents at once').fill('2');
  await field(page, 'What every agent should know').fill('Prices are in pence.');
  await button(page, 'Save').click();
  await button(page, 'Run settings').click();
  await button(page, 'Change it in Settings').click();
  await expect(page.getByRole('checkbox', { name: '.env' })).toBeChecked();
  await field(page, 'Set-up command').fill('echo set up > ready');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('status').filter({ hasText: 'Saved' })).toBeVisible();
  await openTab(page, 'Flows');
  await expect(region(page, 'What will run')).toContainText('echo set up > ready');
  expect(world.read('.ralph/config.yaml')).toBe(
    '# Ours\nmax_parallel: 2\ntimeoutMs: 120000\nprojectContext: Prices are in pence.\nsetupCommand: echo set up > ready\n',
  );

  await button(page, 'Run the next batch').click();
  await expect(task(page, '01 Schema: Working')).toBeVisible();
  await page.getByRole('button', { name: /Setting up its copy/ }).click();
  await expect(button(page, 'Show its terminal')).toBeVisible();
  await expect(region(page, 'Activity')).not.toContainText('was edited');
  await button(page, 'Edit tasks').click();
  await expect(task(page, '01 Schema: Running')).toBeVisible();
  await expect(button(page, 'Open the run')).toBeVisible();
  await expect(button(page, 'Reset')).toBeHidden();
  release(world);
  await expect(task(page, '03 Cart: Batch 1')).toBeVisible();
  await expect(button(page, 'Paused, 1 of 4')).toBeVisible();
  expect(world.turns()).toEqual(['01']);
  expect(world.note('prompt-01-1')).toContain('Prices are in pence.');
  expect(world.git('show', 'HEAD:01.txt')).toBe('SECRET=1\nset up');

  await button(page, 'Continue the run').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.turns().at(-1)).toBe('04');
  expect(world.turns()).toHaveLength(4);
  await task(page, '04 Checkout').click();
  await expect(region(page, 'Reflection')).toContainText('Did 04');
  await expect(region(page, 'What landed')).toContainText('Checkout');

  await button(page, 'New run').click();
  await expect(page.getByText('Every task is finished.')).toBeVisible();
  await expect(button(page, 'Run')).toBeDisabled();
  await button(page, 'Reset').click();
  await button(page, 'Cancel').click();
  expect(world.read('shop.md')).toBe(SHOP.replaceAll('[ ]', '[x]'));
  await button(page, 'Reset').click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Reset' }).click();
  await expect(task(page, '04 Checkout: Batch 3')).toBeVisible();
  expect(world.read('shop.md')).toBe(SHOP);
  expect(world.git('ls-files', '04.txt')).toBe('04.txt');

  await openTab(page, 'Runs');
  await region(page, 'Run list').getByRole('button', { name: /^Shop/ }).click();
  await button(page, 'Undo this run').click();
  await button(page, 'Undo').click();
  await expect(runStatus(page)).toHaveText('Undone');
  expect(world.git('ls-files', '*.txt')).toBe('');
});

test('a file is started from nothing, edited by mouse and keyboard, and followed as it changes on disk', async ({
  makeWorld,
  start,
}) => {
  const many = Array.from({ length: 500 }, (_, n) => `- { id: "${n}", title: Step, needs: [${n < 20 ? '' : n - 20}] }`);
  const world = makeWorld({ 'docs/tasks.yaml': many.join('\n') });
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const { keyboard } = page;
  await chooseTaskFile(page);
  await expect(region(page, 'Found in this project')).toContainText('docs/tasks.yaml');
  await expectPresentable(page);

  await button(page, 'Start a new file').click();
  await field(page, 'File name').fill('garden');
  await keyboard.press('Enter');
  await expect(region(page, 'Graph')).toContainText('No tasks yet');
  await expect(button(page, 'Run')).toBeDisabled();
  expect(existsSync(join(world.project, 'garden.md'))).toBe(false);
  for (const [index, title] of ['Dig', 'Sow', 'Water'].entries()) {
    await expect(field(page, 'Title')).toBeFocused();
    await expect(field(page, 'Title')).toHaveValue('');
    await keyboard.type(`${title}\n`);
    await expect(task(page, `${title}: Batch ${index + 1}`)).toBeVisible();
  }
  await keyboard.press('Escape');
  await page.getByLabel('These tasks are independent').check();
  await expect(task(page, /Batch 1/)).toHaveCount(3);

  await dragLink(page, 'Dig', 'Sow');
  await expect(task(page, 'Sow: Batch 2')).toBeVisible();
  await task(page, 'Water').press('Enter');
  await page.getByLabel('Waits for').focus();
  await keyboard.press('End');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await expect(task(page, 'Water: Batch 3')).toBeVisible();
  await expectPresentable(page);
  const linked = world.read('garden.md');
  await dragLink(page, 'Water', 'Dig');
  await expect(page.getByText('That would leave a cycle').first()).toBeVisible();
  expect(world.read('garden.md')).toBe(linked);

  await field(page, 'Details').fill('Twice a day.');
  await page.reload();
  await task(page, 'Water').click();
  await expect(field(page, 'Details')).toHaveValue('Twice a day.');
  await field(page, 'Title').fill('Water well');
  await keyboard.press('Enter');
  await expect(task(page, 'Water well: Batch 3')).toBeVisible();
  expect(world.read('garden.md')).toContain('Twice a day.');
  await page.getByRole('button', { name: /^Stop waiting for .*Sow/ }).press('Enter');
  await expect(task(page, 'Water well: Batch 1')).toBeVisible();
  await task(page, 'Sow').click();
  await task(page, 'Remove the link').click();
  await expect(task(page, 'Sow: Batch 1')).toBeVisible();

  const whole = world.read('garden.md');
  await button(page, 'Remove this task').click();
  await expect(task(page, 'Sow')).toBeHidden();
  expect(world.read('garden.md')).not.toContain('Sow');
  await button(page, 'Undo edit').click();
  await expect(task(page, 'Sow')).toBeVisible();
  expect(world.read('garden.md')).toBe(whole);

  world.write({ 'garden.md': '- [ ] 1: Rake (after 2)\n- [ ] 2: Mow (after 1)\n' });
  await expect(region(page, 'Task file').getByRole('alert')).toContainText('cycle');
  await expect(button(page, 'Run')).toBeHidden();
  world.write({ 'garden.md': '- [ ] 1: Rake (after 2)\n- [x] 2: Mow\n' });
  await expect(task(page, '2 Mow: Done')).toBeVisible();
  await expect(button(page, 'Undo edit')).toBeHidden();
  world.write({ '.ralph/config.yaml': 'maxParallel: many\n' });
  await expect(region(page, 'Task file').getByRole('alert')).toContainText('maxParallel');
  await expect(button(page, 'Run')).toBeDisabled();

  await button(page, 'Another file').click();
  await app.willPick(join(world.project, 'README.md'));
  await button(page, 'Choose a file…').click();
  await expect(region(page, 'Graph')).toContainText('No tasks were found in this file');

  await button(page, 'Another file').click();
  await expect(region(page, 'Found in this project').locator('.task-found')).toHaveText([
    'garden.md',
    'docs/tasks.yaml',
  ]);
  await button(page, 'docs/tasks.yaml').click();
  await expect(task(page, /^0 Step/)).toBeVisible();
  expect(await page.getByRole('button', { name: /Step/ }).count()).toBeLessThan(200);
  await page.getByRole('searchbox', { name: 'Find a task' }).fill('499');
  await region(page, 'Tasks by batch').getByRole('button').click();
  await expect(task(page, '499 Step: Batch 25')).toBeInViewport();
  await field(page, 'Title').fill('Last step');
  await button(page, 'Save').click();
  await expect(task(page, '499 Last step')).toBeInViewport();
  expect(world.read('docs/tasks.yaml')).toBe(many.join('\n').replace('"499", title: Step', '"499", title: Last step'));
});

test('a Backlog.md folder is found and shown, follows its files, and says where it is edited', async ({
  makeWorld,
  start,
}) => {
  const card = (id: number, title: string, needs = '') =>
    `---\nid: task-${id}\ntitle: ${title}\nstatus: To Do\ndependencies: [${needs}]\n---\n## Acceptance Criteria\n\n- [ ] #1 It floats\n`;
  const world = makeWorld({
    'backlog/tasks/task-1 - Hull.md': card(1, 'Hull'),
    'backlog/tasks/task-2 - Mast.md': card(2, 'Mast', 'task-1, task-7'),
  });
  const { page } = await start(world, { folder: world.project });
  await chooseTaskFile(page);
  await button(page, 'backlog/tasks').click();
  await expect(page.getByText('use Backlog.md')).toBeVisible();
  await expect(page.getByText('task-2 - Mast.md, line 5')).toBeVisible();
  await expect(button(page, 'Add task')).toHaveCount(0);
  await expect(page.locator('.react-flow__edge')).toHaveCount(1);

  world.write({ 'backlog/tasks/task-2 - Mast.md': card(2, 'Sail', 'task-1') });
  await task(page, /Sail/).click();
  await expect(page.getByText('#1 It floats')).toBeVisible();
  await expect(field(page, 'Title')).toHaveCount(0);
});
