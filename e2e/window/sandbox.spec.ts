import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sandboxed, startServer } from '../support/sandbox';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, release, runStatus, runTask } from './steps';

test('a blocked port is a card at the baseline, a blocked folder is a line, and Settings lists what was allowed', async ({
  makeWorld,
  start,
}) => {
  const database = await startServer();
  const scripts = { test: `curl -sSf ${database.url} && node test.js` };
  const world = sandboxed(makeWorld({ ...NPM_SUM, 'package.json': JSON.stringify({ scripts }) }));
  const reports = join(world.dir, 'reports');
  mkdirSync(reports);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`touch '${reports}/new'; await_note go; ${FIX_SUM}; finish`));
  await expect(region(page, 'What will run')).toContainText('works in a sandbox');
  await runTask(page);

  const card = page.getByRole('article', { name: 'The sandbox is in the way' });
  await expect(card).toContainText(`kept it from reaching port ${database.port} of this computer`);
  await expectPresentable(page);
  await card.getByRole('button', { name: 'Allow for this project' }).click();

  await expect(page.getByText(`The sandbox kept it from writing to ${reports}/new`)).toBeVisible();
  await expect(card).toBeHidden();
  await expectPresentable(page);
  await button(page, 'Allow for this project').click();
  await expect(page.getByText(`You allowed writing to ${reports}`)).toBeVisible();
  release(world);
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(existsSync(join(reports, 'new'))).toBe(false);

  await page.getByRole('button', { name: /^Back to/ }).click();
  await openTab(page, 'Settings');
  const allowed = region(page, 'Allowed for this project');
  await allowed.getByLabel('Which').fill('api.example.com');
  await button(page, 'Allow').click();
  await button(page, `Stop allowing reaching port ${database.port} of this computer`).click();
  await expect(allowed.getByRole('listitem')).toHaveText([`Writing to ${reports}`, 'Reaching api.example.com']);
  await expectPresentable(page);
  database.stop();
});

test('where the sandbox is forbidden, the readiness card says so, and the run is marked', async ({
  makeWorld,
  start,
}) => {
  const world = sandboxed(makeWorld(NPM_SUM));
  world.write(
    { 'bin/bwrap': '#!/bin/sh\necho "bwrap: No permissions to create a new namespace" >&2; exit 1\n' },
    world.dir,
  );
  world.env.PATH = `${world.dir}/bin:${world.env.PATH}`;
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`${FIX_SUM}; finish`));
  await runTask(page);
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(page.getByRole('list', { name: 'Progress' })).toContainText('Not sandboxed');
  await expectPresentable(page);
  await page.getByRole('button', { name: /^Back to/ }).click();
  await button(page, 'Home').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Sandbox' }).last()).toContainText(
    /No permissions to create.*Not available/,
  );
  await expectPresentable(page);
});
