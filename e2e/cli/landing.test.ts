import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders, start } from '../support/cli';
import { sampled, sweep } from '../support/sweep';
import {
  hasNote,
  leaveNote,
  marks,
  noteAppears,
  sideBranches,
  subjects,
  tasksRun,
  taskWorld,
  worktrees,
} from './fixtures';

const WORK = 'echo $RALPH_ITEM > made-$RALPH_ITEM; finish';
/** Both start from the same commit, and the second finishes only once the first has landed. */
const IN_ORDER = `touch "$NOTES/began-$RALPH_ITEM"; await_note began-02
  [ $RALPH_ITEM = 01 ] || until git log main --format=%s | grep -q 'Task 01'; do sleep 0.05; done`;
const clash = (resolver) => `${IN_ORDER}
  if [ $RALPH_VISIT = 1 ]; then echo "from $RALPH_ITEM" > shared.txt; finish; else ${resolver}; fi`;
const twoTasks = (config = '') => taskWorld(['01', '02'], { config, files: { 'shared.txt': 'start\n' } });

test('two changes to one file both land, and are checked together', async () => {
  const world = twoTasks();
  const agent = world.agent(clash(`sed -i '/^[<=>]/d' shared.txt; finish Resolved`));
  expect((await run(world, tasksRun(agent, 'cat shared.txt > "$NOTES/checked"'))).code).toBe(0);
  expect(world.read('shared.txt')).toBe('from 02\nfrom 01\n');
  expect(world.note('checked')).toBe(world.read('shared.txt'));
  expect(world.note('prompt-02-2')).toMatch(/shared\.txt.*<<<<<<<.*from 01/s);
  expect(world.read('.ralph/reflections/02.md')).toContain('Did 02');
});

test('a conflict that is resolved in favour of the own side still lands', async () => {
  const world = twoTasks();
  expect((await run(world, tasksRun(world.agent(clash('git checkout -q --ours shared.txt; finish'))))).code).toBe(0);
  expect([world.read('shared.txt'), ...subjects(world).sort()]).toEqual(['from 02\n', 'Start', 'Task 01', 'Task 02']);
});

test.each(
  sampled([
    ['leaves the markers', 'finish'],
    ['commits the markers itself', 'git commit -qam Resolved; finish'],
    ['gives up', `report '{"status":"fail"}'`],
    ['aborts the merge', 'git merge --abort; finish'],
  ]),
)('a resolver that %s lands nothing, and its work stays on a branch', async (_, resolver) => {
  const world = twoTasks('maxRetries: 1');
  expect((await run(world, tasksRun(world.agent(clash(resolver))))).code).toBe(1);
  expect([marks(world), world.read('shared.txt')]).toEqual(['x!', 'from 01\n']);
  expect(world.git('show', `${sideBranches(world)[0]}:shared.txt`)).toBe('from 02');
  expect(world.git('log', '--all', '-p', '-m')).not.toContain('<<<<<<<');

  world.agent(clash(`sed -i '/^[<=>]/d' shared.txt; finish`));
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect(world.read('shared.txt')).toBe('from 02\nfrom 01\n');
});

test('changes that pass alone and fail together do not land until they pass', async () => {
  const world = twoTasks();
  const check = 'if [ -e made-01 ] && [ -e made-02 ] && [ ! -e glue ]; then echo "They need glue"; exit 1; fi';
  const agent = world.agent(
    `${IN_ORDER}\n[ $RALPH_VISIT = 2 ] && git ls-tree --name-only main > "$NOTES/on-main" && touch glue; ${WORK}`,
  );
  expect((await run(world, tasksRun(agent, check))).code).toBe(0);
  expect(world.note('prompt-02-2')).toContain('They need glue');
  expect(world.note('on-main')).not.toContain('made-02');
  expect(world.git('ls-files')).toContain('glue\nmade-01\nmade-02');
});

test("landing waits for the person's uncommitted edit, and other tasks land around it", async () => {
  const world = twoTasks();
  world.write({ 'shared.txt': 'mine\n', 'README.md': 'staged\n', 'scratch.txt': 'mine\n' });
  world.git('add', 'README.md');
  world.git('config', 'merge.autoStash', 'true');
  const agent = world.agent(`[ $RALPH_ITEM = 01 ] && echo agent > shared.txt; ${WORK}`);
  expect(await run(world, tasksRun(agent))).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/your own changes.*shared\.txt/s),
  });
  expect(world.git('status', '--porcelain')).toBe('M  README.md\n M shared.txt\n M tasks.md\n?? scratch.txt');
  expect([world.read('shared.txt'), marks(world), world.git('show', `${sideBranches(world).at(-1)}:made-01`)]).toEqual([
    'mine\n',
    ' x',
    '01',
  ]);

  world.git('checkout', 'shared.txt');
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect([world.read('shared.txt'), world.turns().length]).toEqual(['agent\n', 2]);
});

test('a commit that the person makes during the last check is merged and checked too', async () => {
  const world = taskWorld(['01']);
  const check =
    'ls > "$NOTES/checked"; [ -e mine-1 ] || exit 0; touch "$NOTES/rechecking"; until [ -e "$NOTES/go" ]; do sleep 0.05; done';
  const engine = start(world, tasksRun(world.agent(`touch "$NOTES/began"; await_note mine; ${WORK}`), check));
  const commitMine = (name) => {
    world.write({ [name]: '' });
    world.git('add', name);
    world.git('commit', '-qm', name);
  };
  await noteAppears(world, 'began');
  commitMine('mine-1');
  leaveNote(world, 'mine');
  await noteAppears(world, 'rechecking');
  commitMine('mine-2');
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect(subjects(world).sort()).toEqual(['Start', 'Task 01', 'mine-1', 'mine-2']);
  expect(world.note('checked')).toContain('made-01\nmine-1\nmine-2');
});

test('after the person switches branch, work lands on the one that the run began on, and the new one is untouched', async () => {
  const world = taskWorld(['01']);
  const engine = start(world, tasksRun(world.agent(`touch "$NOTES/began"; await_note go; ${WORK}`)));
  await noteAppears(world, 'began');
  world.git('switch', '-qc', 'experiment');
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect([subjects(world), world.git('show', 'main:made-01'), existsSync(join(world.project, 'made-01'))]).toEqual([
    ['Start'],
    '01',
    false,
  ]);
});

test('a commit hook runs in worktrees too, and work that it refuses is kept', async () => {
  const world = taskWorld(['01'], { config: 'maxRetries: 1' });
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho "No commits on Fridays"; exit 1\n' });
  expect((await run(world, tasksRun(world.agent(WORK)))).code).toBe(1);
  expect(world.note('prompt-01-2')).toContain('No commits on Fridays');
  expect([subjects(world), world.git('show', `${sideBranches(world)[0]}:made-01`)]).toEqual([['Start'], '01']);
});

test("work is delivered to another of the person's worktrees if that is where they have the branch", async () => {
  const world = taskWorld(['01']);
  const engine = start(world, tasksRun(world.agent(`touch "$NOTES/began"; await_note go; ${WORK}`)));
  await noteAppears(world, 'began');
  const theirs = join(world.dir, 'their-worktree');
  world.git('switch', '-qc', 'experiment');
  world.git('worktree', 'add', '-q', theirs, 'main');
  leaveNote(world, 'go');
  expect((await engine.done).code).toBe(0);
  expect([readFileSync(join(theirs, 'made-01'), 'utf8'), world.git('-C', theirs, 'status', '--porcelain')]).toEqual([
    '01\n',
    '',
  ]);
});

test('a stop puts unfinished work on its branch', async () => {
  const world = taskWorld(['01']);
  const engine = start(world, tasksRun(world.agent('echo half > half; touch "$NOTES/began"; sleep 600')));
  await noteAppears(world, 'began');
  engine.child.kill('SIGTERM');
  expect((await engine.done).code).toBe(1);
  expect([world.git('show', `${sideBranches(world)[0]}:half`), worktrees(world), marks(world)]).toEqual([
    'half',
    0,
    ' ',
  ]);
});

test.each(
  sampled([
    ['its worktree', ['../../worktrees'], 1],
    ["the run's store too", ['../../worktrees', 'objects'], 2],
  ]),
)('when %s has vanished, the work is restored or done again, not passed', async (_, gone, turns) => {
  const world = taskWorld(['01']);
  const engine = start(
    world,
    tasksRun(
      world.agent(WORK),
      '[ -e made-01 ] || exit 1; touch "$NOTES/checking"; until [ -e "$NOTES/go" ]; do sleep 0.05; done',
    ),
  );
  await noteAppears(world, 'checking');
  engine.child.kill('SIGKILL');
  await engine.done;
  for (const path of gone) rmSync(join(runFolders(world)[0], path), { recursive: true, maxRetries: 5 });
  leaveNote(world, 'go');
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect([world.read('made-01'), world.turns().length]).toEqual(['01\n', turns]);
});

/** The environment in which git is a script, in which `$GIT` is the real one. */
function withStandInGit(world, script) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { env: world.env, encoding: 'utf8' }).trim();
  world.write({ 'bin/git': `#!/bin/sh\nGIT=${git}\n${script}\nexec $GIT "$@"\n` }, world.dir);
  return { env: { PATH: `${join(world.dir, 'bin')}:${world.env.PATH}` } };
}

test('marks that a kill kept from the file are written before the run ends, and nothing staged is left', async () => {
  const world = twoTasks();
  await run(world, tasksRun(world.agent(WORK)));
  const journal = join(runFolders(world)[0], 'journal.jsonl');
  const lines = readFileSync(journal, 'utf8')
    .replace(/.*"(run-halted|items-ticked)".*\n/g, '')
    .split('\n');
  writeFileSync(journal, lines.map((line, seq) => line.replace(/^\{"seq":\d+/, `{"seq":${seq}`)).join('\n'));
  world.git('checkout', 'tasks.md');
  world.write({ 'tasks.md.tmp-ralph': '- [x', '.ralph/progress.json.tmp-ralph': '{' });

  const watched = withStandInGit(
    world,
    `grep -q run-halted "${journal}" || cp "${world.project}/tasks.md" "$NOTES/before-the-end"`,
  );
  expect((await run(world, ['tasks', 'resume'], watched)).code).toBe(0);
  expect([marks(world), world.note('before-the-end'), world.turns().length]).toEqual(['xx', world.read('tasks.md'), 2]);
  expect(world.git('status', '--porcelain')).toBe(' M tasks.md');
  expect(world.git('ls-files', '--others', '*.tmp-ralph')).toBe('');
});

// A stand-in for git kills the engine just before, or just after, the real one runs a given command, once that many tasks are on main.
const STEPS = {
  'filling a worktree': '*read-tree\\ --reset*,0',
  "taking a turn's files": '*write-tree*,1',
  committing: '*commit-tree\\ -p*,1',
  'replaying the commit': '*fast-import*,1',
  'publishing it': '*unpack-objects*,1',
  "changing the person's files": '*read-tree\\ -m*,1',
  "moving the person's branch": '*update-ref\\ -m*,1',
  "deleting the run's branch": '*update-ref\\ --stdin*,2',
};

const MOMENTS = sweep({ full: ['before', 'after'], sample: ['after'] });

test.each(sampled(Object.keys(STEPS).flatMap((step) => MOMENTS.map((when) => [when, step]))))(
  'a kill %s %s loses nothing, and lands nothing twice',
  async (when, step) => {
    const world = twoTasks();
    const kill =
      when === 'after'
        ? '$GIT "$@"; code=$?; kill -9 $(cat "$NOTES/engine"); exit $code'
        : 'kill -9 $(cat "$NOTES/engine")';
    const trap = `case "$*,$(grep -c 'Ralph Studio: ' "${world.project}/.git/logs/refs/heads/main")" in ${STEPS[step]}) mkdir "$NOTES/killed" 2>/dev/null && { ${kill}; };; esac`;
    const check = 'ls > "$NOTES/checked-$RALPH_ITEM"';
    const agent = world.agent(`${IN_ORDER}\n${WORK}`);

    const engine = start(world, tasksRun(agent, check), withStandInGit(world, trap));
    writeFileSync(join(world.notes, 'engine'), String(engine.child.pid));
    expect((await engine.done).code).toBe(null);
    expect(hasNote(world, 'killed')).toBe(true);

    expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
    expect([world.read('made-01'), world.read('made-02')]).toEqual(['01\n', '02\n']);
    expect(world.note('checked-02')).toContain('made-01\nmade-02');
    expect(subjects(world).sort()).toEqual(['Start', 'Task 01', 'Task 02']);
    expect(journalOf(world).flatMap((event) => event.landing?.commits ?? [])).toHaveLength(2);
    expect([marks(world), world.git('for-each-ref', '--format=%(refname)')]).toEqual(['xx', 'refs/heads/main']);
    expect(world.git('status', '--porcelain')).toBe(' M tasks.md');
  },
);
