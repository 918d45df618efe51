import { execFile } from 'node:child_process';
import { accessSync, constants, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { freePort } from '../../src/main/system/ports';
import { npmOfSetUp } from '../support/npm-cache';
import { sdkFilesIn } from '../support/without-sdk';
import { root } from '../support/world';
import type { App } from './app';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { expectPlainWords } from './plain-words';
import { button, openTab, region, runStatus, screenOf } from './steps';

const run = promisify(execFile);
const boundsOf = ({ electron }: App) =>
  electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());

test.skip(process.platform !== 'linux', 'It knows the layout of the Linux package.');

let [apps, folder, packaged] = ['', '', ''];
test.beforeAll(async () => {
  apps = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-apps-')));
  await run(process.execPath, [join(root, 'scripts', 'package.mjs'), '--unpacked', join(apps, 'my apps')]);
  folder = join(apps, 'my apps', `linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`);
  packaged = join(folder, 'ralph-studio-app');
});
test.afterAll(() => rmSync(apps, { recursive: true, force: true }));

test('the packaged app runs the sample without Node, takes over a second start, and remembers its window', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld();
  const PATH = join(world.dir, 'bin');
  mkdirSync(PATH);
  for (const name of readdirSync('/usr/bin').filter((name) => !/^(node|nodejs|npm|npx)$/.test(name))) {
    symlinkSync(join('/usr/bin', name), join(PATH, name));
  }

  const app = await start(world, { packaged, env: { PATH } });
  const { page, electron } = app;
  expect(await electron.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await button(page, 'Try the sample').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(screenOf(page)).toContainText('That covers all three rules.');
  await expect(region(page, 'Graph')).toContainText('sent back once');

  await test.step('other programs can load what it ships for them', async () => {
    const own = (name: string) => join(folder, 'resources', 'app', 'out', 'main', `${name}.js`);
    for (const name of ['opencode-plugin', 'pi-extension'])
      await run(process.execPath, [own(name)], { env: world.env });
    accessSync(join(folder, 'resources/app/out/sandbox', process.arch, 'apply-seccomp'), constants.X_OK);
    const asNode = { cwd: world.project, env: { ...world.env, PATH, ELECTRON_RUN_AS_NODE: '1' } };
    await run(packaged, [own('cli'), 'init', '--template', 'code-implementation', '--name', 'mine'], asNode);
    expect(world.read('.ralph-flow/mine/ralphflow.yaml')).toContain('loops:');
  });

  await test.step('a second start, and a file from the Finder', async () => {
    const header = '{"version":2,"width":40,"height":8}\n';
    world.write({ 'a b.cast': `${header}[0,"o","Handed over"]\n`, 'c.cast': `${header}[0,"o","Double-clicked"]\n` });
    const env = await electron.evaluate(() => ({ ...process.env }));
    await run(packaged, ['--no-sandbox', pathToFileURL(join(world.project, 'a b.cast')).href], { env });
    await expect(page.locator('.xterm-rows')).toContainText('Handed over');
    await electron.evaluate(
      ({ app }, file) => app.emit('open-file', { preventDefault() {} }, file),
      join(world.project, 'c.cast'),
    );
    await expect(page.locator('.xterm-rows')).toContainText('Double-clicked');
  });

  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setPosition(31, 47));
  await app.resize(1111, 711);
  const bounds = await boundsOf(app);
  await app.close();
  const again = await start(world, { packaged, env: { PATH } });
  await expect.poll(() => boundsOf(again)).toEqual(bounds);
});

test("the package has none of Temporal's SDK, installs it with consent, and loads it from there", async ({
  makeWorld,
  start,
}) => {
  test.slow();
  expect(sdkFilesIn(join(folder, 'resources'))).toEqual([]);
  const world = makeWorld();
  const [nobody, npm] = [`127.0.0.1:${await freePort()}`, npmOfSetUp()];
  const { page } = await start(world, { packaged, folder: world.project, env: npm });
  await openTab(page, 'Settings');
  const workers = region(page, 'Workers');
  await workers.getByLabel('Temporal server').fill(nobody);
  await page.keyboard.press('Enter');
  await button(page, 'Install the library').click();
  await expect(page.getByRole('dialog')).toContainText('downloaded from the npm registry');
  await expectPlainWords(page);
  await expectPresentable(page, BOTH_THEMES);
  expect(readdirSync(world.data, { recursive: true }).filter((name) => name.includes('temporal'))).toEqual([]);

  await button(page, 'Install').click();
  await workers.getByRole('button', { name: 'Test', exact: true }).click({ timeout: 120_000 });
  await expect(workers.getByRole('alert')).toContainText(`No Temporal server answers at ${nobody}`);

  await test.step("the worker's native library loads in it too", async () => {
    const asNode = { cwd: world.project, env: { ...world.env, ...npm, ELECTRON_RUN_AS_NODE: '1' } };
    const command = (...args: string[]) =>
      run(packaged, [join(folder, 'resources/app/out/main/cli.js'), ...args], asNode);
    await command('workers', 'install', 'worker');
    await expect(command('worker', '--temporal', nobody)).rejects.toThrow('No Temporal server answers');
  });
});
