import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startSshd } from '../support/sshd';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { expectPlainWords } from '../window/plain-words';
import { button, chooseFromMenu, openTab, region } from '../window/steps';

const CLAUDE = `#!/bin/sh
case "$*" in
  --version) echo 9.8.7 ;;
  'auth status') test -e "$NOTES/code" ;;
  'auth login') printf 'Open https://example.invalid/sign-in\\nPaste the code: '; read -r code; echo "$code" > "$NOTES/code" ;;
esac
`;

const stops = [];
test.afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

test('a computer is added, an agent signs in there, and its card tells how it stands', async ({ makeWorld, start }) => {
  test.slow();
  const world = makeWorld();
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const server = await startSshd(world, { isKnown: false, hasCommand: false, env: { PATH } });
  stops.push(server.stop);
  server.there.write({ 'bin/claude': CLAUDE }, server.there.dir);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const look = async () => {
    await expectPresentable(page, BOTH_THEMES);
    await expectPlainWords(page);
  };

  await openTab(page, 'Settings');
  await button(page, 'Add a computer').click();
  await expect(dialog.getByLabel('From your SSH config')).toContainText('server');
  await dialog.getByLabel('Address', { exact: true }).fill('-v');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('Write the address like');
  await look();
  await dialog.getByLabel('From your SSH config').selectOption('server');
  await dialog.getByLabel('Name').fill('The attic');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText(server.fingerprint());
  await look();
  await button(page, 'Cancel').click();
  expect(readFileSync(server.ssh.knownHosts, 'utf8')).toBe('');

  await chooseFromMenu(app, 'palette');
  await page.getByRole('option', { name: 'Add a computer…' }).click();
  await expect(dialog.getByLabel('From your SSH config')).toHaveValue('server');
  await button(page, 'Connect').click();
  await button(page, 'Trust this key').click();
  const folder = join(server.there.env.HOME, '.ralph-studio');
  await expect(dialog).toContainText(folder);
  await look();
  expect(existsSync(folder)).toBe(false);
  await button(page, 'Install').click();

  const claudeIn = (place) => place.getByRole('listitem').filter({ hasText: 'Claude Code' });
  await expect(claudeIn(dialog)).toContainText('Not signed in');
  await look();
  await claudeIn(dialog).getByRole('button', { name: 'Sign in' }).click();
  await button(page, 'Sign in now').click();
  await expect(dialog).toContainText('Paste the code:');
  await page.keyboard.type('abc-123\n');
  await expect(dialog).toContainText('Claude Code is signed in.');
  await look();
  expect(server.there.note('code')).toBe('abc-123\n');
  await button(page, 'Done').click();
  await expect(dialog).toContainText('The attic is added.');
  await button(page, 'Done').click();

  const card = region(page, 'The attic');
  await expect(card).toContainText('Reachable');
  await expect(claudeIn(card)).toContainText(/Version 9\.8\.7.*Ready/);
  await card.scrollIntoViewIfNeeded();
  await look();
  server.cut();
  await card.getByRole('button', { name: 'Check again' }).click();
  await expect(card).toContainText('Not reachable');
  server.restore();
  server.changeKey();
  await card.getByRole('button', { name: 'Check again' }).click();
  await expect(card).toContainText('Key changed');
  await look();

  await card.getByRole('button', { name: 'Remove' }).click();
  await expect(card).toBeHidden();
  expect(existsSync(folder)).toBe(true);
  await button(page, 'Undo').click();
  await expect(card).toBeVisible();
});
