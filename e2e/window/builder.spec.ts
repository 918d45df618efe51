import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { parse } from 'yaml';
import { NPM_SUM, type World } from '../support/world';
import { watchArrows } from './arrows';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, chooseFromMenu, FIX_SUM, openTab, region, runStatus } from './steps';

const TEMPLATES = '.ralph-flow/.templates';

const loop = (page: Page, name: string) => button(page, `Loop ${name}`);
const stage = (page: Page, name: string) => button(page, `Stage ${name}`);
const field = (page: Page, label: string) => region(page, 'Inspector').getByLabel(label, { exact: true });
const saveStatus = (page: Page) => page.getByRole('status', { name: 'Save status' });
const saved = (world: World, name: string) => parse(world.read(`${TEMPLATES}/${name}/ralphflow.yaml`));
const expectStages = (page: Page, name: string, stages: string[]) =>
  expect(region(page, name).getByRole('listitem')).toHaveText(stages);

async function pointIn(element: Locator, across = 0.5, down = 0.5) {
  await expect(element).toBeAttached();
  const box = await element.boundingBox();
  return [box.x + box.width * across, box.y + box.height * down] as const;
}

/** `hint` is what the screen has to promise before the button is let go. */
async function drag(from: Locator, to: readonly [number, number], hint?: string) {
  const page = from.page();
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 6 });
  if (hint) await expect(page.locator('.builder-ghost')).toContainText(hint);
  await page.mouse.up();
  await expect(page.locator('.builder-ghost')).toBeHidden();
}

test('three loops are dragged together, saved, and run to the end as a flow', async ({ makeWorld, start }) => {
  test.slow();
  const world = makeWorld(NPM_SUM);
  const agent = world.agent(`cp "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT" "$NOTES/$RALPH_STAGE"
case $RALPH_STAGE in
  split) report '{"status":"done","items":[{"title":"Mend the sum","text":"It subtracts."}]}' ;;
  build) if [ "$RALPH_VISIT" = 2 ]; then ${FIX_SUM}; fi; finish ;;
  review) report '{"status":"done","findings":[],"strengths":["Short"]}' ;;
  *) finish ;;
esac`);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await openTab(page, 'Templates');
  await button(page, 'Create Template').click();
  await expectPresentable(page);
  await field(page, 'Name').fill('ship it');

  const canvas = region(page, 'Canvas');
  await drag(button(page, 'Add Plan'), await pointIn(canvas, 0.3, 0.3), 'Start here');
  await drag(button(page, 'Add Review and fix'), await pointIn(canvas, 0.68, 0.3), 'After Plan');
  const link = page.locator('.react-flow__edge');
  await drag(button(page, 'Add Build'), await pointIn(link), 'Between Plan and Review and fix');
  await expect(link).toHaveCount(2);

  await stage(page, 'build').click();
  await field(page, 'Run checks').uncheck();
  await field(page, 'Commit the work').uncheck();
  await drag(button(page, 'Add Commit'), await pointIn(stage(page, 'build'), 0.5, 0.9), 'After build');
  await drag(button(page, 'Add Run checks'), await pointIn(stage(page, 'build'), 0.5, 0.1), 'First in Build');
  await drag(stage(page, 'run-checks'), await pointIn(stage(page, 'build'), 0.5, 0.9), 'After build');
  await expectStages(page, 'Build', ['build', 'run-checks', 'commit']);
  await expect(field(page, 'If it fails')).toHaveValue('');
  await drag(page.getByTitle('Drag to where run-checks leads if it fails'), await pointIn(stage(page, 'build')));
  await expect(field(page, 'If it fails')).toHaveValue('build');

  // A link is cut and drawn again, and the planner's tasks follow it.
  await page.mouse.click(...(await pointIn(link.first())));
  await button(page, 'Disconnect').click();
  await expect(link).toHaveCount(1);
  await drag(region(page, 'Plan').getByTitle('Drag to the loop that comes next'), await pointIn(loop(page, 'Build')));
  await expect(link).toHaveCount(2);
  await drag(loop(page, 'Review and fix'), await pointIn(loop(page, 'Build'), 0.2), 'Between Plan and Build');
  await expect(page.getByLabel('review-and-fix-loop feeds build-loop')).toBeAttached();
  await button(page, 'Undo').click();

  await loop(page, 'Build').click();
  await button(page, 'Write its prompt').click();
  await expect(region(page, 'Prompt editor').getByRole('textbox')).toBeFocused();
  await page.keyboard.type('You work in ');
  await button(page, 'Insert APP_NAME').click();
  await page.keyboard.type('. ');
  await expectPresentable(page);
  await button(page, 'Save').click();
  await expect(saveStatus(page)).toHaveText('Saved');
  expect(readdirSync(join(world.project, TEMPLATES, 'ship-it/loops'))).toEqual([
    '00-plan-loop',
    '01-build-loop',
    '02-review-and-fix-loop',
  ]);

  await button(page, 'Use this template').click();
  await button(page, 'Create flow').click();
  await button(page, 'Edit ship-it').click();
  await loop(page, 'Plan').click();
  await field(page, 'What to ask you for').fill('What is wrong?');
  await button(page, 'Save').click();
  await expect(saveStatus(page)).toHaveText('Saved');
  await button(page, 'Back to the flow').click();
  await page.getByLabel('What is wrong?').fill('Make add() add');
  await button(page, 'Run all').click();
  await button(page, 'Allow and run').click();
  await expect(runStatus(page)).toHaveText(/Done|Verified/, { timeout: 90_000 });
  expect(world.turns()).toEqual(['REQUEST-1', 'REQUEST-1', 'TASK-1', 'TASK-1', 'REVIEW-1']);
  expect(world.note('build')).toContain('You work in ship-it. You are making one change');
  expect(world.note('build')).toContain('add(2, 3) should be 5');
  expect(world.git('show', 'HEAD:sum.js')).toContain('a + b');
});

test('a flow is built by keyboard alone, and no mishap loses it', { tag: '@full' }, async ({ makeWorld, start }) => {
  test.slow();
  const world = makeWorld(NPM_SUM);
  const first = await start(world, { folder: world.project });
  let { page } = first;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const goTo = async (target: Locator, key = 'Tab') => {
    for (let presses = 0; presses < 40; presses += 1) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await press(key);
    }
    await expect(target).toBeFocused();
  };
  const add = async (piece: string) => {
    await goTo(button(page, 'Add Plan'), 'F6');
    await goTo(button(page, `Add ${piece}`));
    await press('Enter');
  };
  const createTemplate = async (app: typeof first) => {
    await expect(page.getByRole('navigation')).toBeVisible();
    await chooseFromMenu(app, 'palette');
    await page.getByRole('dialog').getByRole('combobox').pressSequentially('Create Template');
    await expect(page.getByRole('option', { selected: true })).toHaveText('Create Template');
    await press('Enter');
  };

  await createTemplate(first);
  await first.resize(1024, 680);
  await add('Plan');
  await add('Blank loop');
  await press('F6');
  await expect(loop(page, 'New loop')).toBeFocused();
  await press('Enter');
  await expect(field(page, 'Name')).toBeFocused();
  await page.keyboard.type('Write docs');
  await press('Control+z');
  await expect(field(page, 'Name')).not.toHaveValue(/Write docs|^Write doc$/);
  await press('Control+Shift+z', 'Escape');
  await expect(loop(page, 'Write docs')).toBeFocused();

  await add('Ask me');
  await press('F6', 'ArrowUp', 'Control+d');
  await expect(stage(page, 'work-2')).toBeFocused();
  await press('Alt+ArrowDown');
  await expectStages(page, 'Write docs', ['work', 'ask-me', 'work-2']);
  await expect(stage(page, 'work-2')).toBeFocused();
  await press('Delete');
  await expect(stage(page, 'ask-me')).toBeFocused();
  await press('c');
  await expect(field(page, 'If it fails')).toBeFocused();
  await expect(field(page, 'If it fails')).toHaveValue('work');

  // With no way to finish, it cannot be saved, and the cursor goes to the field that mends it.
  await goTo(page.getByText('Routes and limits'));
  await press('Enter', 'Tab', 'ArrowDown', 'Escape');
  await expect(region(page, 'Write docs').getByRole('button', { name: 'no stage that finishes it' })).toBeVisible();
  await press('Control+s');
  await expect(page.getByText('Not saved, and your draft is still here')).toBeVisible();
  await expect(field(page, 'If it passes')).toBeFocused();
  await expectPresentable(page);
  await press('ArrowUp');

  await add('Classic loop');
  await press('F6', 'ArrowLeft', 'ArrowLeft');
  await expect(loop(page, 'Plan')).toBeFocused();
  await press('c');
  await goTo(field(page, 'Classic'));
  await press('Space');
  await expect(page.locator('.react-flow__edge')).toHaveCount(3);
  await expectPresentable(page);

  await first.close();
  const second = await start(world, { folder: world.project });
  ({ page } = second);
  await createTemplate(second);
  await expect(saveStatus(page)).toHaveText('Not saved');
  await goTo(field(page, 'Name'), 'F6');
  await press('Control+a');
  await page.keyboard.type('research');
  await press('Control+s');
  await expect(page.getByRole('alert')).toContainText('built-in');
  await press('End');
  await page.keyboard.type('-notes');
  await press('Control+s');
  await expect(saveStatus(page)).toHaveText('Saved');
  expect(saved(world, 'research-notes').loops).toMatchObject({
    'plan-loop': {
      stages: [{ name: 'explore' }, { produces: { loop: 'write-docs-loop' } }],
      feeds: ['write-docs-loop', 'classic-loop'],
    },
    'write-docs-loop': { stages: [{ name: 'work' }, { name: 'ask-me', on_fail: 'work' }] },
    'classic-loop': { completion: 'ALL DONE' },
  });

  const prompt = `${TEMPLATES}/research-notes/loops/00-plan-loop/prompt.md`;
  world.write({ [prompt]: 'Written elsewhere\n' });
  await press('Tab');
  await page.keyboard.type('Mine');
  await press('Control+s');
  await expect(region(page, 'The version on disk')).toContainText('Written elsewhere');
  await expect(region(page, 'Your version')).toContainText('description: Mine');
  await expectPresentable(page);
  await goTo(button(page, 'Take the one on disk'));
  await press('Enter');
  await expect(field(page, 'Description')).toHaveValue('');
  await press('Control+z', 'Control+s');
  await expect.poll(() => saved(world, 'research-notes').description).toBe('Mine');
});

test('loops stay where they are put, in a template for all projects', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  test.slow();
  const world = makeWorld(NPM_SUM);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const canvas = region(page, 'Canvas');
  const expectAt = (name: string, [x, y]: readonly number[]) =>
    expect
      .poll(async () => {
        const now = await pointIn(loop(page, name));
        return Math.hypot(now[0] - x, now[1] - y);
      })
      .toBeLessThan(2);
  const positions = () =>
    page.locator('.react-flow__node').evaluateAll((nodes) => nodes.map((node) => node.style.transform));

  await openTab(page, 'Builder');
  await expect(button(page, 'Import')).toBeVisible();
  const [plan, build, moved] = [
    await pointIn(canvas, 0.2, 0.55),
    await pointIn(canvas, 0.6, 0.2),
    await pointIn(canvas, 0.75, 0.45),
  ];
  await drag(button(page, 'Add Plan'), plan);
  await expectAt('Plan', plan);
  await canvas.getByRole('button', { name: 'Zoom out' }).click();
  const zoomed = await pointIn(loop(page, 'Plan'));
  await drag(button(page, 'Add Build'), build, 'After Plan');
  await expectAt('Build', build);
  await drag(loop(page, 'Build'), moved);
  await expectAt('Build', moved);
  await button(page, 'Undo').click();
  await expectAt('Build', build);
  await expectAt('Plan', zoomed);

  const arranged = await positions();
  await button(page, 'Tidy the layout').click();
  await expect.poll(positions).not.toEqual(arranged);
  await button(page, 'Undo').click();
  await expect.poll(positions).toEqual(arranged);
  await loop(page, 'Build').click();
  await page.keyboard.press('Shift+ArrowDown');
  await expect.poll(positions).not.toEqual(arranged);
  await page.keyboard.press('Shift+ArrowUp');
  await expect.poll(positions).toEqual(arranged);

  // A new name is a new key, and so a card that has never been drawn.
  const drawings = await watchArrows(page);
  await field(page, 'Name').fill('Make');
  await expect(loop(page, 'Make')).toBeVisible();
  expect(await drawings()).toHaveLength(1);

  await button(page, 'Write its prompt').click();
  await expect(region(page, 'Prompt editor').getByRole('textbox')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Delete');
  await expect(region(page, 'Make').getByRole('button', { name: 'The prompt of Make is empty' })).toBeVisible();
  await page.getByLabel('Search variables').fill('sent back');
  await expect(page.getByRole('toolbar', { name: 'Variables' }).getByRole('button')).toHaveCount(1);
  await page.getByLabel('For all projects').check();
  await expectPresentable(page);
  await button(page, 'Insert LAST_FAILURE').click();
  await expect(button(page, '1 warning')).toBeHidden();
  await button(page, 'Save').click();
  await expect(saveStatus(page)).toHaveText('Saved');
  await app.close();

  const other = await start(world, { folder: world.notes });
  await openTab(other.page, 'Templates');
  const card = other.page.getByRole('listitem', { name: 'my-flow' });
  await expect(card).toContainText('All projects');
  await expectPresentable(other.page);
  await button(other.page, 'Delete my-flow').click();
  await expect(card).toBeHidden();
  await button(other.page, 'Undo').click();
  await button(other.page, 'Edit my-flow').click();
  await expect
    .poll(() =>
      other.page.locator('.react-flow__node').evaluateAll((nodes) => nodes.map((node) => node.style.transform)),
    )
    .toEqual(arranged);
});
