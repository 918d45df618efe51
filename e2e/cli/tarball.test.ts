import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import builder from '../../electron-builder.config.mjs';
import { SDK_VERSION } from '../../src/core/fleet/sdk';
import { freePort } from '../../src/main/system/ports';
import { makeWorld } from '../support/make-world';
import { npmOfSetUp } from '../support/npm-cache';
import { sdkFilesIn } from '../support/without-sdk';
import { root } from '../support/world';

const run = promisify(execFile);

/** A world in which the tarball is unpacked, with only its declared dependencies. */
async function unpacked() {
  const world = makeWorld();
  const outside = { cwd: world.dir, env: world.env };
  const { stdout } = await run('npm', ['pack', root, '--ignore-scripts', '--silent'], outside);
  await run('tar', ['-xzf', stdout.trim()], outside);
  const manifest = JSON.parse(readFileSync(join(world.dir, 'package', 'package.json'), 'utf8'));
  const { bin, dependencies } = manifest;
  // Linked, because installing would compile node-pty.
  mkdirSync(join(world.dir, 'node_modules'));
  for (const name of Object.keys(dependencies)) {
    symlinkSync(join(root, 'node_modules', name), join(world.dir, 'node_modules', name));
  }
  const command = (args: string[], env = {}) =>
    run(process.execPath, [join(world.dir, 'package', bin['ralph-studio']), ...args], {
      cwd: world.project,
      env: { ...world.env, ...env },
    });
  return { world, manifest, command };
}

test('the packed command works outside the checkout, with only its declared dependencies', async () => {
  const { world, command } = await unpacked();
  for (const arch of ['x64', 'arm64'])
    expect(statSync(join(world.dir, 'package/out/sandbox', arch, 'apply-seccomp')).mode & 0o111).toBe(0o111);
  await command(['init', '--template', 'research']);
  expect(world.read('.ralph-flow/research/ralphflow.yaml')).toContain('loops:');
  const agent = world.agent('echo hello > greeting; finish');
  await command(['loop', 'Greet', '--agent-command', agent, '--verify-command', 'test -f greeting']);
  expect(world.git('show', 'HEAD:greeting')).toBe('hello');
  expect((await command(['sample'])).stdout).toContain('Done and verified');

  if (process.platform !== 'linux') return;
  const PATH = join(world.dir, 'apps');
  await expect(command([], { PATH })).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('.deb') });
  world.write({ [builder.linux.executableName]: '#!/bin/sh\n: > "$NOTES/opened"\n' }, PATH);
  await expect(command([], { PATH })).rejects.toThrow('There is no display');
  await command([], { PATH, DISPLAY: 'unused' });
  await expect.poll(() => existsSync(join(world.notes, 'opened')), { timeout: 30_000 }).toBe(true);
});

test("Temporal's SDK is not in the tarball, which says how to get it and then loads it from the data folder", async () => {
  const { world, manifest, command } = await unpacked();
  const { dependencies, optionalDependencies, peerDependencies } = manifest;
  expect(JSON.stringify({ dependencies, optionalDependencies, peerDependencies })).not.toContain('temporal');
  expect(sdkFilesIn(join(world.dir, 'package'))).toEqual([]);

  const nobody = `127.0.0.1:${await freePort()}`;
  const refused = (args: string[], words: string, env = {}) =>
    expect(command(args, env)).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  const loop = ['loop', 'Greet', '--agent-command', 'true', '--workers', nobody, '--workers-remote', '.'];
  await refused(loop, 'run: ralph-studio workers install client');
  await refused(['worker', '--temporal', nobody], 'run: ralph-studio workers install worker');
  await refused(['workers', 'dev'], 'run: ralph-studio workers install worker');

  const unreachable = { npm_config_registry: `http://${nobody}`, npm_config_fetch_retries: '0' };
  await refused(['workers', 'install', 'client'], 'could not be installed (code ECONNREFUSED', unreachable);
  await refused(['workers', 'install', 'client'], 'Node.js, which is not on this computer', { PATH: world.notes });
  expect(readdirSync(join(world.data, 'programs'))).toEqual([]);

  await command(['workers', 'install', 'client'], npmOfSetUp());
  const folder = join(world.data, 'programs', `temporal-client-${SDK_VERSION}`, 'node_modules');
  expect(readdirSync(join(folder, '@temporalio'))).toEqual(['client', 'common', 'proto']);
  const versionIn = (modules: string, name: string) =>
    JSON.parse(readFileSync(join(modules, name, 'package.json'), 'utf8')).version;
  for (const name of ['@temporalio/client', '@grpc/grpc-js', 'protobufjs'])
    expect(versionIn(folder, name)).toBe(versionIn(join(root, 'node_modules'), name));
  await refused(['workers', 'list', nobody], 'No Temporal server answers');
  await refused(['worker', '--temporal', nobody], 'run: ralph-studio workers install worker');
}, 300_000);

test("installing makes macOS's spawn-helper executable", async () => {
  const helper = `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`;
  const script = readFileSync(join(root, 'scripts', 'postinstall.mjs'), 'utf8');
  const { project } = makeWorld({ [helper]: '', 'scripts/postinstall.mjs': script }, { git: false });
  chmodSync(join(project, helper), 0o644);
  await run(process.execPath, [join(project, 'scripts', 'postinstall.mjs')]);
  expect(statSync(join(project, helper)).mode & 0o777).toBe(0o755);
});

test("packaging makes macOS's spawn-helper executable", () => {
  const helper = 'app/node_modules/node-pty/prebuilds/darwin-arm64/spawn-helper';
  const { project } = makeWorld({ [helper]: '' }, { git: false });
  builder.afterPack({ packager: { getResourcesDir: () => project } });
  expect(statSync(join(project, helper)).mode & 0o777).toBe(0o755);
});
