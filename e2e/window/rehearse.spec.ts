import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { NPM_SUM, root } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, openTab, region } from './steps';

test('an unsaved draft is rehearsed, steered on the way, and leaves nothing behind', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  cpSync(join(root, 'templates/plan-develop-review'), join(world.project, '.ralph-flow/.templates/mine'), {
    recursive: true,
  });
  world.write({ 'rehearsals/crashed/file': '' }, world.data);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const status = page.getByRole('status', { name: 'Rehearsal status' });
  const fate = (stage: string) => region(page, 'Script').getByRole('combobox', { name: stage });
  const scratches = () => readdirSync(join(world.data, 'rehearsals'));
  await app.resize(1024, 680);
  await openTab(page, 'Templates');
  await button(page, 'Edit mine').click();
  await button(page, 'Stage fix').click();
  await region(page, 'Inspector').getByLabel('Name', { exact: true }).fill('repair');
  await page.keyboard.press('Tab');

  await button(page, 'Rehearse').click();
  await fate('review').selectOption('Always fails');
  await expect(region(page, 'Script')).toContainText('The agent gives up, then on to repair');
  await expectPresentable(page);
  await button(page, 'Start').click();
  await expect(region(page, 'Terminal')).toContainText('Rehearsal');
  await page.getByLabel('Fast').check();
  await expect(region(page, 'Needs you')).toContainText('Out of tries');
  await expect(region(page, 'Graph').getByText(/^sent back/)).toHaveText([/2 times/]);
  await expectPresentable(page);

  await fate('review').selectOption('Passes');
  await fate('commit').selectOption('Fails once');
  await button(page, 'Allow 2 more tries').click();
  await expect(status).toHaveText('Reached its end');
  await expect(region(page, 'Graph').getByText(/^sent back/)).toHaveText([/2 times/, /once/]);

  // Starting again, closing, reloading and quitting each take the scratch folder along.
  const [first] = scratches();
  await page.getByLabel('Fast').uncheck();
  await button(page, 'Start again').click();
  await button(page, 'Pause').click();
  await expect(status).toHaveText('Paused');
  await expect.poll(() => scratches().map((name) => name === first)).toEqual([false]);
  await button(page, 'Close').click();
  await expect.poll(scratches).toEqual([]);
  await expect(page.getByRole('status', { name: 'Save status' })).toHaveText('Not saved');
  const rehearse = async () => {
    await button(page, 'Rehearse').click();
    await button(page, 'Start').click();
    await expect(status).toBeVisible();
  };
  await rehearse();
  await page.reload();
  await expect.poll(scratches).toEqual([]);
  await rehearse();
  await app.close();
  expect(scratches()).toEqual([]);
  expect(world.git('rev-list', '--all', '--count')).toBe('1');
});
