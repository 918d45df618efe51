import { expect, onTestFinished, test } from 'vitest';
import { journalOf, run, start } from '../support/cli';
import { isFull } from '../support/sweep';
import {
  eventually,
  hasNote,
  leaveNote,
  marks,
  noteAppears,
  sideBranches,
  subjects,
  tasksRun,
  taskWorld,
} from './fixtures';

const IDS = ['01', '02', '03'];

/** Each agent waits for its note. A check is known by the tasks in its files, and lasts until it has that note or `go`. */
function stackWorld({ hasHook = false, fails = 'none' } = {}) {
  const check = `#!/bin/sh
seen=$(ls | sed -n 's/^made-//p' | tr -d '\\n'); echo "$seen" >> "$NOTES/checks"; touch "$NOTES/checking-$seen"
[ -z "$seen" ] || until [ -e "$NOTES/go" ] || [ -e "$NOTES/go-$seen" ]; do sleep 0.1; done
case $seen in ${fails}) [ -e glue ] || { echo They need glue; exit 1; };; esac\n`;
  const world = taskWorld(IDS, { files: { 'check.sh': check } });
  // With a hook, each task is checked by itself before it sets out.
  if (hasHook) world.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
  const agent = world.agent(`touch "$NOTES/began-$RALPH_ITEM"; await_note finish-$RALPH_ITEM
    ls > "$NOTES/files-$RALPH_ITEM-$RALPH_VISIT"; [ $RALPH_VISIT = 1 ] || touch glue; touch made-$RALPH_ITEM; finish`);
  const engine = start(world, tasksRun(agent, './check.sh'));
  onTestFinished(async () => void (engine.child.kill('SIGKILL') && (await engine.done)));
  return { world, engine };
}

/** Lets the tasks finish one by one, until each is being checked on the one before. */
async function stackUp(world, below = '') {
  for (const [at, id] of IDS.entries()) {
    leaveNote(world, `finish-${id}`);
    await noteAppears(world, `checking-${below}${IDS.slice(0, at + 1).join('')}`);
  }
}

async function allBegun(world) {
  for (const id of IDS) await noteAppears(world, `began-${id}`);
}

/** The person's commit comes first, so that even the lowest has to be checked again. */
async function provenStack(options) {
  const { world, engine } = stackWorld({ ...options, hasHook: true });
  await allBegun(world);
  world.write({ 'made-00': '' });
  world.git('add', 'made-00');
  world.git('commit', '-qm', 'Mine');
  for (const id of IDS) leaveNote(world, `go-${id}`);
  await stackUp(world, '00');
  return { world, engine };
}

const checks = (world) => world.note('checks').split('\n').filter(Boolean);
const madeAt = (world, commit) =>
  world
    .git('ls-tree', '--name-only', commit)
    .match(/(?<=^made-)\d+/gm)
    .join('');

function expectEachProven(world) {
  const rulings = journalOf(world).flatMap(({ ruling }) => Object.values(ruling?.items ?? {}));
  const proofs = new Map(
    rulings.flatMap(({ set }) => (set?.proof?.commit ? [[set.proof.commit, set.proof.tree]] : [])),
  );
  const commits = world.git('log', '-3', '--format=%H %T').split('\n');
  expect([...proofs].map((each) => each.join(' ')).sort()).toEqual(commits.toSorted());
  for (const commit of commits) expect(checks(world)).toContain(madeAt(world, commit.split(' ')[0]));
  expect(world.git('log', '-3', '--format=%B').match(/^Ralph-Proof: checked/gm)).toHaveLength(3);
  expect([marks(world), sideBranches(world)]).toEqual(['xxx', []]);
}

test.runIf(isFull)('tasks that wait to land are checked at the same time, once each, and land in order', async () => {
  const { world, engine } = stackWorld();
  await allBegun(world);
  await stackUp(world);
  expect(subjects(world)).toEqual(['Start']);
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect(subjects(world)).toEqual(['Task 03', 'Task 02', 'Task 01', 'Start']);
  expect(checks(world)).toEqual(['01', '0102', '010203']);
  expectEachProven(world);
});

test('one that fails only on the task below is taken out, and hears of it once that has landed', async () => {
  const { world, engine } = await provenStack({ fails: '*0102*' });
  leaveNote(world, 'go-000102');
  await noteAppears(world, 'checking-000103');
  expect([world.turns().length, subjects(world)]).toEqual([3, ['Mine', 'Start']]);

  leaveNote(world, 'go-0001');
  await noteAppears(world, 'files-02-2');
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect(subjects(world)).toEqual(['Task 02', 'Task 03', 'Task 01', 'Mine', 'Start']);
  expect(world.note('prompt-02-2')).toMatch(/together with work that landed meanwhile.*They need glue/s);
  expect(world.note('files-02-2')).not.toContain('made-03');
  expect([world.turns().length, checks(world).filter((seen) => seen === '000102').length]).toEqual([4, 2]);
  expectEachProven(world);
});

test.runIf(isFull)('a failure on a task that never lands costs no try', async () => {
  const { world, engine } = await provenStack({ fails: '0001*' });
  leaveNote(world, 'go-000102');
  await noteAppears(world, 'checking-000103');
  leaveNote(world, 'go-000103');
  await eventually(() => journalOf(world).filter((event) => event.finding?.failure).length).toBe(2);
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect(world.turns().sort()).toEqual(['01', '01', '02', '03']);
  expectEachProven(world);
});

test.runIf(isFull).each([
  ['SIGKILL', 'checked', provenStack],
  ['SIGTERM', 'checked', provenStack],
  ['SIGKILL', 'unchecked', undefined],
  ['SIGTERM', 'unchecked', undefined],
])('after %s in a stack of %s work, each task has only its own, and lands once', async (signal, _, prepared) => {
  const { world, engine } = await (prepared ?? stackWorld)();
  if (!prepared) await allBegun(world).then(() => stackUp(world));
  engine.child.kill(signal);
  await engine.done;
  if (signal === 'SIGTERM') {
    const kept = sideBranches(world).filter((branch) => /-0\d$/.test(branch));
    expect(kept.map((branch) => madeAt(world, branch).replace(/^00/, ''))).toEqual(IDS);
  }

  leaveNote(world, 'go');
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect([world.turns().length, hasNote(world, 'files-01-2')]).toEqual([3, false]);
  expectEachProven(world);
});
