// What has to hold of the engine's side, whenever it is down and once its run is over.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { journalOf } from '../cli';
import type { World } from '../world';
import { PERSON } from './hands';
import { linesIn, MARK } from './ledger';
import { SHARED, TASKS, titleOf } from './project';

const REAPING_MS = 20_000;
const WORK = 'built by';

/** Every process that has the world's home, whoever its parent is. */
function survivorsOf(world: World): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${Number(pid)}/environ`, 'latin1').includes(`HOME=${world.env.HOME}\0`);
    } catch {
      return false;
    }
  });
}

export async function requireNoSurvivor(world: World): Promise<void> {
  // A process can start another and end between the listing and the look at it, so one empty list is not enough.
  for (let [empty, deadline] = [0, Date.now() + REAPING_MS]; empty < 2; await sleep(empty ? 0 : 15)) {
    const survivors = survivorsOf(world);
    empty = survivors.length ? 0 : empty + 1;
    if (Date.now() > deadline) assert.deepEqual(survivors, [], 'processes were left');
  }
}

/** No delivery is half made. */
export function requireWholeFolder(world: World): void {
  const committed = linesIn(world, WORK, 'HEAD');
  assert.deepEqual(linesIn(world, WORK, '--cached'), committed);
  assert.deepEqual(linesIn(world, WORK, '--untracked'), committed);
  const names = readdirSync(join(world.project, '.git'), { recursive: true, encoding: 'utf8' });
  assert.deepEqual(
    names.filter((name) => name.endsWith('.lock')),
    [],
  );
}

export function requireDeliveredOnce(world: World): void {
  const turns = journalOf(world).filter(({ type, result }) => type === 'turn-ended' && result?.status !== 'question');
  assert.deepEqual(turns.map(({ item }) => item.split(/\W/).at(-1)).sort(), TASKS.toSorted(), 'a turn was done again');
  assert.equal(world.git('rev-list', '--merges', 'main'), '');

  const delivered = commitsOf(world, 'main').flatMap(({ subject, changes }) => {
    const work = changes.filter((change) => change.includes(WORK));
    return work.length || subject.startsWith(titleOf('')) ? [[subject, ...work].join()] : [];
  });
  assert.deepEqual(delivered.sort(), TASKS.map((id) => `${titleOf(id)},+${WORK} ${id},+${WORK} ${id}`).sort());

  // Also those that the person has amended since, and those that were only on a branch of the run's.
  const unreachable = world.git('fsck', '--strict', '--unreachable').match(/(?<=^unreachable commit )\w+/gm) ?? [];
  for (const { subject, committer, files, changes } of commitsOf(world, '--all', '--reflog', ...unreachable)) {
    if (committer === PERSON || subject === 'Start') continue;
    const foreign = [
      ...files.filter((file) => file !== SHARED && !file.startsWith('made-')),
      ...changes.filter((change) => change.includes(MARK)),
    ];
    assert.deepEqual({ subject, foreign }, { subject, foreign: [] });
  }
}

/** `theirs` are the person's branches and untracked files. */
export function requireNothingLeft(world: World, theirs: string[]): void {
  const refs = world.git('for-each-ref', '--format=%(refname)').split('\n');
  const ours = refs.filter((ref) => !ref.startsWith('refs/heads/') && ref !== 'refs/stash');
  assert(ours.length <= 1, `these refs were left: ${ours}`);
  const found = [
    ...refs.flatMap((ref) => ref.match(/(?<=^refs\/heads\/).*/) ?? []),
    ...world.git('ls-files', '--others', '--exclude-standard').split('\n'),
  ];
  assert.deepEqual(
    found.filter((name) => name && !theirs.includes(name)),
    [],
  );
}

function commitsOf(world: World, ...revisions: string[]) {
  const log = world.git('log', '-p', '-U0', '--format=%x00%s%n%cn', ...revisions, '--');
  return log
    .split('\0')
    .slice(1)
    .map((entry) => {
      const [subject, committer] = entry.split('\n');
      const files: string[] = entry.match(/(?<=^diff --git a\/)\S+/gm) ?? [];
      const changes: string[] = entry.match(/^[+-].*/gm) ?? [];
      return { subject, committer, files, changes };
    });
}
