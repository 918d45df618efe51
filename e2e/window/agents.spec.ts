import { join } from 'node:path';
import { bash, claimDone, startModel } from '../support/model';
import { NPM_SUM, root } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, FIX_SUM, openTab, region, release, runStatus, runTask } from './steps';

test('an ACP agent is added by a name and a command, and its request for permission is a card', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  const { page } = await start(world, { folder: world.project });
  await openTab(page, 'Settings');
  const adding = page.getByRole('form', { name: 'New ACP agent' });
  await adding.getByLabel('Name').fill('mender');
  await adding.getByLabel('Its command').fill(`node '${join(root, 'e2e', 'support', 'acp-agent.mjs')}'`);
  await adding.getByRole('button', { name: 'Add' }).click();
  await region(page, 'Default').getByLabel('Agent', { exact: true }).selectOption('mender');
  await openTab(page, 'Flows');
  await runTask(page);

  const card = page.getByRole('article', { name: 'The agent asks for permission' });
  await expect(card).toContainText('mend --all');
  await card.getByRole('button', { name: 'Allow' }).first().click();
  await expect(runStatus(page)).toHaveText('Done and verified');
});

test('a tool that is added in Settings runs unasked, and the cost rises during the try', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ ...NPM_SUM, 'mend.sh': `while [ ! -e "$NOTES/go" ]; do sleep 0.05; done; ${FIX_SUM}` });
  const model = await startModel((turn) => [bash('sh mend.sh --now'), claimDone(turn, 'Mended')]);
  const { page } = await start(world, { folder: world.project, env: { ANTHROPIC_BASE_URL: model.url } });
  await openTab(page, 'Settings');
  const tools = region(page, 'Tools');
  await tools.getByRole('button', { name: 'Remove node --test' }).click();
  await tools.getByLabel('Another tool').fill('sh mend.sh');
  await button(page, 'Add the tool').click();
  await expect(tools.getByRole('listitem')).toHaveText(['npm test', 'npm run test', 'sh mend.sh']);
  await expectPresentable(page);
  await openTab(page, 'Flows');
  await runTask(page);

  const progress = page.getByRole('list', { name: 'Progress' });
  await expect(progress).toContainText('$0.0050 (estimate) of $20');
  await expectPresentable(page);
  release(world);
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(progress).toContainText(/\$0\.0[12] of \$20/);
  await model.stop();
});
