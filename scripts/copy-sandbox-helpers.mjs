// The sandbox library is bundled, but it starts these two by path.
import { chmodSync, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './machine.mjs';

const library = join(root, 'node_modules', '@anthropic-ai', 'sandbox-runtime');
const outDir = join(root, 'out', 'sandbox');
const FILES = [
  { from: 'vendor/seccomp/x64/apply-seccomp', to: 'x64/apply-seccomp', mode: 0o755 },
  { from: 'vendor/seccomp/arm64/apply-seccomp', to: 'arm64/apply-seccomp', mode: 0o755 },
  { from: 'vendor/java-proxy-agent/srt-proxy-agent.jar', to: 'srt-proxy-agent.jar', mode: 0o644 },
  { from: 'LICENSE', to: 'LICENSE', mode: 0o644 },
];

rmSync(outDir, { recursive: true, force: true });
for (const { from, to, mode } of FILES) {
  const path = join(outDir, to);
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(join(library, from), path);
  chmodSync(path, mode);
}
