import { join } from 'node:path';
import { run } from '../support/cli';
import { says } from '../support/says';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, chooseFromMenu, openTab, region, release, runStatus } from './steps';

const FULL = { tag: '@full' };
const LAST_WORDS = 'Which of the two do you want?';
const QUESTION = `The shop keeps its prices in \`README.md\` and in price.js, and they disagree.

- **Cents** avoid rounding, but every stored price has to be converted once.
- **Euros** keep the data as it is, and a sum can be a cent off.

${LAST_WORDS}`;
const taskFile = (ids: string[]) =>
  `tasks:\n  - { id: T0, title: Plan, status: done }\n${ids.map((id) => `  - { id: ${id}, title: Build part ${id} of the shop, depends_on: [T0] }\n`).join('')}`;

const shop = (ids: string[], stage: string) => ({
  'price.js': 'exports.tax = 0.1;\n',
  '.ralph-flow/shop/prompt.md': 'Do the work.\n',
  '.ralph-flow/shop/tasks.yaml': taskFile(ids),
  '.ralph-flow/shop/ralphflow.yaml': `name: shop
loops:
  work-loop:
    prompt: prompt.md
    items: tasks.yaml
    multi_agent: { enabled: true, max_agents: 4 }
    stages: [${stage}]
`,
});

async function runShop(page, agent: string) {
  await chooseCommandAgent(page, agent);
  await openTab(page, 'shop');
  await button(page, 'Run all').click();
}

/** Nothing lies over any card's last words, once they are scrolled to. */
async function expectWholeTexts(page, count: number) {
  await expect(page.getByText(LAST_WORDS).and(page.locator('article p'))).toHaveCount(count);
  for (const words of await page.locator('article').getByText(LAST_WORDS).all()) await words.click({ trial: true });
}

test(
  'questions take the full width, show all their text, and hand the focus on',
  FULL,
  async ({ makeWorld, start }) => {
    const world = makeWorld(shop(['A', 'B', 'C', 'D', 'E'], 'work'));
    const agent = world.agent(`if [ $RALPH_ITEM = E ]; then echo at work; await_note go; finish
elif grep -q 'Take cents' "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT"; then finish
else ${says({ status: 'question', question: QUESTION })}fi`);
    const app = await start(world, { folder: world.project });
    const { page, resize, desktop } = app;
    await runShop(page, agent);
    const cards = region(page, 'Needs you').getByRole('article');
    await expect(cards).toHaveCount(4);
    await resize(1024, 680);
    await expectWholeTexts(page, 4);
    expect((await cards.first().boundingBox()).width).toBeGreaterThan(980);
    const height = async () => (await page.locator('#questions').boundingBox()).height;
    await expect.poll(height).toBeLessThan(310);
    release(world);
    await expect.poll(height).toBeGreaterThan(400);
    await expect(page.getByRole('tab', { name: 'Changes' })).toBeInViewport();
    await expectPresentable(page, BOTH_THEMES);
    await page.getByRole('separator', { name: 'Resize the questions' }).press('ArrowUp');
    await expect.poll(height).toBeLessThan(420);

    await cards.first().getByRole('button', { name: 'Open file' }).first().click();
    await expect.poll(desktop.givenFiles).toEqual([expect.stringMatching(/^opened .*README\.md$/)]);
    const openScript = cards.first().getByRole('button', { name: 'Open file' }).last();
    await openScript.click();
    await expect(page.getByRole('dialog', { name: 'price.js' })).toContainText('exports.tax = 0.1;');
    await expectPresentable(page);
    await page.getByRole('dialog').getByRole('button', { name: 'Show in folder' }).click();
    await expect
      .poll(async () => (await desktop.givenFiles()).slice(1))
      .toEqual([expect.stringMatching(/^shown .*price\.js$/)]);
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    await expect(openScript).toBeFocused();

    await cards.first().getByLabel('Your answer').fill('Take cents');
    await cards.first().getByRole('button', { name: 'Answer' }).press('Enter');
    await expect(cards).toHaveCount(3);
    await expect(cards.first()).toBeFocused();

    await chooseFromMenu(app, 'home');
    await expectWholeTexts(page, 3);
    await expectPresentable(page);
  },
);

test(
  'an approval shows its changes, and a replay shows them as they were, also from a file',
  FULL,
  async ({ makeWorld, start }) => {
    const world = makeWorld(shop(['A'], '{ name: work, approve: true, commit: true }'));
    const agent = world.agent(
      `printf '// Prices in cents\\nexports.tax = 0.2%s;\\n' $RALPH_VISIT > price.js; echo "Made by try $RALPH_VISIT" > notes.md; finish`,
    );
    const app = await start(world, { folder: world.project });
    const { page } = app;
    await runShop(page, agent);
    await expect(region(page, 'The work to approve')).toContainText('+exports.tax = 0.21;');
    await page.getByRole('tab', { name: 'Changes' }).click();
    await expectPresentable(page, BOTH_THEMES);
    await button(page, 'Send back').click();
    await expect(region(page, 'The work to approve')).toContainText('+exports.tax = 0.22;');
    await button(page, 'Approve').press('Enter');
    await expect(runStatus(page)).toContainText('Done');
    await expect(page.locator('main:focus, main :focus')).toHaveCount(1);

    const file = join(world.dir, 'shop.ralphrun');
    await app.willPick(file);
    await button(page, 'Export').click();
    await page.getByRole('menuitem', { name: 'Export the run' }).click();
    await expect(button(page, 'Save as…')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(button(page, 'Export')).toBeFocused();

    const expectFirstTry = async () => {
      await region(page, 'Replay').locator('[data-kind=question]').first().dispatchEvent('click');
      await page.getByRole('tab', { name: 'Changes' }).click();
      await expect(page.getByRole('tabpanel')).toContainText(/Made\sby\stry\s1/);
      await expect(page.getByRole('tabpanel')).not.toContainText(/try\s2/);
      await page.getByRole('tab', { name: 'Checks' }).click();
      await expect(page.getByRole('tabpanel')).toContainText('No checks');
      await expect(button(page, 'Add a check')).toBeHidden();
    };
    await button(page, 'Replay').click();
    await button(page, 'Pause the replay').click();
    await expectFirstTry();
    await chooseFromMenu(app, 'open-replay');
    await expect(button(page, 'Back to Home')).toBeVisible();
    await expectFirstTry();
    await expect(page.getByRole('button', { name: /^(Open file|Show in folder)$/ })).toHaveCount(0);
  },
);

test('an opened run of a task file offers nothing that needs its project', FULL, async ({ makeWorld, start }) => {
  const world = makeWorld({ 'tasks.md': '- [ ] A: Greet\n' });
  const agent = world.agent('echo hello > a.txt; finish');
  await run(world, ['tasks', 'run', 'tasks.md', '--agent-command', agent, '--verify-command', 'true']);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await region(page, 'Latest runs').locator('.run-row').click();
  await region(page, 'Review').getByRole('button', { name: 'Open file' }).first().click();
  await expect.poll(app.desktop.givenFiles).toEqual([`opened ${join(world.project, 'a.txt')}`]);
  await expectPresentable(page);
  await button(page, 'Terminals').click();
  await expect(button(page, 'Edit tasks')).toBeVisible();
  await app.willPick(join(world.dir, 'greet.ralphrun'));
  await button(page, 'Export').click();
  await page.getByRole('menuitem', { name: 'Export the run' }).click();
  await button(page, 'Save as…').click();
  await expect(page.getByText('greet.ralphrun was saved')).toBeVisible();
  await chooseFromMenu(app, 'open-replay');
  await expect(button(page, 'Back to Home')).toBeVisible();
  await expect(region(page, 'Graph')).toContainText('tasks.md');
  await expect(page.getByRole('button', { name: /^(Edit tasks|Open file|Undo this run)$/ })).toHaveCount(0);
});
