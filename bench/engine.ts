import assert from 'node:assert/strict';
import { join } from 'node:path';
import { start } from '../e2e/support/cli';
import type { World } from '../e2e/support/world';

export interface Cost {
  /** From the start of the process to its exit. */
  wallMs: number;
  /** The engine's own, without that of git, agents and checks. */
  cpuMs: number;
  /** With that of the processes that it has waited for. */
  treeCpuMs: number;
  peakMiB: number;
  stdout: string;
}

const PROBE = `process.on('exit', () => {
  const fs = require('node:fs');
  const { user, system } = process.cpuUsage();
  const [status, stat] = ['status', 'stat'].map((name) => fs.readFileSync('/proc/self/' + name, 'utf8'));
  const usage = { cpuMs: (user + system) / 1000, status, stat };
  fs.writeFileSync(process.env.NOTES + '/usage', JSON.stringify(usage));
});`;

/** Done beside the command. The signal says that it has ended. */
export type During = (pid: number, signal: AbortSignal) => Promise<void>;

/** Runs the built command line, which has to end with this exit code. */
export async function costOf(world: World, args: string[], exitCode = 0, during?: During): Promise<Cost> {
  world.write({ 'probe.cjs': PROBE }, world.dir);
  const env = { NODE_OPTIONS: `--require "${join(world.dir, 'probe.cjs')}"` };
  const { child, done } = start(world, args, { env });
  const began = performance.now();
  const ending = new AbortController();
  const beside = during?.(Number(child.pid), ending.signal).catch(() => child.kill('SIGINT'));
  const { code, stdout, output } = await done;
  const wallMs = performance.now() - began;
  ending.abort();
  await beside;
  assert.equal(code, exitCode, output.slice(-2000));
  const { cpuMs, status, stat } = JSON.parse(world.note('usage'));
  return { wallMs, cpuMs, treeCpuMs: treeCpuMs(stat), peakMiB: peakMiB(status), stdout };
}

/** From the text of `/proc/PID/stat`, whose times are in hundredths of a second. */
export function treeCpuMs(stat: string): number {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
}

/** From the text of `/proc/PID/status`. `getrusage` would count the parent's memory from before the exec. */
export function peakMiB(status: string): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1]) / 1024;
}
