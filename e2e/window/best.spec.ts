import { projectHome } from '../../src/main/projects/project';
import { BROKEN_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, FIX_SUM, openTab, region, release, taskBox } from './steps';

const ASKS = `report '{"status":"question","question":"Should add() also take numbers that are written as text?"}'`;
const AGENTS = {
  thorough: `${FIX_SUM}; echo 'add(a, b) gives the sum of two numbers.' >> README.md; finish 'Mended add(), and described it in the README.'`,
  brief: `await_note go; ${FIX_SUM}; finish 'add() subtracted. It now adds.'`,
  curious: ASKS,
  idle: 'await_note go; echo 1 > guess.txt; finish',
};

test('one task goes to four agents, and after a restart the proposed result is picked', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const commandAgents = Object.fromEntries(
    Object.entries(AGENTS).map(([name, body]) => [name, world.agent(body, name)]),
  );
  const settings = JSON.stringify({ version: 1, agents: ['command/thorough'], commandAgents });
  world.write({ 'settings.json': settings }, projectHome(world.data, world.project));
  const first = await start(world, { folder: world.project });
  let { page } = first;
  const status = () => page.getByRole('status', { name: 'Comparison status' });
  const outcome = () => page.getByRole('status', { name: 'Outcome' });

  await taskBox(page).fill('Make add() add');
  await page.getByLabel('Max tries').fill('1');
  await button(page, 'Best of several').click();
  await button(page, 'Add an agent').click();
  await button(page, 'Add an agent').click();
  await expect(button(page, 'Add an agent')).toBeDisabled();
  for (const [at, name] of Object.keys(AGENTS).entries())
    await page.getByLabel('Agent', { exact: true }).nth(at).selectOption(name);
  await expect(page.getByRole('dialog')).toContainText('$20 holds for each of them, so together they may spend $80');
  await expectPresentable(page);
  await button(page, 'Start all').click();

  await expect(outcome()).toContainText('Best so far: thorough');
  await expect(region(page, 'curious')).toContainText('written as text?');
  await expectPresentable(page);
  await region(page, 'brief').getByRole('button', { name: 'Watch its terminals' }).click();
  await expect(region(page, 'Terminal of agent-1')).toBeVisible();
  await button(page, 'Back to the comparison').click();
  release(world);
  await expect(status()).toHaveText('Ready to pick');
  await first.close();

  ({ page } = await start(world));
  await expect(button(page, 'Compare')).toBeVisible();
  await button(page, 'Compare').click();
  await expect(outcome()).toContainText('Proposed: brief');
  await expect(outcome()).toContainText('it changes fewer lines: 2 against 3');
  await expect(region(page, 'brief')).toContainText('Size1 file, +1 −1 linesCostUnknown');
  await expect(button(page, 'Pick this one')).toHaveCount(2);
  expect(world.read('sum.js')).toContain('a - b');
  await region(page, 'brief').getByRole('button', { name: 'Pick this one' }).dblclick();
  await expect(outcome()).toContainText('The work of brief is in your project');
  await expect(page.getByText('Not picked')).toHaveCount(3);
  await expect(region(page, 'thorough')).toContainText('gives the sum of two numbers');
  expect(world.git('rev-list', '--count', '--all')).toBe('2');
  await expectPresentable(page);

  await button(page, 'Back to my project').click();
  await openTab(page, 'Runs');
  await expect(region(page, 'Run list').getByRole('listitem')).toHaveCount(5);
  await page.getByRole('button', { name: 'brief was picked' }).click();
  await expect(status()).toHaveText('Picked and added');
});
