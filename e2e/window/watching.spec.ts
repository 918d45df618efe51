import type { Locator, Page } from '@playwright/test';
import { journalOf } from '../support/cli';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, openTab, region, release, runStatus, screenOf } from './steps';

const flow = (loop: string, files: Record<string, string> = {}) => ({
  '.ralph-flow/shop/ralphflow.yaml': `name: shop\nloops:\n  work-loop:\n    prompt: prompt.md\n${loop}`,
  '.ralph-flow/shop/prompt.md': 'Do the work.\n',
  ...files,
});

async function runFlow(page: Page, agent: string) {
  await chooseCommandAgent(page, agent);
  await openTab(page, 'shop');
  await button(page, 'Run all').click();
}

async function choose(pane: Locator, name: string) {
  await pane.getByRole('button', { name: 'More' }).click();
  await pane.page().getByRole('menuitem', { name }).click();
}

test('sixteen agents are watched: their headers, search, copy, links, text size, live changes and following', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const tasks = Array.from(
    { length: 16 },
    (_, n) => `  - { id: T${n + 1}, title: Build part ${n + 1} of the shop, depends_on: [T0] }\n`,
  );
  const world = makeWorld(
    flow('    items: tasks.yaml\n    multi_agent: { enabled: true, max_agents: 16 }\n    stages: [work]\n', {
      '.ralph-flow/shop/tasks.yaml': `tasks:\n  - { id: T0, title: Plan, status: done }\n${tasks.join('')}`,
    }),
  );
  const agent = world.agent(String.raw`echo "on $RALPH_ITEM"; [ "$RALPH_ITEM" = T1 ] || { sleep 600; exit; }
echo needle; seq 40; echo needle; printf '\033]8;;file:///no-such-file\alocal\033]8;;\a\n'; echo http://127.0.0.1:9/
echo draft > notes.txt; await_note go; echo better > notes.txt; await_note end; finish`);
  const { page, electron, desktop, resize } = await start(world, { folder: world.project });
  await resize(1024, 680);
  await runFlow(page, agent);
  // Repeated, because the pane may get a new terminal meanwhile.
  await expect(() => screenOf(page, 'Terminal of agent-16').scrollIntoViewIfNeeded()).toPass({ timeout: 60_000 });
  await expect(screenOf(page, 'Terminal of agent-16')).toContainText('on T');
  const pane = region(page, 'Terminal of agent-1');
  await expect(pane).toContainText(/T1 Build part 1 of the shop\s· try 1quiet for \d+:\d\d/);
  await expect(pane.getByRole('button', { name: 'Send a note' })).toHaveCount(0);
  await expectPresentable(page);
  await choose(pane, 'Send a note');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('Escape');

  await pane.getByRole('button', { name: 'Maximise' }).click();
  await expect(button(page, 'Send a note')).toBeVisible();
  // A highlighted word is drawn letter by letter, and is then found as its whole row, whose middle is blank.
  const place = { force: true, position: { x: 12, y: 6 } };
  // Repeated, because the lines move while the terminal grows into its new room.
  await expect(async () => {
    for (const words of ['local', 'http://127.0.0.1:9/']) {
      await screenOf(page).getByText(words).hover(place);
      if (words !== 'local') await expect(pane.locator('.xterm-cursor-pointer')).toBeVisible({ timeout: 2000 });
      await screenOf(page).getByText(words).click(place);
    }
    expect(new Set(await desktop.openedLinks())).toEqual(new Set(['http://127.0.0.1:9/']));
  }).toPass({ timeout: 30_000 });

  const clipboard = () => electron.evaluate((main) => main.clipboard.readText());
  await choose(pane, 'Copy');
  await expect.poll(clipboard).toMatch(/^on T1\nneedle\n1\n.*:9\/$/s);
  await page.keyboard.press('Control+f');
  await page.getByLabel('Find in the terminal').fill('NEEDLE');
  await expect(pane.getByRole('search')).toHaveText('2/2');
  await page.keyboard.press('Enter');
  await expect(pane.getByRole('search')).toHaveText('1/2');
  await expect(screenOf(page)).toContainText('on T1');
  await page.keyboard.press('Escape');
  await screenOf(page).getByText('needle').first().dblclick(place);
  await page.keyboard.press('Control+c');
  await expect.poll(clipboard).toBe('needle');
  await choose(pane, 'Larger text');
  await expect(screenOf(page)).toHaveCSS('font-size', '13px');
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(region(page, 'Changes')).toContainText('draft');
  release(world);
  await expect(region(page, 'Changes')).toContainText('better');
  await choose(pane, 'Follow the active agent');
  await expect(button(page, 'Stop following')).toBeVisible();
  await expect(page.getByRole('region', { name: /^Terminal of/ })).toHaveCount(1);
  const latest = journalOf(world).findLast(({ step }) => step?.kind === 'turn').item;
  await expect(page.getByRole('region', { name: /^Terminal of/ })).toContainText(`${latest.split('/')[1]} Build part`);
  release(world, 'end');
  await expect(region(page, 'Timeline').getByRole('button', { name: /^T1 .*: Landed/ })).toBeVisible();
  await expect(region(page, 'Changes')).toContainText('better');
  await button(page, 'Stop').click();
  await expect(runStatus(page)).toHaveText('Stopped');
});

test('work is reviewed at an approval, sent back with a comment on a line, and then accepted', async ({
  makeWorld,
  start,
}) => {
  const stages = `    items: once
    stages:
      - { name: red, check: { run: test -e price.js, expect: fail } }
      - { name: green, check: test -e price.js, approve: true, commit: true }
`;
  const world = makeWorld(flow(stages, { 'shop.js': 'const open = false;\nexports.open = open;\n' }));
  world.git('switch', '-qc', `feature/${'a-very-long-name-'.repeat(5)}end`);
  const agent = world.agent(String.raw`[ "$RALPH_STAGE" = green ] && {
cp "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT" "$NOTES/prompt"; printf 'a\0b' > logo.png; sed -i s/false/true/ shop.js
printf '// Prices in cents\nexports.tax = 0.%s;\n' "$RALPH_VISIT" > price.js; }; finish`);
  const { page, resize } = await start(world, { folder: world.project });
  await resize(1024, 680);
  await runFlow(page, agent);
  await button(page, 'Allow and run').click();

  await button(page, 'Review the changes (3 files)').click();
  const review = page.getByRole('dialog');
  await expect(review).toContainText('Not a text file');
  await review.getByRole('button', { name: 'price.js' }).click();
  await review.locator('.modified .line-numbers', { hasText: '2' }).click();
  await expect(review.getByRole('textbox', { name: 'price.js, line 2' })).toBeFocused();
  await page.keyboard.type('Tax is a fifth');
  await review.getByRole('button', { name: 'shop.js' }).click();
  await button(page, 'Comment on line 1').click();
  await page.keyboard.type('Keep it shut');
  await expectPresentable(page);
  await review.getByRole('button', { name: 'Send back' }).click();

  await expect(region(page, 'Terminal of agent-1')).toContainText('green · try 2 · finished');
  expect(world.note('prompt')).toContain(
    'price.js, line 2:\n> exports.tax = 0.1;\nTax is a fifth\n\nshop.js, line 1:\n> const open = true;\nKeep it shut',
  );
  await page.getByRole('tab', { name: 'Changes' }).click();
  await region(page, 'Changed files').getByRole('button', { name: 'price.js' }).click();
  await expect(region(page, 'Changes')).toContainText('0.2');
  await expect(region(page, 'Comments on lines').getByRole('textbox')).toHaveCount(0);
  await button(page, 'Approve').click();
  await expect(runStatus(page)).toHaveText('Done and verified');

  const timeline = region(page, 'Timeline');
  await expect(timeline.getByRole('button', { name: 'Waiting for you' })).toHaveCount(2);
  await expect(timeline.getByRole('button', { name: 'Landed' })).toHaveCount(1);
  await timeline.getByRole('button', { name: 'Failed, as it had to' }).dispatchEvent('click');
  await expect(region(page, 'Check terminal')).toContainText('red · try 1 · failed, as it had to');
  const boxOf = (locator: Locator) => locator.evaluate((element) => element.getBoundingClientRect().toJSON());
  expect((await boxOf(page.getByRole('heading', { name: 'What landed' }))).height).toBeLessThan(24);
  const minimap = await boxOf(page.getByRole('img', { name: 'Minimap' }));
  expect((await boxOf(page.locator('.graph-card').last())).bottom).toBeLessThan(minimap.top);
  await expectPresentable(page);
});
