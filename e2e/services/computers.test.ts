import { execFile, spawn } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ownBuild } from '../../src/main/computers/build';
import { gitOver, linkTo } from '../../src/main/computers/link';
import { connect } from '../cli/connect';
import { eventually, leaveNote, makeWorld, noteAppears } from '../cli/fixtures';
import { atTerminal } from '../cli/terminal';
import { isAlive, journalOf, run } from '../support/cli';
import { makeKey, startSshd } from '../support/sshd';
import { root } from '../support/world';

async function serverFor(world, options = {}) {
  const server = await startSshd(world, options);
  onTestFinished(server.stop);
  return server;
}

async function link(world, host) {
  const opened = await linkTo(world.data, world.env, host);
  onTestFinished(opened.close);
  return opened;
}

const textOf = (path) => readFileSync(path, 'utf8');
const installed = ({ there }) => {
  const folder = join(there.env.HOME, '.ralph-studio');
  return existsSync(folder) ? readdirSync(folder) : [];
};

/** The command of a build with the same version number and other code, whose node-pty suits no system. */
function otherBuild(world) {
  const app = join(world.dir, 'other');
  const pty = ['package.json', 'LICENSE', 'lib'].map((name) => `node_modules/node-pty/${name}`);
  const native = 'node_modules/node-pty/build';
  for (const name of ['package.json', 'LICENSE', 'out/main', 'out/sandbox', 'resources', 'templates', ...pty])
    cpSync(join(root, name), join(app, name), { recursive: true });
  // Here it loads from a folder that is not sent.
  cpSync(join(root, native, 'Release', 'pty.node'), join(app, native, 'Debug', 'pty.node'));
  appendFileSync(join(app, 'out', 'main', 'reaper.js'), '\n// Other code\n');
  return (...args) =>
    promisify(execFile)(process.execPath, [join(app, 'out', 'main', 'cli.js'), ...args], { env: world.env }).catch(
      (error) => error,
    );
}

test('links that come at once share one engine, which outlives them, however the profile chatters', async () => {
  const world = makeWorld();
  const server = await serverFor(world);
  server.there.write({ rc: '(while printf chatter; do sleep 0.05; done) 2>/dev/null &' }, server.there.notes);
  const [first, second] = await Promise.all([link(world, server.alias), link(world, `ssh://${server.host}`)]);
  const engines = server.engines();
  expect(engines).toHaveLength(1);
  expect(await first.api.projects.usualPlace()).toContain(server.there.env.HOME);
  await expect(first.api.forges.sites()).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(first.api.server.configure({ enabled: true, port: 0 })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const board = await second.api.board.watch();
  expect((await board.next()).done).toBe(false);

  const waiting = expect(board.next()).rejects.toThrow();
  server.cut({ silently: true });
  await Promise.all([first.closed, second.closed, waiting]);
  await expect(first.api.app.overview()).rejects.toMatchObject({ trouble: 'unreachable' });
  await expect(link(world, server.alias)).rejects.toMatchObject({ trouble: 'unreachable' });
  server.restore();
  expect(await (await link(world, server.host)).api.app.overview()).toMatchObject({ recent: [] });
  expect(server.engines()).toEqual(engines);
});

test('an engine with nothing to do leaves, and the next link starts another', async () => {
  const world = makeWorld();
  const server = await serverFor(world, { env: { RALPH_STUDIO_IDLE_SECONDS: '2' } });
  const { close } = await link(world, server.alias);
  const [engine] = server.engines();
  expect(isAlive(engine)).toBe(true);
  close();
  await eventually(() => isAlive(engine)).toBe(false);
  await link(world, server.alias);
  expect(server.engines()).toHaveLength(1);
});

test('git reaches a repository there, past what the profile prints', async () => {
  const world = makeWorld();
  const server = await serverFor(world);
  const path = join(server.there.dir, "it's here.git");
  server.there.git('init', '-q', '--bare', path);
  const { url, env } = await gitOver(world.data, world.env, server.alias, path);
  const git = (...args) => promisify(execFile)('git', args, { cwd: world.project, env });
  await git('push', url, 'main');
  expect((await git('ls-remote', url, 'main')).stdout).toContain(world.git('rev-parse', 'main'));
  server.cut();
  await expect(git('ls-remote', url)).rejects.toThrow();
});

test('an unknown key is shown and kept only on a yes, whatever the config says, and a changed one is refused', async () => {
  const world = makeWorld();
  const server = await serverFor(world, { isKnown: false, config: 'StrictHostKeyChecking no\nHashKnownHosts yes' });
  const earlier = `elsewhere ${makeKey(join(world.dir, 'key'))}`;
  writeFileSync(server.ssh.knownHosts, earlier);
  await expect(link(world, server.alias)).rejects.toMatchObject({ trouble: 'key-unknown' });
  const unasked = await run(world, ['computers', 'add', server.alias, '--yes', '--fingerprint', 'SHA256:other']);
  expect(unasked).toMatchObject({ code: 2, stderr: expect.stringContaining(`--fingerprint ${server.fingerprint()}`) });
  const answering = async (answer) => {
    const { pty, shows, done } = atTerminal(world, ['computers', 'add', server.alias]);
    await shows(server.fingerprint());
    await shows('y/N');
    pty.write(`${answer}\r`);
    return done;
  };
  expect(await answering('')).toBe(2);
  expect(textOf(server.ssh.knownHosts)).toBe(earlier);
  expect(server.engines()).toEqual([]);

  expect(await answering('y')).toBe(0);
  const known = textOf(server.ssh.knownHosts);
  expect(known.split('\n')).toEqual([earlier, expect.stringMatching(/^\|1\|/), '']);
  // The command on its login PATH is this very build.
  expect(installed(server)).toEqual([]);

  server.changeKey();
  await expect(link(world, server.alias)).rejects.toMatchObject({ trouble: 'key-changed' });
  const changed = await run(world, ['computers', 'add', server.alias, '--fingerprint', server.fingerprint()]);
  expect(changed).toMatchObject({ code: 2, stderr: expect.stringContaining('shows another key') });
  const trusting = connect(world).computers.trust({ host: server.alias, fingerprint: server.fingerprint() });
  await expect(trusting).rejects.toThrow('shows another key');
  expect(textOf(server.ssh.knownHosts)).toBe(known);
});

test('each key on the way through jump hosts is confirmed, also where the config keeps none', async () => {
  const world = makeWorld();
  const lax = 'StrictHostKeyChecking accept-new';
  const gate = await serverFor(world, {
    alias: 'gate',
    isKnown: false,
    config: `${lax}\nUserKnownHostsFile /dev/null`,
  });
  const inner = await serverFor(world, { alias: 'inner', isKnown: false, config: `${lax}\nProxyJump gate` });
  const server = await serverFor(world, { isKnown: false, config: `${lax}\nProxyJump inner` });
  world.env.RALPH_STUDIO_HOME = world.data = join(world.dir, "it's 100% data");
  const { computers } = connect(world);
  const host = server.alias;
  for (const each of [gate, inner, server]) {
    const fingerprint = each.fingerprint();
    await expect(link(world, host)).rejects.toMatchObject({ trouble: 'key-unknown' });
    const { trouble } = await computers.check({ host });
    expect(trouble.key).toMatchObject({ host: each.alias, fingerprint, isOfJumpHost: each !== server });
    await expect(computers.trust({ host, fingerprint: 'SHA256:other' })).rejects.toThrow('another fingerprint');
    await computers.trust({ host, fingerprint });
  }
  const { api, closed } = await link(world, host);
  expect(await api.projects.usualPlace()).toContain(server.there.env.HOME);
  gate.cut();
  await closed;
  gate.restore();
  gate.changeKey();
  await expect(link(world, host)).rejects.toMatchObject({ trouble: 'key-changed' });
});

test("a locked key is unlocked into the person's agent, which is not forwarded", async () => {
  const world = makeWorld();
  const server = await serverFor(world, { config: 'ForwardAgent yes' });
  server.there.write({ rc: `echo "agent:$SSH_AUTH_SOCK" > ${server.there.notes}/agent` }, server.there.notes);
  writeFileSync(server.authorizedKeys, makeKey(server.ssh.key, 'open sesame'));
  world.env.SSH_AUTH_SOCK = join(world.dir, 'agent');
  const { computers } = connect(world);
  const host = server.alias;
  await expect(link(world, host)).rejects.toMatchObject({ trouble: 'sign-in-refused' });
  await expect(computers.unlock({ host, passphrase: 'open sesame' })).rejects.toThrow('no SSH agent');

  const agent = spawn('ssh-agent', ['-D', '-a', world.env.SSH_AUTH_SOCK], { env: world.env });
  onTestFinished(() => void agent.kill());
  await eventually(() => existsSync(world.env.SSH_AUTH_SOCK)).toBe(true);
  await expect(computers.unlock({ host, passphrase: 'wrong' })).rejects.toThrow('unlocks no key');
  await computers.unlock({ host, passphrase: 'open sesame' });
  expect((await computers.check({ host })).found.command).toBe('current');
  expect(server.there.note('agent')).toBe('agent:\n');
});

test('it is installed into an empty home with consent, and an update ends no run', async () => {
  const world = makeWorld();
  const server = await serverFor(world, { hasCommand: false });
  const { there } = server;
  await expect(link(world, server.host)).rejects.toMatchObject({ trouble: 'command-missing' });
  const unasked = await run(world, ['computers', 'add', server.host]);
  expect(unasked).toMatchObject({ code: 2, stderr: expect.stringContaining(`${there.env.HOME}/.ralph-studio/`) });
  expect(installed(server)).toEqual([]);
  const added = await run(world, ['computers', 'add', server.host, '--name', 'The attic', '--yes', '--json']);
  expect(added.code, added.output).toBe(0);
  const { computer } = JSON.parse(added.stdout);
  expect(computer).toMatchObject({ name: 'The attic', found: { command: 'current', build: ownBuild() } });
  expect(computer.tools.find(({ id }) => id === 'codex').remedy.command).toBe('codex login --device-auth');
  expect(installed(server)).toEqual([ownBuild()]);

  there.git('init', '-q', '-b', 'main');
  there.git('add', '-A');
  there.write({ '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' }, there.env.HOME);
  there.git('commit', '-qm', 'Start');
  const { api, close } = await link(world, 'The attic');
  const { project } = there;
  const agentCommand = there.agent('touch "$NOTES/began"; await_note go; echo made > made.txt; finish');
  await api.projects.configure({ project, settings: { agents: ['command'], agentCommand } });
  await api.runs.start({ project, task: 'Make a file' });
  await noteAppears(there, 'began');
  close();

  const other = otherBuild(world);
  const [before] = JSON.parse((await other('computers', '--json')).stdout).computers;
  expect(before.found).toMatchObject({ command: 'other', build: ownBuild() });
  there.write({ 'bin/npm': '#!/bin/sh\necho No network >&2; exit 1\n' }, there.dir);
  expect((await other('computers', 'update', 'The attic', '--yes')).stderr).toMatch(/npm could not get.*No network/);
  expect(installed(server)).toEqual([ownBuild()]);
  const fetching = `mkdir -p node_modules/node-pty; cd '${root}/node_modules/node-pty'; cp -R package.json lib build "$OLDPWD/node_modules/node-pty"`;
  there.write({ 'bin/npm': `#!/bin/sh\n${fetching}\n` }, there.dir);
  const updated = await other('computers', 'update', 'The attic', '--yes');
  expect(updated.stdout, updated.stderr).toContain('Git: ready');
  expect([installed(server).length, server.engines().length]).toEqual([2, 2]);

  leaveNote(there, 'go');
  await eventually(() => journalOf(there).at(-1).type).toBe('run-halted');
  expect([there.read('made.txt'), there.turns().length]).toEqual(['made\n', 1]);
  expect((await run(world, ['computers', 'remove', 'The attic'])).code).toBe(0);
  expect(JSON.parse((await run(world, ['computers', '--json'])).stdout)).toEqual({ computers: [] });
  expect(installed(server)).toHaveLength(2);
});

test('another version on the PATH, or too old a Node.js, is said plainly', async () => {
  const world = makeWorld();
  const server = await serverFor(world);
  const old = { 'ralph-studio': '#!/bin/sh\necho unknown command >&2; exit 2\n', node: '#!/bin/sh\necho v20.9.0\n' };
  server.there.write(old, join(server.there.dir, 'bin'));
  await expect(link(world, server.alias)).rejects.toMatchObject({ trouble: 'other-version' });
  const { code, stderr } = await run(world, ['computers', 'add', server.alias, '--yes']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('server has Node.js 20.9.0')]);
  expect(installed(server)).toEqual([]);
});
