import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  projectStatus,
  signInByDevice,
  signInWithGh,
  signInWithToken,
  signOut,
  siteFor,
  siteStatus,
} from '../../src/main/forges/sign-in';
import { cloneProject } from '../../src/main/projects/clone';
import { LinearKey } from '../../src/main/projects/linear-key';
import { remoteTips } from '../../src/main/system/git/remotes';
import { knownSecrets } from '../../src/main/system/known-secrets';
import { journalOf, run } from '../support/cli';
import { CIPHER, forgesOf, troubleOf } from '../support/forges';
import { reply, startScripted } from '../support/github-scripted';
import { sandboxed } from '../support/sandbox';
import { isFull } from '../support/sweep';
import { eventually, makeWorld, tasksRun, taskWorld } from './fixtures';

const TOKEN = 'ghp_good0123456789abcdef';

async function serve(routes) {
  const server = await startScripted(routes);
  onTestFinished(server.stop);
  return server;
}

/** A project whose remote is on a GitHub Enterprise Server that nothing has named. */
async function enterprise(cipher = CIPHER) {
  const server = await serve({
    'GET /api/v3/meta': reply(401, {}, { 'x-github-enterprise-version': '3.17' }),
    'GET /api/v3/user': ({ headers }) =>
      headers.authorization === `token ${TOKEN}` ? { login: 'ada' } : reply(401, {}),
  });
  const world = makeWorld();
  world.git('remote', 'add', 'work', `${server.url}/o/r.git`);
  const forges = forgesOf(world, cipher);
  const stored = () => readFileSync(join(world.data, 'secrets.json'), 'utf8');
  return { server, world, forges, stored, site: await siteFor(forges, server.url) };
}

test.each(isFull ? ['off', 'on'] : ['off'])(
  'with the sandbox %s, no agent, check or hook inherits a token',
  async (sandbox) => {
    const names = ['GITHUB_TOKEN', 'GH_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITEA_TOKEN', 'FORGEJO_TOKEN'];
    const world = taskWorld(['01']);
    if (sandbox === 'on') sandboxed(world);
    for (const name of names) world.env[name] = `hidden-${name}`;
    world.write({ '.git/hooks/pre-commit': '#!/bin/sh\nenv > "$NOTES/hook"\n' });
    const agent = world.agent('env > "$NOTES/agent"; touch made; finish "Found hidden-GITEA_TOKEN"');
    const { code, output } = await run(world, tasksRun(agent, 'env > "$NOTES/check"'));
    expect(code, output).toBe(0);
    for (const role of ['agent', 'check', 'hook']) {
      expect(world.note(role)).toContain('NOTES=');
      expect(world.note(role)).not.toContain('hidden-');
    }
    expect(JSON.stringify(journalOf(world))).toContain('Found [masked]');
  },
);

test('a pasted token is checked, kept encrypted beside the key to Linear, and forgotten', async () => {
  const { server, world, forges, site, stored } = await enterprise();
  world.env.GITHUB_TOKEN = 'for-github-com-only';
  const status = await projectStatus(forges, world.project);
  expect(status).toMatchObject({
    site: { kind: 'github', api: `${server.url}/api/v3` },
    repository: { owner: 'o', name: 'r' },
  });
  expect(await troubleOf(forges.connect(world.project))).toMatchObject({ kind: 'token' });
  expect(server.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  for (const bad of ['wrong', 'two\nlines', ''])
    expect((await troubleOf(signInWithToken(forges, { site }, bad))).kind).toBe('token');
  new LinearKey(forges.secrets).keep('lin_api_first');
  await signInWithToken(forges, { site }, ` ${TOKEN}\n`);
  expect(new LinearKey(forges.secrets).read()).toBe('lin_api_first');
  new LinearKey(forges.secrets).keep('lin_api_second');
  expect(stored()).not.toMatch(/ghp_|lin_api/);

  const later = forgesOf(world, CIPHER);
  expect(await (await later.connect(world.project)).forge.whoAmI()).toBe('ada');
  expect((await signOut(later, site)).signIn).toBeUndefined();
  expect(new LinearKey(later.secrets).read()).toBe('lin_api_second');
});

test('a token from an earlier start is masked before it is used', () => {
  const world = makeWorld({}, { git: false });
  const token = CIPHER.encryptString('stored-earlier').toString('base64');
  const account = { kind: 'gitea', url: 'https://a.test', api: 'https://a.test/api/v1', way: 'token', token };
  world.write({ 'secrets.json': JSON.stringify({ version: 1, forges: { 'a.test': account } }) }, world.data);
  forgesOf(world, CIPHER);
  expect(knownSecrets({}, undefined, [])).toContain('stored-earlier');
});

test("gh's sign-in is taken only when asked for, and without encryption lasts until the app ends", async () => {
  const plain = { ...CIPHER, isEncryptionAvailable: () => false };
  const { world, forges, site, stored } = await enterprise(plain);
  world.write({ 'bin/gh': `#!/bin/sh\necho "$@" > "$NOTES/gh"; echo ${TOKEN}\n` }, world.dir);
  world.env.PATH = `${join(world.dir, 'bin')}:${world.env.PATH}`;
  expect((await siteStatus(forges, site)).ways).toEqual(['gh', 'token']);
  expect(existsSync(join(world.notes, 'gh'))).toBe(false);
  expect((await signInWithGh(forges, { site })).signIn).toEqual({ from: 'gh', login: 'ada', isMemoryOnly: true });
  expect(world.note('gh')).toBe(`auth token --hostname ${new URL(site.url).host}\n`);
  expect(stored()).not.toContain('"token"');
  expect((await siteStatus(forgesOf(world, plain), site)).signIn).toBeUndefined();
});

test('the device flow waits, slows down, and ends by agreement, denial, expiry or cancelling', async () => {
  const { server, world, forges, site } = await enterprise();
  world.env.RALPH_STUDIO_GITHUB_CLIENT_ID = 'app';
  const page = `${server.url}/login/device`;
  server.routes['POST /login/device/code'] = {
    device_code: 'D',
    user_code: 'AB-12',
    verification_uri: page,
    expires_in: 900,
    interval: 0,
  };
  const signIn = (answers, show = () => {}, signal?) => {
    server.routes['POST /login/oauth/access_token'] = () => answers.shift();
    return signInByDevice(forges, { site }, show, signal);
  };
  await expect(signIn([{ error: 'access_denied' }])).rejects.toThrow(/declined/);
  await expect(signIn([{ error: 'expired_token' }])).rejects.toThrow(/expired/);
  const cancel = new AbortController();
  await expect(signIn([], () => cancel.abort(), cancel.signal)).rejects.toMatchObject({ name: 'AbortError' });
  const shown = [];
  const answers = [{ error: 'authorization_pending' }, { error: 'slow_down', interval: 0.01 }, { access_token: TOKEN }];
  expect((await signIn(answers, (code) => shown.push(code))).signIn).toMatchObject({ from: 'device', login: 'ada' });
  expect(shown).toMatchObject([{ code: 'AB-12', url: page }]);
});

test("git gives the token to the forge's host, in the place of an old password, and to no host that it leads on to", async () => {
  const { server, world, forges, site } = await enterprise();
  const challenge = reply(401, '', { 'www-authenticate': 'Basic realm="git"' });
  const other = await serve({ 'GET /o/r.git/info/refs': challenge });
  await signInWithToken(forges, { site }, TOKEN);
  const list = async () =>
    troubleOf(remoteTips({ cwd: world.project, env: world.env }, (await forges.connect(world.project)).remote));

  world.git('remote', 'set-url', 'work', `${server.url.replace('//', '//me:old@')}/o/r.git`);
  server.routes['GET /o/r.git/info/refs'] = challenge;
  expect((await list()).kind).toBe('token');
  expect(server.requests.at(-1).headers.authorization).toBe(`Basic ${btoa(`x-access-token:${TOKEN}`)}`);
  const location = `${other.url}/o/r.git/info/refs?service=git-upload-pack`;
  server.routes['GET /o/r.git/info/refs'] = reply(301, '', { location });
  expect((await list()).kind).toBe('token');
  expect(new Set(other.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
  await server.stop();
  expect((await list()).kind).toBe('offline');
});

test('a clone that is cancelled leaves no folder, and an address is never taken for a command', async () => {
  const server = await serve({ 'GET /o/r.git/info/refs': () => new Promise(() => {}) });
  const world = makeWorld({}, { git: false });
  const cancel = new AbortController();
  const clone = (address) => cloneProject(forgesOf(world), { address, parent: world.dir }, world.env, cancel.signal);
  for (const address of ['ext::true', '--help:o/r', world.project, ''])
    await expect(clone(address)).rejects.toThrow(/not the address/);
  const cloning = clone(`${server.url}/o/r.git`);
  await eventually(() => server.requests.length).toBe(1);
  cancel.abort();
  await expect(cloning).rejects.toMatchObject({ name: 'AbortError' });
  expect(existsSync(join(world.dir, 'r'))).toBe(false);
});
