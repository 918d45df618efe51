// Runs a script of ours on another computer.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { ComputerTrouble, type TroubleKind } from '../../core/computers/trouble';
import { attempt } from '../system/attempt';
import { type Command, isWindows } from '../system/platform';
import { endChild, startable } from '../system/program';
import { quoted } from '../system/quoting';
import { ownBuild } from './build';
import { MARK, readLine } from './lines';
import { type Route, sshCommand } from './route';

const KEPT_CHARACTERS = 4000;
/** The status with which ssh tells of its own failure. */
const SSH_FAILED = 255;
const LAST_OUTPUT_MS = 1000;
const ASKING_MS = 60_000;

/** The first that matches counts. */
const SIGNS: [RegExp, TroubleKind][] = [
  [/HOST IDENTIFICATION HAS CHANGED|host key for .* has changed|REVOKED HOST KEY/i, 'key-changed'],
  [/host key is known for|Host key verification failed/, 'key-unknown'],
  [/Permission denied \(|Too many authentication failures/, 'sign-in-refused'],
];

export interface Script {
  /** Write to it only once the script has said something: until then the shell may read ahead. */
  input: Writable;
  /** Never rejects. The status is null if it was ended. */
  ended: Promise<{ status: number | null; said: string }>;
  end(): void;
}

/**
 * Every script has `say TAG VALUE`; `$folder`, where this build is installed; and `login_path`, which adds the folders
 * that only the person's profile knows, such as a version manager's.
 */
function prelude(): string {
  return `say() { printf '\\n${MARK} %s %s\\n' "$1" "$2"; }
login_path() {
  found=$("\${SHELL:-/bin/sh}" -ilc 'echo; /usr/bin/env' </dev/null 2>/dev/null | sed -n 's/^PATH=//p' | tail -n 1)
  PATH="\${found:+$found:}$PATH:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin"; export PATH
}
build=${quoted(ownBuild())}
folder="$HOME/.ralph-studio/$build"
say began ''`;
}

/** The script goes in on standard input, so the person's own shell, of whatever kind, has only one word to read. */
export function startScript(
  route: Route,
  script: string,
  hear: (tag: string, value: string) => void,
  command: Command = sshCommand(route),
): Script {
  const { program, args, ...own } = startable({ ...command, args: [...command.args, '/bin/sh'] });
  // Without a terminal of ours, nothing on the way can prompt there.
  const child = spawn(program, args, { ...own, detached: !isWindows, windowsHide: true });
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    said = (said + text).slice(-KEPT_CHARACTERS);
  });
  createInterface({ input: child.stdout }).on('line', (line) => {
    const marked = readLine(line);
    if (marked) hear(marked.tag, marked.value);
  });
  child.stdin.on('error', () => undefined).write(`{\n${prelude()}\n${script}\nexit\n}\n`);
  const ended = new Promise<number | null>((resolve) => {
    child.on('error', () => resolve(SSH_FAILED)).on('close', resolve);
    // A proxy that is still alive holds the pipes open.
    child.on('exit', (status) => setTimeout(resolve, LAST_OUTPUT_MS, status).unref());
  }).then((status) => {
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    return { status, said: said.replaceAll('\r', '').trim() };
  });
  return { input: child.stdin, ended, end: () => void attempt(() => endChild(child)) };
}

/** Why a script ended before its time. `otherwise` is for when the connection was not at fault. */
export function troubleOf(
  { name }: Route,
  { status, said }: Awaited<Script['ended']>,
  otherwise: TroubleKind,
): ComputerTrouble {
  if (status !== SSH_FAILED && status !== null) return new ComputerTrouble(otherwise, name, said);
  return new ComputerTrouble(SIGNS.find(([sign]) => sign.test(said))?.[1] ?? 'unreachable', name, said);
}

interface Asking {
  command?: Command;
  patienceMs?: number;
  /** Sent when the script says `ready`. */
  input?: Buffer;
}

/** All that a script says, by tag. */
export async function askOver(
  route: Route,
  text: string,
  { command, patienceMs = ASKING_MS, input }: Asking = {},
): Promise<Record<string, string | undefined>> {
  const answers: Record<string, string> = {};
  const hear = (tag: string, value: string): void => {
    answers[tag] = value;
    if (tag === 'ready') script.input.end(input);
    // Whatever the profile has started may keep the connection open.
    if (tag === 'done') script.end();
  };
  const script = startScript(route, `${text}\nsay done ''`, hear, command);
  const patience = setTimeout(script.end, patienceMs);
  const end = await script.ended;
  clearTimeout(patience);
  if ('done' in answers) return answers;
  throw troubleOf(route, end, 'unsupported');
}
