import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { start as startCommand } from '../support/cli';
import { startTemporal } from '../support/temporal';
import { startGate } from '../support/temporal-gate';
import { BROKEN_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { expectPlainWords } from '../window/plain-words';
import { button, openTab, region } from '../window/steps';

const KEY = 'temporal-key-0123456789';
const stops = [];
test.afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

test('Settings takes a server with its key, and tells which workers are there', async ({ makeWorld, start }) => {
  test.slow();
  const temporal = await startTemporal();
  stops.push(temporal.stop);
  const gate = await startGate(temporal.address, { key: KEY });
  stops.push(gate.stop);
  const world = makeWorld(BROKEN_SUM);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.electron.evaluate(({ safeStorage }) => safeStorage.setUsePlainTextEncryption(true));
  // This computer has no agent but Claude Code.
  await openTab(page, 'Settings');
  await region(page, 'Default').getByLabel('Agent', { exact: true }).selectOption('codex');
  await openTab(page, 'Flows');
  await expect(page.getByText('Codex is not installed.')).toBeVisible();

  await openTab(page, 'Settings');
  const workers = region(page, 'Workers');
  await expect(workers).toContainText('Whoever can submit to the server’s queue can run code on the workers.');
  await workers.getByLabel('Temporal server').fill('https://not an address');
  await expect(workers).toContainText('An address is a name and a port');
  await workers.getByLabel('Temporal server').fill(gate.address);
  await page.keyboard.press('Enter');

  // Each time the button is pressed straight from the field, whose text is not saved yet.
  await workers.getByLabel('Temporal API key', { exact: true }).fill('another-key');
  await button(page, 'Test').click();
  await expect(workers.getByRole('alert')).toContainText('is not trusted');
  await expect(workers.getByLabel('Encrypt the connection')).toBeChecked();
  await button(page, 'Certificates').click();
  await app.willPick(gate.caPath);
  await button(page, 'Choose the authority’s certificate').click();
  await expect(workers.getByLabel('Authority’s certificate', { exact: true })).toHaveValue(gate.caPath);
  await button(page, 'Test').click();
  await expect(workers.getByRole('alert')).toContainText('refused the API key');
  await workers.getByLabel('Temporal API key', { exact: true }).fill(KEY);
  await button(page, 'Test').click();
  await expect(workers).toContainText('No worker is there');
  expect(readFileSync(join(world.data, 'secrets.json'), 'utf8')).not.toContain(KEY);

  const elsewhere = makeWorld();
  const env = { TEMPORAL_API_KEY: KEY, TEMPORAL_TLS_SERVER_CA_CERT_PATH: gate.caPath };
  const worker = startCommand(elsewhere, ['worker', '--temporal', gate.address, '--agents', 'claude,command'], { env });
  stops.push(() => worker.child.kill() && worker.done);
  await expect(async () => {
    await button(page, 'Test').click();
    await expect(workers.getByRole('listitem')).toContainText('Claude Code', { timeout: 3000 });
  }).toPass();
  await expect(workers.getByRole('status')).toHaveText('Connected with TLS. 1 worker in “default”.');
  await expect(workers).toContainText('No worker takes Codex, which this project uses.');
  await expectPlainWords(page);
  await expectPresentable(page, BOTH_THEMES);

  await openTab(page, 'Flows');
  await expect(region(page, 'What will run')).toContainText(`go to the workers of ${gate.address}`);
  await expect(page.getByText('Codex is not installed.')).toBeHidden();
});
