import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { parse } from 'yaml';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, dropRow, FIX_SUM, openTab, region, release } from './steps';

const FLOW = '.ralph-flow/mend';
const PROMPT = '\uFEFFYou mend sums.\r\n\r\n## Rules\r\n\r\nKeep it small.\r\n\r\n## Goal\r\n\r\nMake it add.\r\n';
const FILES = {
  ...NPM_SUM,
  [`${FLOW}/00-fix-loop/prompt.md`]: PROMPT,
  [`${FLOW}/00-fix-loop/bugs.md`]: '- [ ] BUG-1: Add subtracts\n- [x] BUG-2: Zero is odd\n',
  [`${FLOW}/ralphflow.yaml`]: `# Ours
name: mend
loops:
  fix-loop:
    name: Fix
    input: What is wrong?
    prompt: 00-fix-loop/prompt.md
    items: 00-fix-loop/bugs.md
    stages:
      - name: work
        prompt: Look first.
        check: all
        commit: true
`,
};

const textbox = (page: Page, name: string) => region(page, 'Editors').getByRole('textbox', { name, exact: true });
const lines = (page: Page) => page.locator('.view-lines');
const suggestion = (page: Page) => page.locator('.suggest-widget.visible .focused');

async function openBuilder(page: Page) {
  await page.getByRole('button', { name: /^mend/ }).first().click();
  await button(page, 'Edit mend').click();
}

async function save(page: Page) {
  await button(page, 'Save').click();
  await expect(page.getByRole('status', { name: 'Save status' })).toHaveText('Saved');
}

async function append(editor: Locator, text: string) {
  await editor.press('ControlOrMeta+End');
  await editor.pressSequentially(text);
}

test('a prompt is written with variables, in blocks, and previewed; the YAML follows and leads', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const world = makeWorld(FILES);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  await openBuilder(page);
  await expect(button(page, 'Loop Fix')).toBeVisible();
  expect(await page.evaluate(() => 'MonacoEnvironment' in window)).toBe(false);
  await button(page, 'Loop Fix').click();

  const prompt = textbox(page, 'Prompt');
  await append(prompt, 'Be {{agent');
  await expect(suggestion(page)).toContainText('AGENT_NAME');
  await page.keyboard.press('Enter');
  await page.keyboard.type(' on ');
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('Search variables')).toBeFocused();
  await page.keyboard.press('Tab');
  await expect(button(page, 'Insert AGENT_NAME')).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.type(' at ');
  await button(page, 'Insert STAGE').click();
  await page.keyboard.type(': {{TAKS}}');
  await expect(page.locator('.squiggly-warning')).toHaveCount(1);
  await expect(region(page, 'Prompt editor').getByRole('note')).toContainText('Did you mean {{TASK}}?');
  await expectPresentable(page);
  await button(page, 'Use TASK').click();
  await expect(page.locator('.squiggly-warning')).toHaveCount(0);
  // Until the text has come to rest, the pointer may be over another name.
  await expect(async () => {
    await page.mouse.move(0, 0);
    await lines(page).getByText('{{STAGE}}').hover({ timeout: 3000 });
    await expect(page.locator('.monaco-hover:visible')).toContainText('The name of the stage', { timeout: 3000 });
  }).toPass();
  await button(page, 'Insert ITEM').dragTo(page.locator('.view-line', { hasText: /Make.it.add/ }));
  await save(page);
  const goal = '## Goal\r\n\r\nMake it add.{{ITEM}}\r\nBe {{AGENT_NAME}} on {{APP_NAME}} at {{STAGE}}: {{TASK}}';
  expect(world.read(`${FLOW}/00-fix-loop/prompt.md`)).toBe(PROMPT.replace(/## Goal.*/s, goal));

  // The page's policy lets Monaco's worker run.
  const starting = page.waitForEvent('worker');
  await page.evaluate(() => void MonacoEnvironment.getWorker());
  const worker = await starting;
  await expect.poll(() => worker.evaluate(() => typeof onmessage)).toBe('function');

  await button(page, 'Enlarge the editors').click();
  await button(page, 'Blocks').click();
  const cards = page.getByRole('list', { name: 'Blocks' }).getByRole('button', { name: /^Move/ });
  const order = () => cards.evaluateAll((grips) => grips.map((grip) => grip.ariaLabel.slice('Move '.length)));
  const told = (text: string) => expect(page.getByRole('status').filter({ hasText: text })).toBeAttached();
  await button(page, 'Move Goal').press('Space');
  await told('Moving Goal, place 3');
  await expect(async () => {
    await page.keyboard.press('ArrowUp');
    await expect(page.getByText('Moving Goal, place 2')).toBeAttached({ timeout: 3000 });
  }).toPass();
  await page.keyboard.press('Space');
  await expect.poll(order).toEqual(['Opening', 'Goal', 'Rules']);
  await button(page, 'Add Output format').click();
  await page.keyboard.type('One line about ');
  await button(page, 'Insert VISIT').click();
  await button(page, 'Move Output format').hover();
  await page.mouse.down();
  const above = await button(page, 'Move Rules').boundingBox();
  await page.mouse.move(above.x + 10, above.y + 10, { steps: 6 });
  await told('Moving Output format, place 3');
  await dropRow(page);
  await expect.poll(order).toEqual(['Opening', 'Goal', 'Output format', 'Rules']);
  await expectPresentable(page);
  await save(page);
  expect(world.read(`${FLOW}/00-fix-loop/prompt.md`)).toBe(
    `\uFEFFYou mend sums.\r\n\r\n${goal}\r\n\r\n## Output format\r\n\r\nOne line about {{VISIT}}\r\n\r\n## Rules\r\n\r\nKeep it small.\r\n`,
  );

  await button(page, 'Text').click();
  await button(page, 'Shrink the editors').click();
  await button(page, 'Stage work').click();
  await button(page, 'Enlarge the editors').click();
  await expect(lines(page)).toHaveText('Look first.');
  await append(prompt, ' Then: \n\n# "act" \n');
  await page.getByLabel('Which prompt').selectOption('retry_prompt');
  await append(prompt, 'Once more.');
  await button(page, 'Preview').click();
  const preview = region(page, 'What the agent receives');
  await expect(preview).toContainText(/Be agent-1 on mend at work: Add subtracts.*Look first. Then:.*npm/s);
  await expect(preview).not.toContainText('Once more.');
  await region(page, 'Preview').getByLabel('Task').selectOption('BUG-2');
  await region(page, 'Preview').getByLabel('Try').selectOption('Try 2');
  await expect(preview).toContainText(/Zero is odd.*Once more\..*Why the last try was sent back/s);
  await expect(region(page, 'Preview')).toContainText(/About \d{3} tokens/);
  await expectPresentable(page);

  await page.getByRole('tab', { name: 'YAML' }).click();
  const yaml = textbox(page, 'YAML');
  await yaml.press('ControlOrMeta+End');
  await expect(lines(page)).toContainText(/retry_prompt:.*Once\smore/);
  await page.keyboard.insertText('      - name: polish');
  await expect(button(page, 'Stage polish')).toBeAttached();
  await page.keyboard.type('\n  on_f');
  await expect(suggestion(page)).toContainText('on_fail');
  await page.keyboard.press('Enter');
  await page.keyboard.type('wo');
  await expect(suggestion(page)).toContainText('work');
  await page.keyboard.press('Enter');
  await page.keyboard.type('s');
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await page.keyboard.press('F8');
  await expect(page.locator('.marker-widget')).toContainText('works');
  await page.keyboard.press('Escape');
  await page.keyboard.press('End');
  await page.keyboard.press('Backspace');
  await page.keyboard.type(': oops: ');
  await expect(region(page, 'Editors').getByRole('note')).toContainText('This is not valid YAML');
  await expect(button(page, 'Stage polish')).toBeAttached();
  await expectPresentable(page);
  for (const _ of ': oops: ') await yaml.press('Backspace');
  await region(page, 'Inspector').getByLabel('Commit the work').uncheck();
  await expect(lines(page)).not.toContainText('commit: true');
  await save(page);
  expect(world.read(`${FLOW}/ralphflow.yaml`)).toMatch(/^# Ours\n/);
  expect(parse(world.read(`${FLOW}/ralphflow.yaml`)).loops['fix-loop'].stages).toEqual([
    { name: 'work', prompt: 'Look first. Then: \n\n# "act" \n', retry_prompt: 'Once more.', check: 'all' },
    { name: 'polish', on_fail: 'work' },
  ]);
});

test("prompts that are edited during a run apply from the next attempt, a stage's too", async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(FILES);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`await_note go; if [ $RALPH_VISIT = 2 ]; then ${FIX_SUM}; fi; finish`));
  await page.getByRole('button', { name: /^mend/ }).first().click();
  await button(page, 'Run all').click();
  await button(page, 'Allow and run').click();
  await expect.poll(() => existsSync(join(world.notes, 'turns'))).toBe(true);

  await button(page, 'Back to my project').click();
  await openTab(page, 'Flows');
  await openBuilder(page);
  await button(page, 'Loop Fix').click();
  await append(textbox(page, 'Prompt'), 'Mind the sign.');
  await button(page, 'Stage work').click();
  await expect(lines(page)).toHaveText('Look first.');
  await append(textbox(page, 'Prompt'), ' Look twice.');
  await save(page);
  release(world);

  await expect.poll(() => world.git('show', 'HEAD:sum.js')).toContain('a + b');
  expect(world.note('prompt-BUG-1-1')).not.toMatch(/Mind the sign|Look twice/);
  expect(world.note('prompt-BUG-1-2')).toMatch(/Mind the sign\..*Look first\. Look twice\./s);
});
