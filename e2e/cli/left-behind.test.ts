// What a process leaves where it may write never makes the engine run a program, or read or write elsewhere.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeEvents } from '../../src/main/agents/shared/hook-events';
import { FlowBackup } from '../../src/main/engine/flow-backup';
import { watchTests } from '../../src/main/proof/runners';
import { FINDINGS_FILE } from '../../src/main/proof/runners/hook/protocol';
import { mirrorBranch } from '../../src/main/workspace/own-repository';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { loop, shown } from './delivery';
import { hasNote, MEND_SUM, makeWorld, noteAppears } from './fixtures';

const CHECK = ['--verify-command', 'true'];
const FILTER = 'touch $NOTES/ran; cat';
/** Gives a repository a filter for every file, which leaves the note `ran`. */
const arm = (folder = '.git') =>
  `mkdir -p ${folder}/info; echo '* filter=f' > ${folder}/info/attributes
  for way in clean smudge; do git config -f ${folder}/config filter.f.$way '${FILTER}'; done`;
const STASH = `${MEND_SUM}; git stash -q`;
const COMMIT = 'git -c user.name=A -c user.email=a@b commit -qm One';

test.each([
  ['settings', `${STASH}; ${arm()}`],
  [
    'a commondir',
    `${STASH}; cp -r .git "$NOTES/other"; ${arm('"$NOTES/other"')}; echo "$NOTES/other" > .git/commondir`,
  ],
  [
    'a link for a file that git writes',
    `git switch -qc fix; ${MEND_SUM}; git commit -qam Fix; git switch -q -; ln -s "$NOTES/ran" .git/SQUASH_MSG`,
  ],
  ['a pipe for its head', `${MEND_SUM}; rm .git/HEAD; mkfifo .git/HEAD`],
])("the work lands and nothing else happens where the agent's repository has %s", async (_, script) => {
  const world = makeWorld(BROKEN_SUM);
  const { code } = await run(world, loop(world, script, ...CHECK));
  expect([hasNote(world, 'ran'), code, shown(world)]).toEqual([false, 0, 'sum.js']);
});

test("a .git that has become a link does not lead the engine to the person's repository", async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'README.md': 'stashed\n' });
  const script = `git -C "${world.project}" stash -q; rm -rf .git; ln -s "${world.project}/.git" .git; git checkout -q .`;
  await run(world, loop(world, script, ...CHECK, '--max-iterations', '1'));
  expect(world.git('stash', 'list')).toContain('stash@{0}');
});

test("a submodule's settings are not run by the live changes, after a crash, or by the next run", async () => {
  const [world, library] = [makeWorld(BROKEN_SUM), makeWorld({ 'lib.js': 'one\n' })];
  world.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.project, 'lib');
  world.git('commit', '-qm', 'Add the library');
  const inner = `git init -q inner; cd inner; echo one > a; git add a; ${COMMIT}; cd ..; git add inner`;
  const script = `${MEND_SUM}; cd lib; ${inner}; ${arm()}; ${arm('inner/.git')}; echo two | tee lib.js > inner/a`;
  const engine = start(world, loop(world, `${script}; touch "$NOTES/armed"; await_note never`, ...CHECK));
  await noteAppears(world, 'armed');
  const journal = journalOf(world);
  const asked = { project: world.project, run: runFolders(world)[0].split('/').at(-1) };
  const files = await connect(world).changes.files({ ...asked, item: journal.find((event) => event.item).item });
  engine.child.kill('SIGKILL');
  await engine.done;
  expect([files.map(({ path }) => path), hasNote(world, 'ran')]).toEqual([['sum.js'], false]);

  // A check arms the submodule of the checks' own worktree, which is then used again.
  const check = `grep one lib/lib.js && cd lib && ${arm().replace('\n', ';')}; echo two > lib.js`;
  const { code } = await run(world, loop(world, 'touch x', '--verify-command', check));
  expect([hasNote(world, 'ran'), code]).toEqual([false, 0]);
});

test("a crashed run's agent is ended before its worktree is looked at", async () => {
  const world = makeWorld(BROKEN_SUM);
  const script = `trap '' TERM HUP; echo $$ > "$NOTES/pid"; touch half "$NOTES/began"; await_note never`;
  const engine = start(world, loop(world, script, ...CHECK));
  await noteAppears(world, 'began');
  engine.child.kill('SIGKILL');
  await engine.done;
  await connect(world).worktrees.clear({ project: world.project });
  expect(isAlive(world.note('pid').trim())).toBe(false);
});

test('left-out files are not written through a link that an earlier turn left out', async () => {
  const world = makeWorld({ ...BROKEN_SUM, '.gitignore': 'local\n' });
  mkdirSync(join(world.notes, 'outside'));
  const script = `if [ $RALPH_VISIT = 1 ]; then ln -s "$NOTES/outside" local; touch a
    else rm -f local; mkdir local; echo x > local/file; ${MEND_SUM}; fi`;
  const { output } = await run(world, loop(world, script, '--verify-command', 'node test.js'));
  expect([readdirSync(join(world.notes, 'outside')), output]).toEqual([[], expect.stringContaining('local/file')]);
});

test('a result that is a link is not read', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ private: '{"status": "done", "summary": "Words from outside"}' }, world.notes);
  const agent = world.agent(`${MEND_SUM}; ln -s "$NOTES/private" "$RALPH_RESULT"`);
  await run(world, ['loop', 'Fix add', '--agent-command', agent, ...CHECK, '--max-iterations', '1']);
  const journal = JSON.stringify(journalOf(world));
  expect([journal.includes('from outside'), journal.includes('wrote no result file')]).toEqual([false, true]);
});

test("in place, what a turn or a check adds to redirect the person's repository is removed", async () => {
  const world = makeWorld(BROKEN_SUM);
  const script = `${MEND_SUM}; cp -r .git "$NOTES/other"; ${arm('"$NOTES/other"')}; echo "$NOTES/other" > .git/commondir`;
  const { code } = await run(
    world,
    loop(world, script, '--in-place', '--verify-command', 'touch .git/config.worktree'),
  );
  const left = ['commondir', 'config.worktree'].filter((name) => existsSync(join(world.project, '.git', name)));
  expect([code, left, hasNote(world, 'ran')]).toEqual([0, [], false]);
});

test("another task's landing is not written through a link in a worktree's refs", () => {
  const world = makeWorld({ '.git/HEAD': 'ref: refs/heads/task\n' }, { git: false });
  const seat = { home: world.dir, root: world.project };
  mirrorBranch(seat, 'main', 'abc');
  expect(world.read('.git/refs/heads/main')).toBe('abc\n');
  rmSync(join(world.project, '.git/refs'), { recursive: true });
  symlinkSync(world.notes, join(world.project, '.git/refs'));
  mirrorBranch(seat, 'main', 'abc');
  expect(readdirSync(world.notes)).toEqual([]);
});

test("links and pipes among a hook's events are dropped", () => {
  const world = makeWorld({ 'a.json': '"own"' }, { git: false });
  world.write({ private: '"outside"' }, world.notes);
  symlinkSync(join(world.notes, 'private'), join(world.project, 'b.json'));
  expect(takeEvents(world.project)).toEqual(['own']);
  execFileSync('mkfifo', [join(world.project, 'c.json')]);
  expect([takeEvents(world.project), readdirSync(world.project)]).toEqual([[], ['README.md']]);
});

test("a check's findings are not waited for in a pipe, and its JUnit file is not read through a link to elsewhere", async () => {
  const world = makeWorld({}, { git: false });
  const [root, folder] = [world.project, world.notes];
  const watch = watchTests({ root, cwd: root, folder, env: world.env, command: 'true', junit: 'reports/out.xml' });
  rmSync(join(folder, FINDINGS_FILE), { force: true });
  execFileSync('mkfifo', [join(folder, FINDINGS_FILE)]);
  world.write({ 'out.xml': '<testsuite><testcase name="outside"/></testsuite>' }, world.dir);
  symlinkSync(world.dir, join(root, 'reports'));
  await expect(watch.read()).rejects.toThrow('lies outside the project');
});

test("a flow's file is not put back from where a link led", () => {
  const world = makeWorld({ 'flow/ralphflow.yaml': 'own' }, { git: false });
  const file = join(world.project, 'flow/ralphflow.yaml');
  const backup = new FlowBackup({ project: world.project, flow: { folder: 'flow', loops: [] } }, world.data);
  world.write({ private: 'outside' }, world.notes);
  for (const change of [
    () => rmSync(file),
    () => symlinkSync(join(world.notes, 'private'), file),
    () => rmSync(file),
  ]) {
    if (existsSync(file)) backup.sync();
    change();
  }
  backup.sync();
  expect(readFileSync(file, 'utf8')).toBe('own');
});
