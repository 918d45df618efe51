import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { textIfAny } from './attempt';
import { isWindows } from './platform';
import { creationTime } from './windows/kernel';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session on Linux, elsewhere its process group. */
  group: number;
  /** With the pid, this names one process for good: pids are reused. */
  started: string;
  environment(): string;
}

/** A process of ours, and how many the system had started before it. */
export interface Origin {
  pid: number;
  startsBefore: number;
}

/** Far fewer than it takes for process ids to come full circle. */
const FEW_STARTS = 1000;

/** How many processes and threads Linux has started since it booted. */
export function startCount(): number {
  return Number(/^processes (\d+)/m.exec(readProc('', 'stat'))?.[1]);
}

/**
 * Every live process, on Linux or macOS. Zombies are left out: they hold nothing and cannot be ended. With an `origin`,
 * those that are known to be older may be left out too.
 */
export function listProcesses(origin?: Origin): ProcessEntry[] {
  if (process.platform !== 'linux') return fromPs('-AE');
  const ids = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(Number);
  return ((origin && idsSince(origin, ids)) ?? ids).flatMap((pid) => fromProc(pid) ?? []);
}

/** Ids are given out in rising order, until they wrap. Undefined if they may have. */
function idsSince({ pid, startsBefore }: Origin, ids: number[]): number[] | undefined {
  const [last, starts] = [Number(readProc('sys', 'kernel/ns_last_pid')), startCount() - startsBefore];
  return last >= pid && starts > 0 && starts < FEW_STARTS ? ids.filter((id) => id >= pid && id <= last) : undefined;
}

/** When this process started, if it is alive. */
export function startOf(pid: number): string | undefined {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  if (isWindows) return creationTime(pid);
  return entryOf(pid)?.started;
}

/** A live process, on Linux or macOS. */
export function entryOf(pid: number): ProcessEntry | undefined {
  return process.platform === 'linux' ? fromProc(pid) : fromPs('-E', '-p', String(pid))[0];
}

function fromProc(pid: number): ProcessEntry | undefined {
  const stat = readProc(pid, 'stat');
  // The second field is the program's name in brackets, and may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[3]),
    started: fields[19] ?? '',
    environment: () => readProc(pid, 'environ'),
  };
}

function readProc(folder: number | string, file: string): string {
  // It may have just ended, or belong to someone else.
  return textIfAny(`/proc/${folder}/${file}`) ?? '';
}

export function fromPs(...choice: string[]): ProcessEntry[] {
  const args = [
    ...choice,
    '-ww',
    ...['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]),
  ];
  // A start time has to read the same after the person has changed time zones.
  const env = { LC_ALL: 'C', TZ: 'UTC0' };
  // Its exit code is 1 when it finds no process.
  const { stdout, error } = spawnSync('/bin/ps', args, { encoding: 'utf8', maxBuffer: 2 ** 28, env });
  if (error) throw error;
  return parsePs(stdout);
}

/** With `-E`, a process's environment follows its command. */
export function parsePs(table: string): ProcessEntry[] {
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24}) (.*)$/gm)].map(
    ([, pid, parent, group, started = '', rest = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started: started.replace(/\W/g, ''),
      environment: () => rest,
    }),
  );
}
