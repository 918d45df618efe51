import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { runFolders } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, openTab, region, release, runStatus, runTask, screenOf } from './steps';

test('a finished run is stepped through, searched, compared and played to its end', async ({ makeWorld, start }) => {
  const app = await start(makeWorld(), { env: { PATH: '/usr/bin:/bin' } });
  const { page } = app;
  const bar = region(page, 'Replay');
  await app.resize(1024, 680);
  await button(page, 'Try the sample').click();
  await expect(runStatus(page)).toHaveText('Done and verified', { timeout: 40_000 });

  await button(page, 'Replay').click();
  await page.keyboard.press('Space');
  await expect(button(page, 'Play')).toBeVisible();
  await page.keyboard.press('Home');
  await expect(runStatus(page)).toHaveText('Running');
  await expect(page.getByRole('banner')).toContainText(/Replay of .*\d\d:\d\d/);
  await expect(page.getByRole('list', { name: 'Progress' })).toContainText('0/1');
  await expect(page.getByRole('button', { name: /^(Pause|Stop)$/ })).toHaveCount(0);
  await expect(bar.locator('[data-kind=tool]').first()).toBeAttached();
  for (const marker of [/is working \(try 1\)/, /Read /, /Edit /]) {
    await page.keyboard.press(']');
    await expect(bar).toContainText(marker);
  }
  await expect(screenOf(page)).toContainText('● Edit');
  await button(page, 'Previous marker').click();
  await expect(screenOf(page)).not.toContainText('● Edit');
  await expect(screenOf(page)).toContainText('● Read');
  await expect(button(page, 'Branch from here')).toBeVisible();

  await bar.locator('[data-kind=failure]').click();
  await expect(bar).toContainText('Tests failed, trying again');
  await expect(region(page, 'Graph')).toContainText('sent back once');
  await expect(region(page, 'Check terminal')).toContainText('failed');
  await expectPresentable(page);

  await page.keyboard.press('/');
  await page.getByLabel('Text to find').fill('ALL THREE rules');
  const hit = page.getByRole('button', { name: /Terminal · try 2/ });
  await expect(hit).toContainText('That covers all three rules.');
  await expectPresentable(page);
  await hit.click();
  await expect(screenOf(page)).toContainText('That covers all three rules.');

  await button(page, 'Show the prompt and details').click();
  await page.getByLabel('Compare with').selectOption({ index: 1 });
  const dialog = page.getByRole('dialog');
  const [first, second] = [1, 2].map((visit) => dialog.getByRole('region', { name: `try ${visit} ·` }));
  await expect(second).toContainText('2000 is a leap year');
  await dialog.getByRole('tab', { name: 'Checks' }).click();
  await expect(first).toContainText('2000 is a leap year');
  await dialog.getByRole('tab', { name: 'Tools' }).click();
  await expect(first).toContainText(/Read .*Edit /s);
  await dialog.getByRole('tab', { name: 'Changes' }).click();
  await expect(second).toContainText('year % 400 === 0');
  await expect(first).toContainText('year % 100');
  await expect(first).not.toContainText('year % 400');
  await expectPresentable(page);
  await page.keyboard.press('Escape');

  await page.getByLabel('Speed').selectOption('32');
  await button(page, 'Play').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(button(page, 'Play')).toBeVisible();
  await expect(button(page, 'Undo this run')).toHaveCount(0);
  await button(page, 'Leave the replay').click();
  await expect(button(page, 'Undo this run')).toBeVisible();
});

test('a run is replayed while it goes on, and after a crash up to the tear', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`echo before; await_note go
printf '\\033[?1049h\\033[3;20H\\033[42m full screen \\033[0m'; await_note never`);
  const app = await start(world, { folder: world.project });
  await chooseCommandAgent(app.page, agent);
  await runTask(app.page);
  await expect(screenOf(app.page)).toContainText('before');
  await button(app.page, 'Replay').click();
  await expect(screenOf(app.page)).toContainText('before');
  release(world);
  await expect(screenOf(app.page)).toContainText('full screen');
  await button(app.page, 'Back to live').click();
  await expect(button(app.page, 'Stop')).toBeVisible();

  await app.kill();
  appendFileSync(join(runFolders(world)[0], 'sessions/1/terminal.cast'), '[0.1,"o","to');
  const { page } = await start(world, { folder: world.project });
  await openTab(page, 'Runs');
  await page.locator('.run-row').click();
  await button(page, 'Replay').click();
  await expect(runStatus(page)).toHaveText('Interrupted');
  await expect(screenOf(page)).toContainText('full screen');
  await button(page, 'Previous marker').click();
  await expect(runStatus(page)).toHaveText('Running');
  await expect(screenOf(page)).not.toContainText('full screen');
});

test('a seek brings back the lines above the screen, and every kind of letter keeps to its column', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const rows = String.raw`123456|\n日本語|\n\033[1;3mWiWiWi\033[0m|\n●─✓⏺éß|\n`;
  const agent = world.agent(`seq -f 'line %g.' 250; printf '${rows}'; await_note never`);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, agent);
  await runTask(page);
  await expect(screenOf(page)).toContainText('ß|');
  await button(page, 'Stop').click();
  await expect(runStatus(page)).toHaveText('Stopped');
  await button(page, 'Replay').click();
  await page.keyboard.press('End');
  await expect(screenOf(page)).toContainText('ß|');

  await expect(async () => {
    const ends = await screenOf(page).evaluate(({ children }) =>
      [...children]
        .filter((row) => row.textContent.endsWith('|'))
        .map((row) => row.lastElementChild.getBoundingClientRect().right),
    );
    expect(ends).toHaveLength(4);
    expect(Math.max(...ends) - Math.min(...ends)).toBeLessThan(1);
  }).toPass({ timeout: 15_000 });

  await screenOf(page).click({ force: true });
  await page.keyboard.press('Control+f');
  await expect(async () => {
    await page.getByLabel('Find in the terminal').clear();
    await page.getByLabel('Find in the terminal').fill('line 100.');
    await expect(page.getByRole('search')).toHaveText('1/1', { timeout: 1000 });
  }).toPass({ timeout: 15_000 });
});
