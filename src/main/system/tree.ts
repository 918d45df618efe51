import { setTimeout as sleep } from 'node:timers/promises';
import { isWindows } from './platform';
import { listProcesses, type Origin, type ProcessEntry } from './processes';

const GRACE_MS = 2000;
const GIVE_UP_MS = 10_000;

/**
 * The variable that marks a run's processes. It is inherited even by a child that leaves its process group and its
 * parent. The run is in the name, so that a run inside a run carries both marks.
 */
export function treeVariable(run: string): string {
  return `RALPH_TREE_${run.replace(/\W/g, '_')}`;
}

/**
 * Ends every process whose environment holds `mark`, with its group and descendants: SIGTERM, a grace, then SIGKILL.
 * Resolves once they are gone. `root`, the process that began the tree, is spared. Marked processes are only ever
 * started in a session that serves their tree alone.
 */
export async function endTree(mark: string, root?: Origin): Promise<void> {
  // There a tree is a job object, which ends with its command or with its engine.
  if (isWindows) return;
  const began = Date.now();
  const [known, warned] = [new Set<string>(), new Set<string>()];
  for (;;) {
    const members = treeOf(mark, known, root).filter((entry) => entry.pid !== root?.pid);
    const waited = Date.now() - began;
    if (members.length === 0) return;
    if (waited > GIVE_UP_MS)
      throw new Error(`These processes could not be ended: ${members.map(({ pid }) => pid).join(', ')}.`);
    const tidying = tidyingUp(members, warned);
    for (const entry of members) {
      if (waited > GRACE_MS) signal(entry.pid, 'SIGKILL');
      else if (!tidying.has(entry.pid)) {
        signal(entry.pid, 'SIGTERM');
        warned.add(identity(entry));
      }
      known.add(identity(entry));
    }
    await sleep(Math.min(5 + waited / 4, 100));
  }
}

/** The ids of the processes that `endTree` would end. */
export function processesOf(mark: string): number[] {
  return treeOf(mark, new Set()).map(({ pid }) => pid);
}

/** Those that were warned, and what they have started since: that is how they tidy up, so it shares their grace. */
function tidyingUp(members: ProcessEntry[], warned: Set<string>): Set<number> {
  const pids = new Set(members.filter((entry) => warned.has(identity(entry))).map(({ pid }) => pid));
  for (const pid of pids) for (const entry of members) if (entry.parent === pid) pids.add(entry.pid);
  return pids;
}

function identity({ pid, started }: ProcessEntry): string {
  return `${pid}-${started}`;
}

/** `known` keeps hold of members whose only tie to the tree, their parent, has ended since. */
function treeOf(mark: string, known: Set<string>, root?: Origin): ProcessEntry[] {
  const listed = candidates(root);
  const marked = listed.filter((entry) => known.has(identity(entry)) || entry.environment().includes(mark));
  // One that was listed between its fork and its setsid shows the group of whoever started it, such as the person's
  // shell. It has left that by the time it bears the mark, so only a later list can be trusted.
  const others = marked.every((entry) => entry.group === entry.pid) ? listed : candidates(root);
  const names = new Set(marked.map(identity));
  const members = new Set(others.filter((entry) => names.has(identity(entry))));
  for (const { pid, group } of members) {
    // The kernel shows 0 or -1 for no group at all.
    for (const entry of others) if (entry.parent === pid || (group > 0 && entry.group === group)) members.add(entry);
  }
  return [...members];
}

function candidates(root?: Origin): ProcessEntry[] {
  const everyone = listProcesses(root);
  const ourGroup = everyone.find((entry) => entry.pid === process.pid)?.group;
  // Reading an environment is slow, and nothing in a tree is older than its root. Only Linux gives a number to compare.
  const born = Number(everyone.find((entry) => entry.pid === root?.pid)?.started);
  return everyone.filter((entry) => entry.group !== ourGroup && !(Number(entry.started) < born));
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // Ended by itself since it was listed, or not ours to end, which the caller reports in time.
  }
}
