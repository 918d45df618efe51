// The person goes on working in their folder, and nothing of theirs moves.
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders, start } from '../support/cli';
import { isFull, sampled } from '../support/sweep';
import { BROKEN_SUM } from '../support/world';
import { loop, pausedLoop, refsOf, shown } from './delivery';
import {
  eventually,
  leaveNote,
  MEND_SUM,
  makeWorld,
  marks,
  noteAppears,
  sideBranches,
  subjects,
  tasksRun,
  taskWorld,
} from './fixtures';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const everything = (world) => world.git('log', '--all', '-p');

test('an edit made during a loop stays uncommitted, also through an undo', async () => {
  const world = makeWorld(BROKEN_SUM);
  const engine = await pausedLoop(world);
  world.write({ 'README.md': 'my line\n', 'new.txt': 'my line\n' });
  expect((await engine.finish()).code).toBe(0);
  expect([shown(world), world.git('status', '--porcelain')]).toEqual(['sum.js', ' M README.md\n?? new.txt']);
  expect(refsOf(world)).toEqual(['refs/heads/main']);

  expect(await run(world, ['undo'])).toMatchObject({ code: 0, stdout: expect.stringContaining('is undone') });
  expect([world.read('sum.js'), world.read('README.md'), world.read('new.txt')]).toEqual([
    BROKEN_SUM['sum.js'],
    'my line\n',
    'my line\n',
  ]);
  expect(everything(world)).not.toContain('my line');
  expect(await run(world, ['undo'])).toMatchObject({ code: 2, stderr: expect.stringContaining('undone already') });
});

test('the agent and the checks see uncommitted edits, which enter no commit', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'test.js': '', 'gone.txt': 'x\n', 'staged.txt': 'a\n' });
  world.write({
    'test.js': "require('./my new test');\n",
    'my new test.js': BROKEN_SUM['test.js'],
    'staged.txt': 'mine\n',
  });
  world.git('add', 'staged.txt');
  rmSync(join(world.project, 'gone.txt'));
  const before = world.git('status', '--porcelain');
  const script = `cat staged.txt gone.txt > "$NOTES/seen"; [ $RALPH_VISIT = 2 ] && ${MEND_SUM}`;
  expect((await run(world, loop(world, script))).code).toBe(0);
  expect([world.note('seen'), world.turns().length]).toEqual(['mine\n', 2]);
  expect([shown(world), world.git('status', '--porcelain')]).toEqual(['sum.js', before]);
});

test('nothing that an agent does with git or rm reaches the folder, and its own commits are folded into one', async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'data/\n' });
  world.write({ 'README.md': 'stashed\n' });
  world.git('stash', '-q');
  world.git('branch', 'keep');
  world.write({ 'README.md': 'mine\n', 'notes.txt': 'mine\n', 'data/precious': 'mine\n' });
  const look = () => [
    world.git('stash', 'list'),
    world.git('status', '--porcelain', '--ignored'),
    world.read('.git/config'),
    world.read('data/precious'),
  ];
  const before = look();
  const script = `git stash pop; git stash clear; git stash -u; git branch -D keep; git config user.name Agent
    git reset -q --hard; git clean -fdxq; rm -rf data; git gc -q --prune=now
    touch one; git add -A; git commit -qm One; git switch -qc other; ${MEND_SUM}; git commit -qam Two; touch three`;
  expect(
    (await run(world, loop(world, script, '--verify-command', 'node test.js && test -e data/precious'))).code,
  ).toBe(0);
  expect([subjects(world), shown(world)]).toEqual([['Fix add', 'Start'], 'one\nsum.js\nthree']);
  expect(look()).toEqual(before);
  expect(refsOf(world)).toEqual(['refs/heads/keep', 'refs/heads/main', 'refs/stash']);
});

test("an agent that resets or stashes the person's new test away is still held to it", async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'test.js': '' });
  world.write({ 'test.js': BROKEN_SUM['test.js'] });
  const script = `git log -1 --format=%s > "$NOTES/head"; git stash -q; touch new; [ $RALPH_VISIT = 2 ] && ${MEND_SUM}`;
  expect(await run(world, loop(world, script))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('They were put back'),
  });
  expect([world.note('head'), world.turns().length, shown(world)]).toEqual(['Start\n', 2, 'new\nsum.js']);
});

test('edits that a killed agent had reset, and that the person has committed since, are not taken out again', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'README.md': 'my line\n', 'new.txt': 'my line\n' });
  const script = `[ -e "$NOTES/reset" ] || { git reset -q --hard; git clean -qf; touch "$NOTES/reset"; sleep 600; }`;
  const engine = start(world, loop(world, `${script}; ${MEND_SUM}`));
  await noteAppears(world, 'reset');
  engine.child.kill('SIGKILL');
  await engine.done;
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect([shown(world), world.read('README.md'), world.read('new.txt')]).toEqual(['sum.js', 'my line\n', 'my line\n']);
});

test("an agent that resets its copy to an earlier commit does not take the person's commit back", async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'mine.txt': 'mine\n' });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  expect((await run(world, loop(world, `git reset -q --hard HEAD~; ${MEND_SUM}`))).code).toBe(0);
  expect([shown(world), world.read('mine.txt')]).toEqual(['sum.js', 'mine\n']);
});

test.each(['before', 'during'])(
  'edits made %s the run to a file that the task changes stay on top, staged or not',
  async (when) => {
    const world = makeWorld({ ...BROKEN_SUM, lines: LINES });
    const edit = () => {
      world.write({ lines: LINES.replace('1', 'staged') });
      world.git('add', 'lines');
      world.write({ lines: LINES.replace('1', 'staged').replace('5', 'unstaged') });
    };
    if (when === 'before') edit();
    const engine = await pausedLoop(world, `${MEND_SUM}; sed -i s/9/agent/ lines`);
    if (when === 'during') edit();
    expect((await engine.finish()).code).toBe(0);
    const committed = LINES.replace('9', 'agent');
    const versions = () => [
      `${world.git('show', 'HEAD:lines')}\n`,
      `${world.git('show', ':lines')}\n`,
      world.read('lines'),
    ];
    const over = (text) => [text, text.replace('1', 'staged'), text.replace('1', 'staged').replace('5', 'unstaged')];
    expect(versions()).toEqual(over(committed));
    world.git('fsck', '--strict');

    expect((await run(world, ['undo'])).code).toBe(0);
    expect(versions()).toEqual(over(LINES));
  },
);

test('an edit follows a file that the task renames', async () => {
  const world = makeWorld({ ...BROKEN_SUM, lines: LINES });
  world.write({ lines: LINES.replace('1', 'mine') });
  expect((await run(world, loop(world, `${MEND_SUM}; mv lines moved`))).code).toBe(0);
  expect([world.git('status', '--porcelain'), world.read('moved')]).toEqual([' M moved', LINES.replace('1', 'mine')]);
  expect(everything(world)).not.toContain('mine');
});

test.each([
  ["the person's", '1', { lines: LINES.replace('1', 'mine').replace('9', 'agent') }],
  ["the task's", '2', { lines: LINES.replace(/[19]/g, 'agent'), 'lines.mine': LINES.replace('1', 'mine') }],
])('where both change a line during the run, delivery waits, and taking %s loses neither', async (_, choice, files) => {
  const world = makeWorld({ ...BROKEN_SUM, lines: LINES });
  const engine = await pausedLoop(world, `${MEND_SUM}; sed -i s/[19]/agent/ lines`);
  world.write({ lines: LINES.replace('1', 'mine') });
  const { code, stdout } = await engine.finish();
  expect([code, subjects(world), world.git('status', '--porcelain')]).toEqual([3, ['Start'], ' M lines']);
  expect(world.git('show', `${JSON.parse(stdout).branch}:sum.js`)).toContain('a + b');
  expect((await run(world, ['resume'])).code).toBe(3);
  expect((await run(world, ['resume', '--answer', 'yes'])).code).toBe(2);

  expect((await run(world, ['resume', '--choose', choice])).code).toBe(0);
  for (const [name, text] of Object.entries(files)) expect(world.read(name)).toBe(text);
  expect([world.git('show', 'HEAD:lines'), world.turns().length]).toEqual([LINES.replace(/[19]/g, 'agent').trim(), 1]);
  expect(refsOf(world)).toEqual(['refs/heads/main']);
});

test.each([
  ['an ignored file', 'local.txt', { '.gitignore': 'local.txt\n' }, 'echo agent > local.txt; : > .gitignore'],
  ['an untracked file', 'local.txt', {}, 'echo agent > local.txt'],
])('%s that the person makes where the task adds one is not written over', async (_, name, files, script) => {
  const world = makeWorld({ ...BROKEN_SUM, ...files });
  const engine = await pausedLoop(world, `${MEND_SUM}; ${script}`);
  world.write({ [name]: 'mine\n' });
  expect([(await engine.finish()).code, world.read(name), subjects(world)]).toEqual([3, 'mine\n', ['Start']]);
});

test('a file that the person has deleted is not brought back unasked', async () => {
  const world = makeWorld(BROKEN_SUM);
  const engine = await pausedLoop(world);
  rmSync(join(world.project, 'sum.js'));
  expect((await engine.finish()).code).toBe(3);
  expect((await run(world, ['resume', '--choose', '1'])).code).toBe(0);
  expect([world.git('status', '--porcelain'), subjects(world)]).toEqual([' D sum.js', ['Fix add', 'Start']]);
});

test.runIf(isFull)(
  'work that builds on uncommitted lines enters no ref until the person lets those in, as a commit of their own',
  async () => {
    const world = makeWorld(BROKEN_SUM);
    world.write({ 'draft.txt': 'my idea\n', 'README.md': 'other edit\n' });
    expect(await run(world, loop(world, `${MEND_SUM}; echo finished >> draft.txt`))).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/your own changes.*draft\.txt.*1\. Save my changes/s),
    });
    expect(everything(world)).not.toContain('my idea');

    expect((await run(world, ['resume', '--choose', '1'])).code).toBe(0);
    expect(subjects(world)).toEqual(['Fix add', 'Save my uncommitted changes', 'Start']);
    expect([world.read('draft.txt'), world.git('status', '--porcelain')]).toEqual([
      'my idea\nfinished\n',
      ' M README.md',
    ]);
    expect((await run(world, ['undo'])).code).toBe(0);
    expect(world.read('draft.txt')).toBe('my idea\n');
  },
);

test.each(
  sampled([
    [['--choose', '2'], 'my idea\nfinished\n', ['draft.txt.mine'], 1],
    [['--refuse'], 'my idea\n', ['draft.txt'], 2],
  ]),
)('such work can also be taken as it is, or sent back: %j', async (answer, draft, untracked, turns) => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'draft.txt': 'my idea\n' });
  await run(
    world,
    loop(world, `${MEND_SUM}; echo 'my idea' > draft.txt; [ $RALPH_VISIT = 2 ] || echo finished >> draft.txt`),
  );
  expect((await run(world, ['resume', ...answer])).code).toBe(0);
  expect([world.read('draft.txt'), world.read(untracked[0]), world.turns().length]).toEqual([
    draft,
    'my idea\n',
    turns,
  ]);
  expect([subjects(world), world.git('status', '--porcelain')]).toEqual([['Fix add', 'Start'], `?? ${untracked[0]}`]);
});

test.runIf(isFull)("moving the person's new file does not get it committed unasked", async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'draft.txt': 'my idea\n' });
  expect((await run(world, loop(world, `${MEND_SUM}; mv draft.txt final.txt`))).code).toBe(3);
  expect(everything(world)).not.toContain('my idea');
  expect((await run(world, ['resume', '--choose', '1'])).code).toBe(0);
  expect([world.read('final.txt'), world.git('status', '--porcelain')]).toEqual(['my idea\n', '']);
});

test.runIf(isFull)('such work goes on by itself once the person has committed those lines', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'draft.txt': 'my idea\n' });
  await run(world, loop(world, `${MEND_SUM}; echo finished >> draft.txt`));
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect([subjects(world), world.read('draft.txt'), world.turns().length]).toEqual([
    ['Fix add', 'Mine', 'Start'],
    'my idea\nfinished\n',
    1,
  ]);
});

function beginMerge(world) {
  world.git('switch', '-qc', 'other');
  world.write({ 'README.md': 'other\n' });
  world.git('commit', '-qm', 'Other', 'README.md');
  world.git('switch', '-q', 'main');
  world.write({ 'README.md': 'main\n' });
  world.git('commit', '-qm', 'Main', 'README.md');
  expect(() => world.git('merge', 'other')).toThrow();
}

test("during the person's merge the tasks go on, on the run's branch, and are added once it is over", async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  beginMerge(world);
  const [conflicted, agent] = [
    world.read('README.md'),
    world.agent('cat README.md > "$NOTES/seen"; touch made-$RALPH_ITEM; finish'),
  ];
  const { code, stdout } = await run(world, [...tasksRun(agent), '--json']);
  expect([code, world.read('README.md'), world.note('seen')]).toEqual([3, conflicted, 'main\n']);
  expect(world.git('log', '--format=%s', JSON.parse(stdout).branch)).toBe('Task 02\nTask 01\nMain\nStart');
  expect([subjects(world), existsSync(join(world.project, '.git/MERGE_HEAD'))]).toEqual([['Main', 'Start'], true]);

  world.write({ 'README.md': 'both\n' });
  world.git('add', 'README.md');
  world.git('commit', '-qm', 'Merged');
  expect((await run(world, ['resume'])).code).toBe(0);
  expect(world.git('log', '--first-parent', '--format=%s')).toBe('Task 02\nTask 01\nMerged\nMain\nStart');
  expect([world.turns(), marks(world), sideBranches(world)]).toEqual([['01', '02'], 'xx', []]);
});

test.each(
  sampled([
    ['amends', ['commit', '-q', '--allow-empty', '--amend', '-m', 'Amended'], ['Fix add', 'Amended', 'Start']],
    ['resets away', ['reset', '-q', '--hard', 'HEAD~'], ['Fix add', 'Start']],
  ]),
)('a commit that the person %s does not come back, and the work is checked again', async (_, command, history) => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'README.md': 'regretted\n' });
  world.git('commit', '-qam', 'Regretted');
  const engine = await pausedLoop(world, MEND_SUM, '--verify-command', 'cat README.md >> "$NOTES/checked"');
  world.write({ 'README.md': 'A project\n' });
  world.git('add', 'README.md');
  world.git(...command);
  expect((await engine.finish()).code).toBe(0);
  expect([subjects(world), world.note('checked')]).toEqual([history, 'regretted\nregretted\nA project\n']);
  expect(everything(world)).not.toContain('regretted');
});

test.each(
  sampled([
    ['1', { feature: 'Fix add\nMoved\nStart', main: 'Start' }],
    ['2', { feature: 'Moved\nStart', main: 'Fix add\nStart' }],
    ['3', { feature: 'Moved\nStart', main: 'Start' }],
  ]),
)(
  'someone who has left the branch and moved it back is asked where the work goes, and picks %s',
  async (choice, logs) => {
    const world = makeWorld(BROKEN_SUM);
    world.git('commit', '-q', '--allow-empty', '-m', 'Moved');
    await run(world, loop(world, `[ $RALPH_VISIT = 2 ] && ${MEND_SUM}`, '--max-iterations', '1'));
    world.git('switch', '-qc', 'feature');
    world.git('branch', '-f', 'main', 'HEAD~');
    expect(await run(world, ['resume'])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('You have left main'),
    });
    const { code, stdout } = await run(world, ['resume', '--choose', choice, '--json']);
    expect(code).toBe(0);
    for (const [branch, log] of Object.entries(logs)) expect(world.git('log', '--format=%s', branch)).toBe(log);
    expect(world.git('show', `${JSON.parse(stdout).branch}:sum.js`)).toContain('a + b');
  },
);

test("an editor's lock on the index is waited out", async () => {
  const world = makeWorld(BROKEN_SUM);
  const engine = await pausedLoop(world);
  world.write({ '.git/index.lock': '' });
  leaveNote(world, 'go');
  await eventually(() => journalOf(world).at(-1).step?.kind).toBe('land');
  await sleep(500);
  expect(subjects(world)).toEqual(['Start']);
  rmSync(join(world.project, '.git/index.lock'));
  expect([(await engine.finish()).code, subjects(world)]).toEqual([0, ['Fix add', 'Start']]);
});

test.each(
  sampled([
    ['waits for an answer', `report '{"status":"question","question":"Which?"}'; exit`],
    ['was killed', 'touch "$NOTES/began"; sleep 600'],
  ]),
)('a second run sees nothing of one that %s, which keeps its work', async (how, halt) => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'dist/\n' });
  const first = start(world, loop(world, `[ -e half ] || { ${MEND_SUM}; mkdir dist; touch half dist/left; ${halt}; }`));
  if (how === 'was killed') {
    await eventually(() => readdirSync(world.notes)).toContain('began');
    first.child.kill('SIGKILL');
  }
  await first.done;
  const own = basename(runFolders(world)[0]);
  const second = [
    'loop',
    'Look',
    '--max-iterations',
    '1',
    '--agent-command',
    world.agent('ls > "$NOTES/seen"; finish', 'other.sh'),
  ];
  expect((await run(world, second)).code).toBe(1);
  expect(world.note('seen')).not.toMatch(/half|dist/);

  expect((await run(world, ['resume', own, ...(how === 'was killed' ? [] : ['--answer', 'This'])])).code).toBe(0);
  expect(shown(world)).toBe('half\nsum.js');
});

test.runIf(isFull)('an unticked task runs again, and a failed one only when asked', async () => {
  const world = taskWorld(['01', '02'], { config: 'maxRetries: 0' });
  const agent = world.agent('echo more >> made-$RALPH_ITEM; finish');
  expect((await run(world, tasksRun(agent, '[ $RALPH_ITEM = 01 ]'))).code).toBe(1);
  world.write({ 'tasks.md': world.read('tasks.md').replace('[x]', '[ ]') });
  expect((await run(world, ['tasks', 'resume'])).code).toBe(1);
  expect([world.turns().sort(), marks(world), world.read('made-01')]).toEqual([
    ['01', '01', '02'],
    'x!',
    'more\nmore\n',
  ]);

  await run(world, ['tasks', 'resume']);
  expect(world.turns().sort()).toEqual(['01', '01', '02', '02']);
});

test('ticks that a stash has taken along are not taken for unticked', async () => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  await run(world, tasksRun(world.agent('echo more >> made-$RALPH_ITEM; finish'), 'true', 'next'));
  world.git('stash', '-q');
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect([world.turns(), marks(world)]).toEqual([['01', '02'], 'xx']);
});

test.each(
  sampled([
    ['a stash', ['stash -q']],
    ['another branch', ['switch -qc side', 'commit -qam Ticks', 'switch -q main']],
  ]),
)('ticks that are in %s are not taken for unticked once the file has been written again', async (_, commands) => {
  const world = taskWorld(['01', '02'], { arrows: '1 -> 2' });
  await run(world, tasksRun(world.agent('echo more >> made-$RALPH_ITEM; finish'), 'true', 'next'));
  for (const command of commands) world.git(...command.split(' '));
  world.write({ 'tasks.md': world.read('tasks.md').replace('# Plan', '# The plan') });
  const later = new Date(Date.now() + 5000);
  utimesSync(join(world.project, 'tasks.md'), later, later);
  expect((await run(world, ['tasks', 'resume'])).code).toBe(0);
  expect([world.turns(), marks(world)]).toEqual([['01', '02'], 'xx']);
});
