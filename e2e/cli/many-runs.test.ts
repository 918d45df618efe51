import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { limitedClaude } from '../support/limited-claude';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { eventually, hasNote, leaveNote, makeWorld, noteAppears, subjects, tasksRun, taskWorld } from './fixtures';

/** Each waits for a note of its name, and then makes a file of that name. */
const WORK = (name) => `echo $$ > "$NOTES/pid-${name}"; pwd > "$NOTES/at-${name}"; echo ${name} >> "$NOTES/order"
await_note ${name}; echo ${name} > ${name}.txt; finish "Make ${name}"`;

function begin(world, args, options?) {
  const started = start(world, args, options);
  onTestFinished(async () => void (started.child.kill('SIGKILL') && (await started.done)));
  return started;
}

function loop(world, name, { check = 'true', flags = [], env = {}, work = WORK(name) } = {}) {
  const agent = world.agent(work, `${name}.sh`);
  return begin(world, ['loop', name, '--agent-command', agent, '--verify-command', check, ...flags], { env });
}

const listed = async (world) => JSON.parse((await run(world, ['runs', '--json'])).stdout).runs;
const boardOf = async (api) => (await api.board.read()).runs.map((each) => [each.title, each.queuedFor]);

test('runs work at once in worktrees of their own, and each is proven on what the others have delivered', async () => {
  const world = makeWorld();
  const names = ['a', 'b', 'c'];
  const check = `sleep 0.3; git ls-files '*.txt' | tr -d '\\n' >> "$NOTES/proven"; echo >> "$NOTES/proven"`;
  const runs = names.map((name) => loop(world, name, { check }));
  for (const name of names) await noteAppears(world, `at-${name}`);
  expect(new Set(names.map((name) => world.note(`at-${name}`))).size).toBe(3);
  expect((await listed(world)).map(({ status }) => status)).toEqual(['running', 'running', 'running']);

  for (const name of names) leaveNote(world, name);
  for (const { done } of runs) expect(await done).toMatchObject({ code: 0 });
  expect(subjects(world)).toHaveLength(4);
  for (const commit of ['HEAD', 'HEAD~1'])
    expect(world.note('proven').split('\n')).toContain(
      world
        .git('ls-tree', '--name-only', commit)
        .match(/\w\.txt/g)
        .join(''),
    );
  const events = runFolders(world).flatMap((_, at) => journalOf(world, at));
  expect(events.filter(({ type }) => type === 'target-moved')).toEqual([]);
  expect(world.git('status', '--porcelain')).toBe('');
});

test('runs that begin at once in a folder with no repository both deliver', async () => {
  const world = makeWorld({}, { git: false });
  const runs = ['a', 'b'].map((name) => loop(world, name));
  for (const name of ['at-a', 'at-b']) await noteAppears(world, name);
  for (const name of ['a', 'b']) leaveNote(world, name);
  for (const { done } of runs) expect(await done).toMatchObject({ code: 0 });
  expect(world.read('a.txt') + world.read('b.txt')).toBe('a\nb\n');
});

test('a second run on one task file, or in the folder itself, is refused with the reason', async () => {
  const world = taskWorld(['01'], { files: { 'other.md': '- [ ] 01: Other\n' } });
  const tasks = tasksRun(world.agent(WORK('t')));
  const [first, inPlace] = [begin(world, tasks), loop(world, 'p', { flags: ['--in-place'] })];
  for (const name of ['at-t', 'at-p']) await noteAppears(world, name);

  expect(await run(world, tasks.with(2, './tasks.md'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A run is already going on tasks.md'),
  });
  expect(await loop(world, 'q', { flags: ['--in-place'] }).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already going in your folder itself'),
  });
  const other = tasksRun(world.agent('echo o > o.txt; finish', 'other.sh')).with(2, 'other.md');
  expect(await run(world, other)).toMatchObject({ code: 0 });
  for (const name of ['t', 'p']) leaveNote(world, name);
  expect([(await first.done).code, (await inPlace.done).code, runFolders(world).length]).toEqual([0, 0, 3]);
});

test('runs past the limit queue across projects, in the order that the person sets', async () => {
  const [world, elsewhere] = [makeWorld(), makeWorld()];
  Object.assign(elsewhere.env, { RALPH_STUDIO_HOME: world.data, NOTES: world.notes });
  const api = connect(world);
  await api.board.configure({ agents: 1 });
  const runs = [loop(world, 'a')];
  await noteAppears(world, 'at-a');
  for (const [place, name] of [
    [world, 'b'],
    [elsewhere, 'c'],
  ]) {
    runs.push(loop(place, name));
    await eventually(() => boardOf(api)).toContainEqual([name, 'agents']);
  }
  expect((await listed(world)).map(({ title, status }) => `${title} ${status}`)).toEqual(['b queued', 'a running']);

  const [a, b, c] = (await api.board.read()).runs.map(({ id }) => id);
  await api.board.reorder({ runs: [a, c, b] });
  leaveNote(world, 'a');
  await noteAppears(world, 'at-c');
  expect((await runs[0].done).code).toBe(0);
  expect(world.note('order')).toBe('a\nc\n');

  // A command that is killed ends its agent, and gives up its place.
  runs[2].child.kill('SIGKILL');
  await noteAppears(world, 'at-b');
  await eventually(() => isAlive(world.note('pid-c'))).toBe(false);
  leaveNote(world, 'b');
  expect((await runs[1].done).stdout).toContain('Waiting for a free agent');
});

test("a command's run is noted, answered and stopped from elsewhere, and keeps that command's environment", async () => {
  const world = taskWorld(['01', '02']);
  const agent = world.agent(`echo "$MINE" > "$NOTES/env-$RALPH_ITEM-$RALPH_VISIT"
if [ $RALPH_ITEM = 02 ]; then echo $$ > "$NOTES/pid"; await_note never; fi
if grep -q Plus "$NOTES"/prompt-01-*; then echo "$MINE" > made; finish; else report '{"status":"question","question":"Which?"}'; fi`);
  const command = begin(world, tasksRun(agent), { env: { MINE: 'from the shell' } });
  const [api, { project }] = [connect(world), world];
  await eventually(async () => (await api.board.read()).runs[0]?.needsYou).toBe(1);
  await noteAppears(world, 'pid');

  const { id } = (await api.board.read()).runs[0];
  const item = journalOf(world).find((event) => event.result?.question).item;
  await api.stepIn.note({ project, run: id, item, text: 'Mind the gap' });
  await expect(api.runs.retry({ project, run: id, item })).rejects.toThrow('Only a failed or skipped task');
  await api.runs.answer({ project, run: id, item, accepted: true, text: 'Plus' });
  await eventually(() => subjects(world).length).toBe(2);
  expect(world.read('made')).toBe('from the shell\n');
  expect(world.note('prompt-01-1')).toContain('Mind the gap');

  const engines = join(world.data, 'engines');
  for (const name of ['', ...readdirSync(engines)]) expect(statSync(join(engines, name)).mode & 0o77).toBe(0);
  const record = join(
    engines,
    readdirSync(engines).find((name) => name.endsWith('address')),
  );
  const address = readFileSync(record, 'utf8');
  writeFileSync(record, JSON.stringify({ ...JSON.parse(address), version: '99.0.0' }));
  expect(await run(world, ['stop'])).toMatchObject({ code: 2, stderr: expect.stringContaining('Ralph Studio 99.0.0') });
  writeFileSync(record, address);

  expect(await run(world, ['stop'])).toMatchObject({ code: 0, stdout: expect.stringContaining('is stopped') });
  expect([(await command.done).code, isAlive(world.note('pid'))]).toEqual([1, false]);
  expect(await listed(world)).toEqual([{ run: id, title: expect.any(String), status: 'stopped' }]);
  expect(readdirSync(engines)).toEqual([]);
});

test('a run outlives the command that began first, and a crashed one goes on in other worktrees with its work', async () => {
  const world = makeWorld();
  const work = `if [ -e half.txt ]; then finish; else echo half > half.txt; touch "$NOTES/half"; await_note never; fi`;
  const first = loop(world, 'a', { work });
  await noteAppears(world, 'half');
  const second = loop(world, 'b');
  await noteAppears(world, 'at-b');
  first.child.kill('SIGKILL');
  await first.done;
  const third = loop(world, 'c');
  await noteAppears(world, 'at-c');
  expect(await run(world, ['stop'])).toMatchObject({ code: 2, stderr: expect.stringContaining('Name the run') });

  expect(await run(world, ['resume'])).toMatchObject({ code: 0 });
  expect(journalOf(world, 0).filter(({ type }) => type === 'pool-taken')).toMatchObject([{ pool: 2 }]);
  for (const name of ['b', 'c']) leaveNote(world, name);
  expect([(await second.done).code, (await third.done).code]).toEqual([0, 0]);
  expect(world.git('ls-files', '*.txt').split('\n')).toEqual(['b.txt', 'c.txt', 'half.txt']);
});

test('a rate limit that one run has met holds the next back, until the person says to try', async () => {
  const world = makeWorld(BROKEN_SUM);
  const liftIn = limitedClaude(world);
  liftIn(3600);
  const first = begin(world, ['loop', 'First']);
  await eventually(() => first.seen.stdout).toMatch(/Waiting .* for Claude Code/);
  const fallback = ['--agent', 'claude,command', '--agent-command', world.agent('touch made; finish')];
  const second = await run(world, ['loop', 'Second', '--verify-command', 'true', ...fallback]);
  expect([second.code, world.note('launches')]).toEqual([0, 'launch\n']);
  expect(second.stdout).toContain('Another run found Claude Code at its limit');

  liftIn(-1);
  const api = connect(world);
  await api.runs.tryNow({ project: world.project, run: (await api.board.read()).runs[0].id });
  expect((await first.done).code).toBe(0);
  expect(readdirSync(join(world.data, 'rate-limits'))).toEqual([]);
});

test('the daily budget is for all runs, and a run that waits for it goes on once it is raised', async () => {
  const world = makeWorld();
  const claude = `#!/bin/sh
case "$1" in --version | auth) exit;; esac
echo "$@" > "$NOTES/launch-$NAME"; touch $NAME; echo '{"status":"done"}' > "$RALPH_RESULT"
echo '{"type":"result","is_error":false,"total_cost_usd":0.5,"usage":{"input_tokens":1,"output_tokens":1}}'
`;
  world.write({ 'bin/claude': claude }, world.dir);
  world.env.PATH = `${world.dir}/bin:${world.env.PATH}`;
  const spend = (NAME) => begin(world, ['loop', NAME, '--verify-command', 'true'], { env: { NAME } });
  const api = connect(world);
  await api.board.configure({ dailyBudgetUsd: 1 });
  for (const name of ['a', 'b']) await spend(name).done;
  const budgets = [0, 1].map((at) => journalOf(world, at).find(({ step }) => step?.kind === 'turn').step.budgetUsd);
  expect(budgets.sort()).toEqual([0.5, 1]);

  const third = spend('c');
  await eventually(() => boardOf(api)).toContainEqual(['c', 'budget']);
  expect([(await api.board.read()).spentTodayUsd, hasNote(world, 'launch-c')]).toEqual([1, false]);
  await api.board.configure({ dailyBudgetUsd: 3 });
  expect((await third.done).code).toBe(0);
});

test('listing runs reads no journal, unless a summary is missing or out of date', async () => {
  const world = makeWorld();
  leaveNote(world, 'a');
  await loop(world, 'a').done;
  const [journal, summary] = ['journal.jsonl', 'summary.json'].map((name) => join(runFolders(world)[0], name));
  const whole = readFileSync(journal);
  writeFileSync(journal, Buffer.alloc(whole.length, '\n'));
  expect(await listed(world)).toMatchObject([{ title: 'a', status: 'done' }]);

  writeFileSync(journal, whole.subarray(0, whole.lastIndexOf('{"seq"')));
  expect(await listed(world)).toMatchObject([{ status: 'interrupted' }]);
  writeFileSync(journal, whole);
  rmSync(summary);
  expect(await listed(world)).toMatchObject([{ status: 'done' }]);
});
