import { execFileSync } from 'node:child_process';
import { start as startCommand } from '../support/cli';
import { BROKEN_SUM, type World } from '../support/world';
import { windowEnvironment } from './app';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, runStatus, runTask, taskBox } from './steps';

const giveAway = (world: World) => execFileSync('chown', ['-R', '54321', world.project]);
const trusted = (world: World) => world.git('config', '--global', '--get-all', 'safe.directory');

test("a repository of another user's is explained and trusted, before a run and in the middle of one", async ({
  makeWorld,
  start,
}) => {
  test.skip(process.getuid?.() !== 0, 'Only root can give a folder away');
  const world = makeWorld(BROKEN_SUM);
  giveAway(world);
  const { page } = await start(world, { folder: world.project });
  await expect(page.getByRole('alert')).toContainText('belongs to another user account');
  await expect(page.locator('body')).not.toContainText(/not a git repository|git config/);
  await expectPresentable(page);
  await button(page, 'Trust this folder').click();
  await expect(page.getByRole('alert')).toBeHidden();
  expect(trusted(world)).toBe(world.project);

  await chooseCommandAgent(page, world.agent(`${FIX_SUM}; rm "$HOME/.gitconfig"; finish`));
  await runTask(page);
  await expect(page.getByRole('article')).toContainText('belongs to another user account');
  await button(page, 'Trust this folder').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.read('sum.js')).toContain('a + b');
});

test('when the system refuses a notification, the icon counts the run and calls the person', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const { page, electron } = await start(world, { folder: world.project });
  await electron.evaluate(({ app, BrowserWindow, Notification }) => {
    globalThis.calls = [];
    Notification.prototype.show = function () {
      this.emit('failed');
    };
    app.setBadgeCount = (count) => calls.push(`badge ${count}`);
    const [window] = BrowserWindow.getAllWindows();
    window.isFocused = () => false;
    window.flashFrame = (isOn) => isOn && calls.push('flash');
  });
  await chooseCommandAgent(page, world.agent(`report '{"status":"question","question":"Which?"}'`));
  await runTask(page);
  await expect.poll(() => electron.evaluate(() => calls)).toEqual(['badge 1', 'flash']);
});

test('dashboard brings the window to the project that it serves', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const { page } = await start(world);
  await expect(button(page, 'Open a folder')).toBeVisible();
  const { child, done } = startCommand(world, ['dashboard'], { env: windowEnvironment(world) });
  await expect(taskBox(page))
    .toBeVisible()
    .finally(() => child.kill('SIGINT'));
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringMatching(/Serving.*Opening Ralph Studio/s) });
});
