import { randomUUID } from 'node:crypto';
import { spawn } from 'node-pty';
import { isWindows, SHELL } from './platform';
import { startCount } from './processes';
import type { Runner } from './runner';
import { mendSpawnHelper } from './spawn-helper';
import { TERMINAL } from './terminal';
import { endTree } from './tree';
import { runOnWindows } from './windows/runner';

// node-pty drops output that is unread when its child exits. So the child is this wrapper, which prints a marker after
// the command and waits to be killed. It also absorbs a `kill -INT $PPID`, reporting it if the command then fails,
// and holds the tree together after a hang-up, for the reaper to find.
// It has the mark as an argument too: macOS hides the environment of its own programs, but not their command lines.
// Typing that the command left unread does not end its wait.
const WRAPPER = String.raw`trap : HUP QUIT TERM; int=; trap int=1 INT; mark=$1; input=$2; shift 2; if [ "$input" = /dev/stdin ]; then "$@"; else "$@" <"$input"; fi; code=$?; [ $code != 0 ] && [ "$int" ] && code=130; printf '\033]777;%s;%03d' "$mark" $code; while read -r _; do :; done`;
const CODE_LENGTH = 3;
const KILLED = 137;

export const runInPty: Runner = (launch, onOutput) => {
  if (isWindows) return runOnWindows(launch, onOutput);
  if (process.platform === 'darwin') mendSpawnHelper();
  const id = randomUUID();
  const mark = `${launch.treeVariable}=${id}`;
  const marker = `\x1b]777;${mark};`;
  const startsBefore = startCount();
  const pty = spawn(
    SHELL,
    ['-c', WRAPPER, 'ralph', mark, launch.input ?? '/dev/null', launch.program, ...launch.args],
    {
      name: TERMINAL.type,
      cols: TERMINAL.cols,
      rows: TERMINAL.rows,
      cwd: launch.cwd,
      env: { ...launch.env, PWD: launch.cwd, [launch.treeVariable]: id },
    },
  );

  let isWrapperAlive = true;
  const endOwnTree = (): Promise<void> => endTree(mark, isWrapperAlive ? { pid: pty.pid, startsBefore } : undefined);
  let held = '';
  let settle: (code: number) => void = () => undefined;
  const exited = new Promise<number>((resolve) => {
    settle = resolve;
  });

  const listener = pty.onData((data) => {
    const text = held + data;
    const start = text.indexOf(marker);
    const lastEscape = text.lastIndexOf('\x1b');
    // The marker may be split across reads, so what could be its beginning is held back.
    const cut =
      start >= 0 ? start : lastEscape >= 0 && marker.startsWith(text.slice(lastEscape)) ? lastEscape : text.length;
    held = text.slice(cut);
    if (cut > 0) onOutput(text.slice(0, cut));
    if (held.length >= marker.length + CODE_LENGTH) {
      listener.dispose();
      settle(Number(held.slice(marker.length, marker.length + CODE_LENGTH)));
    }
  });
  pty.onExit(({ exitCode, signal }) => {
    isWrapperAlive = false;
    settle(signal ? 128 + signal : exitCode);
  });

  let ending: Promise<void> | undefined;
  const finished = exited.then(async (code) => {
    try {
      // An ending that is under way may know of processes that nothing ties to the tree any more.
      await Promise.all([endOwnTree(), ending]);
      return code;
    } finally {
      listener.dispose();
      if (isWrapperAlive) pty.kill('SIGKILL');
      isWrapperAlive = false;
    }
  });

  const end = async (): Promise<void> => {
    // Repeated, because the wrapper may not have started the command yet. A failure surfaces through `finished`.
    const pause = (): Promise<false> => new Promise((resolve) => setTimeout(resolve, 100, false));
    for (let round = 0; round < 10; round += 1) {
      const isEnded = await endOwnTree().then(
        () => true,
        () => false,
      );
      if (!isEnded || (await Promise.race([exited.then(() => true), pause()]))) break;
    }
    settle(KILLED);
  };
  return {
    finished,
    end: () => {
      ending ??= end();
    },
    write: (keys) => isWrapperAlive && pty.write(keys),
    resize: ({ cols, rows }) => isWrapperAlive && pty.resize(cols, rows),
  };
};
