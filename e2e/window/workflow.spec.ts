import { WORKFLOW_AGENT } from '../support/workflow';
import { BROKEN_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, region, runStatus } from './steps';

test('a request is planned; the plan is sent back, edited and approved; the change is reviewed and committed', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const { page, resize } = await start(world, { folder: world.project });
  await resize(1024, 680);
  await chooseCommandAgent(page, world.agent(WORKFLOW_AGENT));
  await page.getByRole('radio', { name: 'Plan, build and review' }).check();
  await page.getByLabel('PROMPT.md').fill('Make add() add');
  world.write({ 'PROMPT.md': 'Written elsewhere' });
  await expect(page.getByText('PROMPT.md changed while you were editing')).toBeVisible();
  await expectPresentable(page);
  await button(page, 'Overwrite with mine').click();
  await button(page, 'Run').click();

  const needsYou = region(page, 'Needs you');
  await expect(needsYou).toContainText('Change the operator');
  expect(world.read('PROMPT.md')).toBe('Make add() add');
  await needsYou.getByLabel('What should change').fill('Shorter');
  await button(page, 'Send back').click();
  await expect(region(page, 'Checkpoints').getByRole('button')).toHaveCount(2);
  await button(page, 'Edit').click();
  await page.getByLabel('The text, in Markdown').fill('# My plan\n\nWhistle.');
  await expectPresentable(page);
  await button(page, 'Done').click();
  await expect(needsYou).toContainText('Whistle.');
  await button(page, 'Approve').click();

  await expect(runStatus(page)).toContainText('Done and verified', { timeout: 60_000 });
  await expect(region(page, 'Checkpoints')).toContainText(/Try 2.*Review complete.*Ready to save/);
  expect(world.note('develop-1')).toContain('Whistle.');
  await expect.poll(() => world.read('PLAN.md')).toBe('# My plan\n\nWhistle.\n');
  await expectPresentable(page);
});
