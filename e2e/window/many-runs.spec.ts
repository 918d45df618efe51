import { start as startCommand } from '../support/cli';
import { expect, expectPresentable, test } from './fixtures';
import { button, openTab, region, release } from './steps';

const QUESTION = `Plus or times? ${'It matters, because the totals on every invoice follow from it. '.repeat(12)}Say which.`;

test('runs begun on the command line queue on Home, and are moved, answered and stopped there', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld();
  const { page } = await start(world, { folder: world.project });
  await openTab(page, 'Settings');
  await page.getByLabel('Agents at a time').fill('1');
  await page.getByLabel('Agents at a time').press('Enter');
  await expect(page.getByRole('status').filter({ hasText: 'Saved' })).toBeVisible();
  await button(page, 'Home').click();

  const board = region(page, 'Going and waiting');
  const row = (name: string) => board.getByRole('listitem', { name, exact: true });
  const asks = `report '{"status":"question","question":"${QUESTION}"}'`;
  const agents = {
    First: 'await_note go; touch first; finish',
    Second: 'await_note never',
    Third: `if grep -q "Plus, please" "$NOTES"/prompt-*; then touch third; finish; else ${asks}; fi`,
  };
  const commands = [];
  try {
    for (const [name, work] of Object.entries(agents)) {
      const flags = ['--agent-command', world.agent(work, name), '--verify-command', 'true'];
      commands.push(startCommand(world, ['loop', name, ...flags]));
      await expect(row(name)).toContainText(name === 'First' ? 'Running' : 'Queued');
      await expect(board).toContainText('1 of 1 agent at work');
    }
    await row('Third').getByRole('button', { name: 'Sooner' }).click();
    await expect(board.getByRole('listitem').nth(1)).toContainText('Third');
    release(world);
    await expect(row('Third').getByText('Say which.')).toBeVisible();
    await expect(row('Second')).toContainText('Running');
    await expectPresentable(page);

    await row('Second').getByRole('button', { name: 'Stop' }).click();
    await row('Third').getByLabel('Your answer').fill('Plus, please');
    await button(page, 'Answer').click();
    await expect(board).toBeHidden();
    expect(await Promise.all(commands.map(async ({ done }) => (await done).code))).toEqual([0, 1, 3]);
    expect(world.git('ls-files')).toBe('README.md\nfirst\nthird');
  } finally {
    for (const { child } of commands) child.kill('SIGKILL');
  }
});
