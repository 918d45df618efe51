// Copies this very build to another computer, into a folder of its own. So an update touches no engine that is at work.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { name, version } from '../../../package.json';
import { Problem } from '../../core/problem';
import { attempt } from '../system/attempt';
import { appRoot } from '../system/paths';
import { quoted } from '../system/quoting';
import { filesUnder } from './build';
import { findingsOn } from './inspect';
import type { Route } from './route';
import { askOver } from './script';

const INSTALLING_MS = 15 * 60_000;
const FOLDERS = ['out/main', 'out/sandbox', 'resources', 'templates'];
const PTY_FOLDERS = ['lib', 'build/Release', 'prebuilds/darwin-arm64', 'prebuilds/darwin-x64'];
const PTY_FILE = /(?<!\.test)\.js$|\.node$|spawn-helper$/;
/** Windows keeps no execute bit, and node-pty publishes its helper without one. */
const PROGRAM = /(apply-seccomp|spawn-helper|\.sh)$/;

type Packed = [path: string, mode: number, base64: string];

/** Node.js is there in any case, and tar may not be. */
const UNPACK = `const [fs, path, zlib] = ['fs', 'path', 'zlib'].map(require), parts = [];
process.stdin.on('data', (part) => parts.push(part)).on('end', () => {
  for (const [name, mode, data] of JSON.parse(zlib.gunzipSync(Buffer.concat(parts)))) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    fs.writeFileSync(name, data, { encoding: 'base64', mode });
  }
  fs.symlinkSync(process.execPath, 'node');
});`;

/** A library for another system may load, and fail only in use. */
const TRY_PTY = `require('node-pty').spawn('/bin/sh', ['-c', 'exit 7']).onExit(({ exitCode }) => process.exit(exitCode === 7 ? 0 : 1))`;

/** The folder gets its name last, so that an install which is cut short leaves nothing that looks whole. */
const INSTALL = `login_path
work="$HOME/.ralph-studio/.new-$$"
trap 'rm -rf "$work"' EXIT; trap exit HUP PIPE TERM
failed() { say why "$(tail -n 6 "$work/log" 2>/dev/null | tr '\\n' ' ')"; say failed "$1"; rm -rf "$work"; say done ''; exit; }
pty_works() { node -e ${quoted(TRY_PTY)} </dev/null >../log 2>&1; }
mkdir -p "$work/$build" && cd "$work/$build" || failed write
say ready ''
node -e ${quoted(UNPACK)} >../log 2>&1 || failed write
if pty_works; then :; else
  command -v npm >/dev/null || failed npm
  rm -rf node_modules
  npm install --omit=dev --no-audit --no-fund --no-package-lock </dev/null >../log 2>&1 || failed pty
  chmod +x node_modules/node-pty/prebuilds/*/spawn-helper 2>/dev/null
  pty_works || failed pty
fi
cd "$work"
[ -f "$folder/package.json" ] || { rm -rf "$folder"; mv "$build" "$HOME/.ralph-studio/" 2>log; } || failed write
cd; rm -rf "$work"`;

const FAILURES: Record<string, string> = {
  write: 'Its files could not be written. The disk may be full.',
  npm: 'Our terminal library does not suit that system, and npm, which could fetch one, is not installed there.',
  pty: 'npm could not get its terminal library. That needs the internet there, and on Linux also Python, make and a C++ compiler.',
};

export async function install(route: Route): Promise<void> {
  const { obstacle, command } = await findingsOn(route);
  if (obstacle) throw new Problem(obstacle, 'conflict');
  if (command === 'current') return;
  const input = await promisify(gzip)(JSON.stringify(ownFiles()));
  const { failed, why = '' } = await askOver(route, INSTALL, { input, patienceMs: INSTALLING_MS });
  if (failed === undefined) return;
  const said = why.trim() && ` It said: ${why.trim().slice(-600)}`;
  throw new Problem(`Ralph Studio was not installed on ${route.name}. ${FAILURES[failed]}${said}`, 'conflict');
}

function ownFiles(): Packed[] {
  const ptyManifest = createRequire(import.meta.url).resolve('node-pty/package.json');
  const pty = dirname(ptyManifest);
  const ptyFiles = PTY_FOLDERS.flatMap((folder) => attempt(() => filesUnder(pty, folder)) ?? []);
  const manifest = {
    name,
    version,
    private: true,
    type: 'module',
    dependencies: { 'node-pty': JSON.parse(readFileSync(ptyManifest, 'utf8')).version },
    allowScripts: { 'node-pty': true },
  };
  return [
    ['package.json', 0o644, Buffer.from(JSON.stringify(manifest)).toString('base64')],
    ...['LICENSE', ...FOLDERS.flatMap((folder) => filesUnder(appRoot, folder))].map((file) => packed(appRoot, file)),
    ...['package.json', 'LICENSE', ...ptyFiles.filter((file) => PTY_FILE.test(file))].map((file) =>
      packed(pty, file, 'node_modules/node-pty/'),
    ),
  ];
}

function packed(root: string, file: string, under = ''): Packed {
  const path = join(root, file);
  const isProgram = PROGRAM.test(file) || (statSync(path).mode & 0o100) !== 0;
  return [under + file, isProgram ? 0o755 : 0o644, readFileSync(path, 'base64')];
}
