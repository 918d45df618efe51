import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { SHELL } from '../platform';
import { windowsCommand } from './command';
import { windowsEnvironment } from './environment';
import { launcherText } from './shim';

const TEXT = ['a "b" & del *', '%PATH% ^\n', ''];

// The very module with which npm writes its .cmd files.
const require = createRequire(import.meta.url);
const npm = dirname(realpathSync(which.sync('npm')));
const npmShim = require(require.resolve('cmd-shim', { paths: [npm, join(npm, 'node_modules', 'npm')] }));

function folderWith(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'a b&')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (path: string) => join(root, path);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text, { mode: 0o755 });
  }
  const env = { PATH: [at('npm'), at('nodejs')].join(delimiter) };
  return { at, env, resolve: (program: string, args = TEXT) => windowsCommand({ program, args, env }) };
}

test("npm's .cmd file gives way to its interpreter and script, so that cmd.exe reads no argument", async () => {
  const script = 'npm/node_modules/@maker/agent/cli.js';
  const { at, env, resolve } = folderWith({
    [script]: '#!/usr/bin/env -S node --no-warnings=X\n',
    'nodejs/node.exe': '',
  });
  await npmShim(at(script), at('npm/agent'));
  const args = ['--no-warnings=X', at(script), ...TEXT];
  expect(resolve('agent')).toEqual({ program: at('nodejs/node.exe'), args, env });

  // A version manager keeps its Node beside the file.
  writeFileSync(at('nodejs/agent.cmd'), launcherText(at('npm/agent.cmd')));
  writeFileSync(at('npm/node.exe'), '');
  env.PATH = at('nodejs');
  expect(resolve('agent')).toEqual({ program: at('npm/node.exe'), args, env });
});

test("npm's .cmd file for a native program gives way to that program", async () => {
  const { at, resolve } = folderWith({ 'npm/node_modules/agent/bin/agent.exe': 'MZ' });
  await npmShim(at('npm/node_modules/agent/bin/agent.exe'), at('npm/agent'));
  expect(resolve('agent')).toMatchObject({ program: at('npm/node_modules/agent/bin/agent.exe'), args: TEXT });
});

test("so does pnpm's", () => {
  const call = '"%~dp0\\..\\store\\cli.js" %*';
  const lines = ['@SETLOCAL', '@IF EXIST "%~dp0\\node.exe" (', `  "%~dp0\\node.exe"  ${call}`, ') ELSE ('];
  const text = [...lines, '  @SET PATHEXT=%PATHEXT:;.JS;=;%', `  node  ${call}`, ')', ''].join('\r\n');
  const { at, resolve } = folderWith({ 'npm/agent.cmd': text, 'nodejs/node.exe': '' });
  expect(resolve('agent')).toMatchObject({ program: at('nodejs/node.exe'), args: [at('store/cli.js'), ...TEXT] });
});

test("pnpm's other forms: a native program, a Node of its own with NODE_PATH, and a script on another drive", () => {
  const { at, env, resolve } = folderWith({ 'npm/a.cmd': '', 'store/a.exe': '', 'own/node.exe': '' });
  const shim = (...lines: string[]) => {
    writeFileSync(at('npm/a.cmd'), ['@SETLOCAL', ...lines, ''].join('\r\n'));
    return resolve('a');
  };
  expect(shim('@"%~dp0\\..\\store\\a.exe"   %*')).toEqual({ program: at('store/a.exe'), args: TEXT, env });

  const modules = at('store/node_modules');
  const setPath = (rest: string) => `  @SET "NODE_PATH=${modules}${rest}"`;
  const paths = ['@IF NOT DEFINED NODE_PATH (', setPath(''), ') ELSE (', setPath(';%NODE_PATH%'), ')'];
  expect(shim(...paths, `@"${at('own/node.exe')}" --no-warnings "D:\\store\\cli.js" %*`)).toEqual({
    program: at('own/node.exe'),
    args: ['--no-warnings', 'D:\\store\\cli.js', ...TEXT],
    env: { ...env, NODE_PATH: modules },
  });
  expect(() => shim('@"%HOME%\\a.exe" %*')).toThrow('is a batch file');
  expect(() => shim('@SET MODE=fast', '@"%~dp0\\..\\store\\a.exe" %*', '@echo done')).toThrow('is a batch file');
});

test('a launcher leads to the chosen program, and one that leads to itself is refused', () => {
  const { at, resolve } = folderWith({ '100% mine/git.exe': '', 'npm/git.cmd': '' });
  writeFileSync(at('npm/git.cmd'), launcherText(at('100% mine/git.exe')));
  expect(resolve('git')).toMatchObject({ program: at('100% mine/git.exe'), args: TEXT });
  writeFileSync(at('npm/git.cmd'), launcherText(at('npm/git.cmd')));
  expect(() => resolve('git')).toThrow('is not installed');
});

test('any other batch file is given plain words only', () => {
  const { at, resolve } = folderWith({ 'nodejs/npm.cmd': '@ECHO OFF\r\n"%NODE_EXE%" "%NPM_CLI_JS%" %*\r\n' });
  expect(resolve('npm', ['install', '-g', '@openai/codex'])).toMatchObject({
    program: expect.stringMatching(/cmd\.exe$/),
    args: ['/d', '/v:off', '/s', '/c', '""%RALPH_BATCH%" install -g @openai/codex"'],
    env: { RALPH_BATCH: at('nodejs/npm.cmd') },
    windowsVerbatimArguments: true,
  });
  for (const word of [...TEXT, 'a&b', '%A%', 'a\n']) expect(() => resolve('npm', [word])).toThrow('is a batch file');
});

test('a program is not taken from a folder that depends on the current one', () => {
  const { at, env, resolve } = folderWith({ 'project/git.exe': '' });
  env.PATH = relative('.', at('project')).replace(/^\w:/, '.');
  expect(() => resolve('git')).toThrow('git is not installed');
  env.PATH = `"${at('project')}"`;
  expect(resolve('git').program).toBe(at('project/git.exe'));
});

// Its stand-ins for .exe files are a script and a link.
test.skipIf(process.platform === 'win32')("a shell line reaches the shell in Git's folder whole", () => {
  const { at, resolve } = folderWith({
    'nodejs/git.exe': '#!/bin/sh\necho "$(/usr/bin/dirname "$0")/../Git/mingw64/libexec/git-core"',
    'Git/usr/bin/find': '#!/bin/sh\nprintf "%s|" "$@"',
  });
  const line = String.raw`find 'a\\b' "c  d"`;
  expect(() => resolve(SHELL, ['-c', line])).toThrow('Git for Windows');
  symlinkSync('/bin/sh', at('Git/usr/bin/sh.exe'));
  const { program, args, env } = resolve(SHELL, ['-c', line]);
  expect(args.join(' ')).not.toContain('find');
  expect(execFileSync(program, args, { env, encoding: 'utf8' })).toBe(String.raw`a\\b|c  d|`);
});

test('the environment has one PATH, which ends in the folders that installers use', () => {
  const given = { Path: 'C:\\bin;;C:\\Apps\\nodejs', ProgramFiles: 'C:\\Apps', APPDATA: 'C:\\Me' };
  expect(windowsEnvironment(given)).toEqual({
    PATH: 'C:\\bin;C:\\Apps\\nodejs;C:\\Apps\\Git\\cmd;C:\\Me\\npm',
    ProgramFiles: 'C:\\Apps',
    APPDATA: 'C:\\Me',
  });
});
