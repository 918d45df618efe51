import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { NPM_SUM } from '../support/world';
import { expect, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, runStatus, runTask, screenOf } from './steps';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

test('what an agent says stays text, and its terminal cannot reach the clipboard', async ({ makeWorld, start }) => {
  const world = makeWorld(NPM_SUM);
  const { page, electron } = await start(world, { folder: world.project });
  await electron.evaluate(({ clipboard }) => clipboard.writeText('mine'));
  const setsClipboard = `printf '\\033]52;c;${btoa('theirs')}\\007'`;
  await chooseCommandAgent(page, world.agent(`${setsClipboard}; echo '${MARKUP}'; ${FIX_SUM}; finish '${MARKUP}'`));
  await runTask(page, MARKUP);

  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
  await expect(screenOf(page)).toContainText(MARKUP);
  await expect(region(page, 'What landed')).toContainText(MARKUP);
  await expect(page.locator('img, b')).toHaveCount(0);
  expect(await electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('mine');
});

test('the page has no Node, loads nothing remote and cannot be led away', async ({ makeWorld, start }) => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  try {
    const { page, electron, errors, desktop } = await start(makeWorld());
    await expect(button(page, 'Open a folder')).toBeVisible();
    expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
    const preferences = await electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    const runsInline = await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement('script'), { text: 'window.hasRun = true' }));
      return 'hasRun' in window;
    });
    expect(runsInline).toBe(false);
    for (const ask of ['showing', 'pickFile', 'pickProgram', 'pickDestination', 'openLink', 'copy', 'showFolder'])
      await expect(page.evaluate((name) => window.desktop[name](7), ask)).rejects.toThrow('expected string');
    await expect(page.evaluate((remote) => fetch(remote), url)).rejects.toThrow('Failed to fetch');
    const local = 'file:///no-such-file';
    await expect(page.evaluate((link) => window.desktop.openLink(link), local)).rejects.toThrow('Only web links');
    expect(await page.evaluate((remote) => window.open(remote), url)).toBeNull();
    await expect.poll(desktop.openedLinks).toEqual([url]);

    const wasPrevented = await electron.evaluate(({ BrowserWindow }, remote) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(remote)}`);
      return new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)));
    }, url);
    expect(wasPrevented).toBe(true);
    expect(requests).toBe(0);
    expect(errors.splice(0).join()).toContain('Content Security Policy');
  } finally {
    server.close();
  }
});

test('opening a project, and looking at its flows and tasks, runs nothing from it', async ({ makeWorld, start }) => {
  const trace = 'touch "$NOTES/ran"';
  const world = makeWorld({
    'package.json': JSON.stringify({ scripts: { preinstall: trace, test: trace }, dependencies: { a: '1' } }),
    Makefile: `X := $(shell touch "$$NOTES/ran")\nlint:\n\t${trace}\n`,
    'tasks.md': '- [ ] Sweep the floor\n',
    '.ralph/config.yaml': `setupCommand: ${trace} \n`,
    '.ralph-flow/chores/ralphflow.yaml': `name: chores\nloops:\n  a: { prompt: p.md, items: once, stages: [{ name: b, check: ${trace} }] }\n`,
    '.ralph-flow/chores/p.md': 'Work',
  });
  const script = `#!/bin/sh\n${trace}\n`;
  world.write({ '.git/hooks/post-index-change': script, '.git/monitor': script, git: script, claude: script });
  world.git('config', 'core.fsmonitor', '.git/monitor');

  const { page } = await start(world, { folder: world.project });
  await expect(region(page, 'What will run').getByTitle('make lint')).toBeVisible();
  await page.getByRole('radio', { name: /^A task file/ }).check();
  await button(page, 'tasks.md').click();
  await expect(region(page, 'What will run')).toContainText(trace);
  await openTab(page, 'chores');
  await expect(button(page, 'Run only a')).toBeVisible();
  expect(readdirSync(world.notes)).toEqual([]);
});
