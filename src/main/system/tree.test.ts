import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listProcesses, startOf } from './processes';
import { runInPty } from './pty';
import { endTree } from './tree';

vi.mock('./processes', { spy: true });

test.runIf(process.platform === 'linux')('a child that is just being started costs its parent nothing', async () => {
  const mark = `RALPH_TREE_test=${randomUUID()}`;
  // The child goes the way of every marked process, from fork to setsid to exec, but waits for a signal after the fork.
  const child = `trap 'exec setsid env "$0=$1" sleep 60' USR1; echo $$; while :; do sleep 0.01; done`;
  const parent = spawn('sh', ['-c', 'sh -c "$@" & read -r _', 'parent', child, ...mark.split('=')], { detached: true });
  onTestFinished(() => parent.kill('SIGKILL'));
  const pid = Number((await once(parent.stdout, 'data'))[0]);

  const before = listProcesses();
  process.kill(pid, 'SIGUSR1');
  await expect.poll(() => readFileSync(`/proc/${pid}/environ`, 'utf8'), { timeout: 10_000 }).toContain(mark);
  vi.mocked(listProcesses).mockReturnValueOnce(before);
  await endTree(mark);

  expect(startOf(pid)).toBeUndefined();
  expect(startOf(parent.pid)).toBeDefined();
});

test.runIf(process.platform === 'linux')('what a warned process starts in order to tidy up may finish', async () => {
  const [name, value] = ['RALPH_TREE_test', randomUUID()];
  const script = `trap 'sleep 0.3 && echo tidy; exit' TERM; sh -c 'echo ready; exec sleep 60' & wait`;
  const { stdout } = spawn('sh', ['-c', script], { detached: true, env: { PATH: process.env.PATH, [name]: value } });
  await once(stdout, 'data');
  const rest = stdout.setEncoding('utf8').toArray();

  await endTree(`${name}=${value}`);

  expect((await rest).join('')).toBe('tidy\n');
});

test.runIf(process.platform === 'linux')('an ended command is over only once its unmarked child is', async () => {
  const args = ['-c', `env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 60' & wait`];
  const launch = { program: 'sh', args, cwd: '/', env: { PATH: process.env.PATH }, treeVariable: 'RALPH_TREE_test' };
  let output = '';
  const running = runInPty(launch, (text) => (output += text));
  await expect.poll(() => output, { timeout: 10_000 }).toMatch(/\d\s/);

  running.end();
  await running.finished;

  expect(startOf(Number.parseInt(output, 10))).toBeUndefined();
});
