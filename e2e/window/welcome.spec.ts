import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { emptyAccount } from '../support/empty-account';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, chooseFromMenu, region, release, runStatus, runTask } from './steps';

const SECRET = 'dummy-secret-4f9a';

const CLAUDE = `#!/bin/sh
case "$*" in
  --version) echo 9.8.7;;
  'auth login') [ -t 0 ] || exit 1; printf 'Paste the code: '; read -r code; echo "$code" > "$NOTES/code";;
  'auth status') [ -e "$NOTES/code" ] && echo '{"loggedIn": true, "authMethod": "claude.ai"}';;
esac
`;

test('a newcomer gets an agent, git, a repository and a check, and the run outlives a crash of the window', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(
    { '.env': `TOKEN=${SECRET}\n`, 'node_modules/left/index.js': '', 'src/[a] b.js': '' },
    { git: false },
  );
  const bin = emptyAccount(world, { claude: join(world.notes, 'claude'), without: ['git'] });
  const git = `it's ${SECRET}/my-git`;
  world.write({ [git]: `#!/bin/sh\nexec ${which.sync('git')} "$@"\n` }, world.dir);
  world.write({ claude: CLAUDE, offline: '' }, world.notes);
  const app = await start(world, { env: { PATH: bin, SHELL: '/bin/false', ANTHROPIC_API_KEY: '' } });
  const { page, electron } = app;
  await app.resize(1024, 680);
  const claude = page.getByRole('listitem').filter({ hasText: 'Claude Code' });
  const dialog = page.locator('.dialog');

  await claude.getByRole('button', { name: 'Install' }).click();
  await button(page, 'Details').click();
  await expect(dialog.getByRole('code')).toHaveText('curl -fsSL https://claude.ai/install.sh | bash');
  expect(existsSync(join(world.notes, 'curl'))).toBe(false);
  await button(page, 'Install now').click();
  await expect(dialog).toContainText(/Could not resolve host.*Claude Code is not installed yet/);
  expect(world.note('curl')).toBe('-fsSL https://claude.ai/install.sh\n');
  await expectPresentable(page);
  rmSync(join(world.notes, 'offline'));
  await button(page, 'Try again').click();

  await dialog.getByRole('button', { name: 'Sign in' }).click();
  await button(page, 'Sign in now').click();
  await expect(dialog).toContainText('Paste the code:');
  await button(page, 'Stop').click();
  await button(page, 'End it').click();
  await claude.getByRole('button', { name: 'Sign in' }).click();
  await button(page, 'Sign in now').click();
  await expect(dialog).toContainText('Paste the code:');
  await page.keyboard.type('abc-123\n');
  await button(page, 'Done').click();
  expect(world.note('code')).toBe('abc-123\n');
  await expect(claude).toContainText(/Version 9\.8\.7.*Ready/);

  await app.willPick(world.project);
  await button(page, 'Open a folder').click();
  await expect(page.getByRole('note').first()).toContainText('Git is not installed');
  await expect(region(page, 'What will run')).toContainText(
    /Work in my folder itself.*Without Git, this is the only way/,
  );
  await app.willPick(join(world.project, 'README.md'));
  await button(page, 'Choose the program…').click();
  await expect(page.getByText('README.md is not a program.').first()).toBeVisible();
  await app.willPick(join(world.dir, git));
  await button(page, 'Choose the program…').click();

  await button(page, 'Start a repository…').click();
  await expect(region(page, 'Left out')).toHaveText('.env node_modules/');
  expect(existsSync(join(world.project, '.git'))).toBe(false);
  await expectPresentable(page);
  world.write({ 'unseen.txt': '' });
  await button(page, 'Commit').click();
  await expect(dialog).toBeHidden();
  expect(world.git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('README.md\nsrc/[a] b.js');
  expect(world.git('status', '--porcelain')).toBe('?? unseen.txt');

  await button(page, 'Add a check…').click();
  await dialog.getByLabel('Tests').fill('test -e made.txt');
  await expectPresentable(page);
  await button(page, 'Done').click();
  await expect(region(page, 'What will run').getByTitle('test -e made.txt')).toBeVisible();

  await chooseCommandAgent(page, world.agent('await_note go; echo made > made.txt; finish'));
  await runTask(page);
  await expect(runStatus(page)).toHaveText('Running');
  await expect.poll(() => existsSync(join(world.notes, 'turns'))).toBe(true);

  // Playwright does not follow a page past its crash, so the main process reads it from here on.
  await electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    webContents.forcefullyCrashRenderer();
    return loaded.then(() => undefined);
  });
  const status = () =>
    electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(
        `document.querySelector('[aria-label="Run status"]')?.textContent`,
      ),
    );
  await expect.poll(status).toBe('Running');
  release(world);
  await expect.poll(status).toBe('Done and verified');
  expect(world.turns()).toHaveLength(1);
  expect(world.git('show', 'HEAD:made.txt')).toBe('made');

  await chooseFromMenu(app, 'diagnostics');
  const copied = () => electron.evaluate(({ clipboard }) => clipboard.readText());
  await expect.poll(copied).toMatch(/^Ralph Studio \d.*Git: ready.*\[masked\].*Claude Code: ready.*Done and verified/s);
  expect(await copied()).not.toContain(SECRET);
});
