// What every system's runner has to do, with no program but Node. Away from Windows, its wrapper is run as well.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { afterAll, describe, expect, test } from 'vitest';
import { ownProgram } from '../../src/main/system/paths';
import { isWindows, KEYBOARD } from '../../src/main/system/platform';
import { listProcesses, startOf } from '../../src/main/system/processes';
import { runInPty } from '../../src/main/system/pty';
import type { Launch, Runner, Running } from '../../src/main/system/runner';
import { inPipe, type Open } from '../../src/main/system/windows/hosts';
import { runOrder } from '../../src/main/system/windows/runner';

const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-')));
afterAll(() => rmSync(cwd, { recursive: true }));

const inPosixPty: Open = (env, onOutput) => {
  const { program, args } = ownProgram('windows-wrapper');
  const pty = spawn(program, args, { env });
  pty.onData(onOutput);
  return {
    drained: new Promise((resolve) => pty.onExit(() => resolve())),
    write: (keys) => pty.write(keys),
    resize: ({ cols, rows }) => pty.resize(cols, rows),
    close: () => undefined,
  };
};

/** A socket stands in for the named pipe, and a search of the processes for the job object. */
const throughWrapper: Runner = ({ program, args, env, input }, onOutput) => {
  const members = () => listProcesses().filter((each) => each.environment().includes(`RALPH_JOB=${cwd}`));
  const job = {
    add: (pid: number) => expect(members().map((each) => each.pid)).toEqual([pid]),
    end: async () => {
      for (const { pid } of members()) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has just ended.
        }
      }
      await expect.poll(members, { timeout: 30_000 }).toEqual([]);
    },
  };
  const screen = input === KEYBOARD ? '/dev/tty' : undefined;
  const order = { program, args, cwd, env: { ...env, RALPH_JOB: cwd }, screen };
  const means = { address: join(cwd, 'socket'), job, open: screen ? inPosixPty : inPipe };
  return runOrder({ ...order, input: input ? { path: screen ?? input, flags: 'r' } : undefined }, means, onOutput);
};

const ORPHAN = `
  const orphan = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' });
  orphan.unref();
  console.log('orphan=' + orphan.pid + ';');`;
const orphanIn = (output: string) => Number(/orphan=(\d+);/.exec(output)?.[1]);

describe.each(Object.entries({ 'this system': runInPty, ...(!isWindows && { "Windows's wrapper": throughWrapper }) }))(
  'a command under %s',
  (_, runner) => {
    async function run(script: string, more: Partial<Launch> = {}, watch?: (output: string, running: Running) => void) {
      let output = '';
      const env = { SystemRoot: process.env.SystemRoot ?? '' };
      const args = ['-e', script, ...(more.args ?? [])];
      const launch = { program: process.execPath, cwd, env, treeVariable: 'RALPH_TREE_portable', ...more, args };
      const running = runner(launch, (text) => {
        output += text;
        watch?.(output, running);
      });
      return { code: await running.finished, output };
    }

    test('gets its arguments and input as they are, and loses neither its last output nor its exit code', async () => {
      const [input, prompt, args] = [join(cwd, 'prompt'), 'é"\n'.repeat(50_000), ['a "b" & c', '%PATH% $HOME \\', '']];
      writeFileSync(input, prompt);
      const script = `console.log(JSON.stringify([process.cwd(), process.argv.slice(1), require('fs').readFileSync(0, 'utf8')])); process.exitCode = 7`;
      const output = `${JSON.stringify([cwd, args, prompt])}\r\n`;
      expect(await run(script, { input, args })).toEqual({ code: 7, output });
    });

    test('leaves no process behind', async () => {
      const { code, output } = await run(ORPHAN);
      expect([code, orphanIn(output) > 0, startOf(orphanIn(output))]).toEqual([0, true, undefined]);
    });

    test('can be ended, with all that it started', async () => {
      let started: string | undefined;
      const { code, output } = await run(`${ORPHAN} setInterval(() => {}, 1000)`, {}, (output, running) => {
        if (started || !orphanIn(output)) return;
        started = startOf(orphanIn(output));
        running.end();
      });
      expect(code).toBeGreaterThan(128);
      expect([started, startOf(orphanIn(output))]).toEqual([expect.any(String), undefined]);
    });

    test('has a terminal to read typing from', async () => {
      const script = `console.log('terminal=' + (process.stdin.isTTY && process.stdout.isTTY) + ';'); process.stdin.once('data', (line) => process.exit(Number(line)))`;
      let hasTyped = false;
      const { code, output } = await run(script, { input: KEYBOARD }, (output, running) => {
        if (hasTyped || !/terminal=\w+;/.test(output)) return;
        hasTyped = true;
        running.write('42\r');
      });
      expect([code, output]).toEqual([42, expect.stringContaining('terminal=true;')]);
    });

    test('is said to be missing', async () => {
      const program = join(cwd, 'absent');
      expect(await run('', { program })).toEqual({ code: 127, output: expect.stringContaining(program) });
    });
  },
);
