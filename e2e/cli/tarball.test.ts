import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import builder from '../../electron-builder.config.mjs';
import { makeWorld } from '../support/make-world';
import { root } from '../support/world';

const run = promisify(execFile);

test('the packed command works outside the checkout, with only its declared dependencies', async () => {
  const world = makeWorld();
  const outside = { cwd: world.dir, env: world.env };
  const { stdout } = await run('npm', ['pack', root, '--ignore-scripts', '--silent'], outside);
  await run('tar', ['-xzf', stdout.trim()], outside);
  const { bin, dependencies } = JSON.parse(readFileSync(join(world.dir, 'package', 'package.json'), 'utf8'));
  for (const arch of ['x64', 'arm64'])
    expect(statSync(join(world.dir, 'package/out/sandbox', arch, 'apply-seccomp')).mode & 0o111).toBe(0o111);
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
