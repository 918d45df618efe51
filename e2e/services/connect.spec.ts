import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { startGitea } from '../support/gitea';
import { reply, startScripted } from '../support/github-scripted';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { expectPlainWords } from '../window/plain-words';
import { button, chooseFromMenu } from '../window/steps';

const TOKEN = 'gho_scripted0123456789';
const stops = [];
test.afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

async function started(starting) {
  const server = await starting;
  stops.push(server.stop);
  return server;
}

const scriptedGitHub = () =>
  started(
    startScripted({
      'GET /api/v3/meta': { verifiable_password_authentication: true },
      'GET /api/v3/user': ({ headers }) => (headers.authorization.endsWith(TOKEN) ? { login: 'ada' } : reply(401, {})),
    }),
  );

async function openSettings(app) {
  await expect(app.page.getByText('What should be done?')).toBeVisible();
  await chooseFromMenu(app, 'settings');
  return app.page.getByRole('region', { name: 'GitHub, Gitea and Linear' });
}

async function look(page: Page) {
  await expectPlainWords(page);
  await expectPresentable(page, BOTH_THEMES);
}

/** A test's display has no keychain. Electron's fixed password stands in for one. */
const giveKeychain = (app) => app.electron.evaluate(({ safeStorage }) => safeStorage.setUsePlainTextEncryption(true));

test('a private repository is cloned with a pasted token, which outlasts a restart', async ({ makeWorld, start }) => {
  const gitea = await started(startGitea());
  const source = makeWorld({ 'shop.txt': 'Open\n' });
  const repo = await gitea.host(source, { isPrivate: true });
  await gitea.api('POST', '/user/repos', { name: 'handbook', description: 'How we work, and what we have decided' });
  const world = makeWorld();
  const [token, projects] = [gitea.tokens.owner, join(world.env.HOME, 'Projects')];
  const app = await start(world);
  const { page } = app;
  await giveKeychain(app);
  await expect(button(page, 'Clone a repository')).toBeVisible();
  await look(page);
  await button(page, 'Clone a repository').click();
  const dialog = page.getByRole('dialog');

  await dialog.getByRole('tab', { name: 'By address' }).click();
  await dialog.getByLabel('Repository address').fill(repo.cloneUrl.replace('//', '//someone:secret@'));
  await expect(dialog.getByLabel('Repository address')).toHaveValue(repo.cloneUrl);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('private, or does not exist');
  expect(readdirSync(projects)).toEqual([]);
  await look(page);

  await dialog.getByRole('button', { name: 'Sign in' }).click();
  await button(page, 'Make a token').click();
  await expect.poll(app.desktop.openedLinks).toEqual([`${gitea.url}/user/settings/applications`]);
  await dialog.getByLabel('Token').fill('not-the-token');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('refused the token');
  await look(page);
  await dialog.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await dialog.getByRole('radio', { name: /handbook/ }).check();
  await look(page);
  await dialog.getByRole('searchbox').fill('SHOP');
  await expect(dialog.getByRole('radio')).toHaveCount(1);
  await dialog.getByRole('radio').check();
  await page.keyboard.press('Enter');

  await expect(await openSettings(app)).toContainText('Signed in as owner, with a pasted token');
  const folder = join(projects, repo.name);
  expect(readFileSync(join(folder, 'shop.txt'), 'utf8')).toBe('Open\n');
  expect(world.git('-C', folder, 'remote', 'get-url', 'origin')).toBe(repo.cloneUrl);
  for (const file of [join(folder, '.git', 'config'), join(world.data, 'secrets.json')])
    expect(readFileSync(file, 'utf8')).not.toContain(token);
  await app.close();

  const again = await start(world, { folder: world.project });
  await giveKeychain(again);
  const settings = await openSettings(again);
  await button(again.page, 'Connect to a repository').click();
  await again.page.getByRole('radio', { name: /shop/ }).check();
  await button(again.page, 'Connect').click();
  await expect(settings).toContainText(`owner/${repo.name}`);
  await expect(settings).toContainText('Signed in as owner');
  expect(world.git('remote', 'get-url', 'origin')).toBe(repo.cloneUrl);
  await button(again.page, 'Sign out').click();
  await expect(settings).toContainText('Nobody is signed in');
  await button(again.page, 'Undo').click();
  await expect(settings).toContainText('it has no remote');
  expect(world.git('remote')).toBe('');
});

test('behind a proxy, a code signs in after one that expired and one given up', async ({ makeWorld, start }) => {
  const github = await scriptedGitHub();
  let [codes, answer] = [0, { error: 'expired_token' } as object];
  github.routes['POST /login/device/code'] = ({ body }) => {
    codes += 1;
    const code = {
      device_code: 'd',
      user_code: `WDJB-000${codes}`,
      verification_uri: '',
      expires_in: 900,
      interval: 0.2,
    };
    return body.client_id === 'Ov23.app' ? code : { error: 'incorrect_client_credentials' };
  };
  github.routes['POST /login/oauth/access_token'] = () => answer;
  // Only the proxy knows where the forge's name leads.
  const proxy = createServer().on('connect', (request, socket) => {
    if (request.url !== 'forge.invalid:80') return socket.destroy();
    const onward = connect(Number(new URL(github.url).port), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const end of [socket, onward]) end.on('error', () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => void proxy.close());

  const world = makeWorld();
  world.git('remote', 'add', 'origin', 'http://work.invalid/team/shop.git');
  const app = await start(world, { folder: world.project, env: { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` } });
  const { page } = app;
  const settings = await openSettings(app);
  await settings.getByLabel('Server address').fill('http://forge.invalid');
  await page.keyboard.press('Enter');
  await expect(settings).toContainText('team/shop on forge.invalid (GitHub)');
  await settings.getByRole('button', { name: 'Sign in' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('not encrypted');
  await dialog.getByRole('button', { name: /app id/ }).click();
  await dialog.getByLabel('App id').fill('Ov23.app');
  await page.keyboard.press('Enter');

  await button(page, 'Get a code').click();
  await expect(dialog.getByRole('alert')).toContainText('expired');
  answer = { error: 'authorization_pending' };
  await button(page, 'Get a new code').click();
  await expect(dialog).toContainText('WDJB-0002');
  await button(page, 'Stop waiting').click();
  await button(page, 'Get a code').click();
  await expect(dialog).toContainText('WDJB-0003');
  await button(page, 'Open the page').click();
  await expect.poll(app.desktop.openedLinks).toEqual(['http://forge.invalid/login/device']);
  await look(page);
  answer = { access_token: TOKEN };
  await expect(dialog).toBeHidden();
  await expect(settings).toContainText('Signed in as ada, with a code');
  await expect(settings).toContainText('only until you quit');
  await look(page);
});

test('GitHub CLI is not started before the consent, and a stopped clone leaves nothing', async ({
  makeWorld,
  start,
}) => {
  const github = await scriptedGitHub();
  const world = makeWorld();
  world.write({ 'bin/gh': `#!/bin/sh\necho "$@" >> '${world.notes}/gh'\necho ${TOKEN}\n` }, world.dir);
  world.env.PATH = `${join(world.dir, 'bin')}:${world.env.PATH}`;
  world.git('remote', 'add', 'origin', `${github.url}/team/shop.git`);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const settings = await openSettings(app);
  await settings.getByRole('button', { name: 'Sign in' }).click();
  await button(page, 'Use the GitHub CLI’s sign-in').click();
  await expect(button(page, 'Do not allow')).toBeFocused();
  await look(page);
  await page.keyboard.press('Enter');
  await button(page, 'Use the GitHub CLI’s sign-in').click();
  expect(existsSync(join(world.notes, 'gh'))).toBe(false);
  await button(page, 'Allow').click();
  await expect(settings).toContainText('Signed in as ada, with the GitHub CLI’s sign-in');
  expect(world.note('gh')).toBe(`auth token --hostname ${new URL(github.url).host}\n`);

  github.routes['GET /team/slow.git/info/refs'] = () => new Promise(() => {});
  await chooseFromMenu(app, 'palette');
  await page.getByRole('option', { name: 'Clone a repository' }).click();
  await page.getByRole('tab', { name: 'By address' }).click();
  await page.getByLabel('Repository address').fill(`${github.url}/team/slow.git`);
  await button(page, 'Clone').click();
  const folder = join(world.env.HOME, 'Projects', 'slow');
  await expect.poll(() => existsSync(folder)).toBe(true);
  await look(page);
  await button(page, 'Stop cloning').click();
  await expect(page.getByLabel('Repository address')).toHaveValue(`${github.url}/team/slow.git`);
  await expect.poll(() => existsSync(folder)).toBe(false);
});
