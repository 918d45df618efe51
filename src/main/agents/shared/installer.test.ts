import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { installCommand } from './installer';

const url = 'https://example.invalid';
const posix = { address: `${url}/i.sh`, shell: 'sh', unasked: 'QUIET' };
const windows = { address: `${url}/i.ps1`, unasked: 'QUIET' };

function having(...programs) {
  const world = makeWorld({}, { git: false });
  world.write(Object.fromEntries(programs.map((name) => [`bin/${name}`, '#!/bin/sh\n'])), world.dir);
  return { PATH: join(world.dir, 'bin') };
}

test('npm is used only on a system for which the maker has no installer, even if it is there', () => {
  const env = having('curl', 'npm');
  expect(installCommand({ url, posix, npm: 'tool' }, env, 'darwin')).toBe(`curl -fsSL ${url}/i.sh | QUIET=1 sh`);
  expect(installCommand({ url, posix, npm: 'tool' }, env, 'win32')).toBe('npm install -g tool');
  expect(installCommand({ url, npm: 'tool' }, env, 'linux')).toBe('npm install -g tool');
  expect(installCommand({ url, posix, windows }, env, 'win32')).toBe(
    `powershell -NoProfile -ExecutionPolicy ByPass -c "$env:QUIET='1'; irm ${url}/i.ps1 | iex"`,
  );
});

test('a system without curl gets that first', () => {
  expect(installCommand({ url, posix, windows }, having('dnf'), 'linux')).toMatch(
    /^(sudo )?dnf install -y curl && curl -fsSL /,
  );
});
