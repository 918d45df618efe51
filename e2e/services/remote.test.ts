import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../cli/connect';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { startGitHub } from '../support/github';
import { makeWorld } from '../support/make-world';
import { startSshd } from '../support/sshd';

const PATIENT = { timeout: 80_000, interval: 100 };
const TASKS = '## T1: One\n\n## T2: Two\nDepends on: T1\n';
const WRITES = 'echo "working on $RALPH_ITEM"; echo "$RALPH_ITEM" > "$RALPH_ITEM.txt"; finish';
const WAITS = `echo "before the cut"; [ "$RALPH_ITEM" != T2 ] || await_note go; ${WRITES}`;

async function setUp(script: string, files = {}, options = {}) {
  const world = makeWorld({ '.gitignore': '.env\n', ...files }, options);
  const server = await startSshd(world);
  onTestFinished(server.stop);
  const { there } = server;
  world.write({ 'tasks.md': TASKS });
  const flags = ['--host', server.alias, '--agent-command', there.agent(script), '--verify-command', 'true'];
  const reaches = (turns: string[]) => vi.waitFor(() => expect(there.turns()).toEqual(turns), PATIENT);
  const go = () => there.write({ go: '' }, there.notes);
  const haltsThere = () => vi.waitFor(() => expect(journalOf(there).at(-1).type).toBe('run-halted'), PATIENT);
  return { world, server, there, flags, reaches, go, haltsThere };
}

function begin(...args: Parameters<typeof start>) {
  const command = start(...args);
  onTestFinished(() => void command.child.kill('SIGKILL'));
  return command;
}

async function killBothEnds(command, server) {
  command.child.kill('SIGHUP');
  await command.done;
  const [engine] = server.engines();
  process.kill(engine, 'SIGKILL');
  await vi.waitFor(() => expect(isAlive(engine)).toBe(false), PATIENT);
}

function expectDelivered(world) {
  expect(world.git('log', '--format=%s').split('\n')).toHaveLength(3);
  expect([world.git('show', 'HEAD:T1.txt'), world.git('show', 'HEAD:T2.txt')]).toEqual(['T1', 'T2']);
  expect(world.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(world.read('tasks.md').match(/done|\[x\]|✅/gi)).toHaveLength(2);
}

/** Each side has its own paths and settings in the events that open a sitting. */
function expectMirrored(world, there) {
  const shared = (events) => events.map(({ spec, settings, ...event }) => event);
  const theirs = shared(journalOf(there));
  expect(shared(journalOf(world)).slice(0, theirs.length)).toEqual(theirs);
  const [own, other] = [world, there].map((each) => join(runFolders(each).at(-1), 'sessions'));
  const recordings = (folder) =>
    readdirSync(other).map((job) => readFileSync(join(folder, job, 'terminal.cast'), 'utf8'));
  expect(recordings(own)).toEqual(recordings(other));
  expect(recordings(own).join('')).toContain('working on T2');
}

test('a task file runs there through a cut, is delivered here, and takes no secret along', async () => {
  const { world, server, there, flags, reaches, go, haltsThere } = await setUp(WAITS);
  world.write({ '.env': 'KEY=laptop-secret-1\n', 'README.md': 'laptop-secret-2\n' });
  const env = { ANTHROPIC_API_KEY: 'laptop-secret-3', GITHUB_TOKEN: 'laptop-secret-4' };
  const command = begin(world, ['tasks', 'run', 'tasks.md', ...flags, '--json'], { env });
  await reaches(['T1', 'T2']);
  server.cut();
  await vi.waitFor(() => expect(command.seen.stderr).toContain('is out of reach'), PATIENT);
  expect(JSON.parse((await run(world, ['runs', '--json'])).stdout).runs).toMatchObject([{ status: 'running' }]);
  expect((await run(world, ['tasks', 'reset', 'tasks.md'])).code).toBe(2);
  go();
  await haltsThere();
  server.restore();

  const { code, stdout, output } = await command.done;
  expect(code, output).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ status: 'done', verified: true, branch: 'main' });
  expect(JSON.parse(stdout).notices.join()).toContain('credentials stay here');
  expectDelivered(world);
  expectMirrored(world, there);
  expect(there.turns()).toEqual(['T1', 'T2']);
  expect(world.read('README.md')).toBe('laptop-secret-2\n');
  expect(() => execFileSync('grep', ['-rl', '-D', 'skip', 'laptop-secret', there.dir])).toThrow();
  expect((await run(world, ['undo'])).code).toBe(0);
  expect(existsSync(join(world.project, 'T1.txt'))).toBe(false);
});

test('the run outlives its command and the engine there, and resume finds it again', async () => {
  const { world, server, there, flags, reaches, go } = await setUp(WAITS);
  const command = begin(world, ['tasks', 'run', 'tasks.md', ...flags]);
  await reaches(['T1', 'T2']);
  await killBothEnds(command, server);
  world.write({ 'README.md': 'Moved on\n' });
  world.git('commit', '-qa', '--amend', '--no-edit');

  const resumed = begin(world, ['resume']);
  await reaches(['T1', 'T2', 'T2']);
  go();
  const { code, output } = await resumed.done;
  expect(code, output).toBe(0);
  expectDelivered(world);
  expectMirrored(world, there);
  expect(world.git('show', 'HEAD:README.md')).toBe('Moved on');
});

test('the daily budget of this computer holds there, and raising it here lets the run go on', async () => {
  const { world, server, there } = await setUp(WRITES);
  const claude = `#!/bin/sh
case "$1" in --version | auth) exit;; esac
echo "$RALPH_ITEM" > "$RALPH_ITEM.txt"; echo '{"status":"done"}' > "$RALPH_RESULT"
echo '{"type":"result","is_error":false,"total_cost_usd":0.5,"usage":{"input_tokens":1,"output_tokens":1}}'
`;
  there.write({ 'bin/claude': claude }, there.dir);
  const api = connect(world);
  await api.board.configure({ dailyBudgetUsd: 0.5 });
  const command = begin(world, ['tasks', 'run', 'tasks.md', '--host', server.alias, '--verify-command', 'true']);
  const isHeld = ({ type, shortage }) => type === 'run-queued' && shortage === 'budget';
  await vi.waitFor(() => expect(journalOf(world).some(isHeld)).toBe(true), PATIENT);
  const budgets = () => journalOf(there).flatMap(({ step }) => (step?.kind === 'turn' ? step.budgetUsd : []));
  expect(budgets()).toEqual([0.5]);
  await api.board.configure({ dailyBudgetUsd: 2 });
  expect((await command.done).code).toBe(0);
  expect(budgets()).toEqual([0.5, 1.5]);
  expectDelivered(world);
});

test('Ctrl-C stops it, its work comes back on branches, and resuming goes there again', async () => {
  const { world, there, flags, reaches, go } = await setUp(
    `echo half > "$RALPH_ITEM.txt"; touch "$NOTES/wrote-$RALPH_ITEM"; ${WAITS}`,
  );
  const command = begin(world, ['tasks', 'run', 'tasks.md', ...flags, '--json']);
  await vi.waitFor(() => there.note('wrote-T2'), PATIENT);
  command.child.kill('SIGINT');
  const stopped = await command.done;
  expect(stopped.code, stopped.output).toBe(1);
  const { status, branch, tasks } = JSON.parse(stopped.stdout);
  expect(status).toBe('stopped');
  expect([world.git('show', `${branch}:T1.txt`), world.git('show', `${tasks[1].branch}:T2.txt`)]).toEqual([
    'T1',
    'half',
  ]);

  go();
  const { code, output } = await run(world, ['resume']);
  expect(code, output).toBe(0);
  await reaches(['T1', 'T2', 'T2']);
  expectDelivered(world);
});

test('a folder with no repository is asked a question there, and what cannot go is refused', async () => {
  const asks = `if [ -e "$NOTES/asked" ]; then ${WRITES}; else touch "$NOTES/asked"; report '{"status":"question","question":"Which?"}'; fi`;
  const { world, flags } = await setUp(asks, {}, { git: false });
  const inPlace = await run(world, ['loop', 'Write it', ...flags, '--in-place']);
  expect([inPlace.code, inPlace.stderr]).toEqual([2, expect.stringContaining('cannot be done on server')]);
  expect(runFolders(world)).toEqual([]);

  const asked = await run(world, ['loop', 'Write it', ...flags]);
  expect(asked.code, asked.output).toBe(3);
  const answered = await run(world, ['resume', '--answer', 'That one']);
  expect(answered.code, answered.output).toBe(0);
  expect(world.read('task.txt')).toBe('task\n');
});

test('a schedule fires there while the link is cut, and its run comes back once', async () => {
  const { world, server, there, flags, go, haltsThere } = await setUp(`await_note go; ${WRITES}`);
  const added = await run(world, [
    'schedules',
    'add',
    '--tasks',
    'tasks.md',
    '--cron',
    '* * * * *',
    ...flags,
    '--json',
  ]);
  expect(added.code, added.output).toBe(0);
  server.cut();
  go();
  await haltsThere();
  expect((await run(world, ['schedules'])).stdout).toMatch(
    /It lives on server\. Its runs start from “Start”.*Out of reach/,
  );
  server.restore();

  const listed = await run(world, ['runs', '--json']);
  expect(JSON.parse(listed.stdout).runs, listed.output).toMatchObject([{ status: 'done', host: 'server' }]);
  expectDelivered(world);
  expectMirrored(world, there);
  const { schedule } = JSON.parse(added.stdout);
  expect((await run(world, ['schedules', 'run', schedule])).stderr).toContain('No task is open');
  expect((await run(world, ['schedules', 'remove', schedule])).code).toBe(0);
  expect((await run(world, ['schedules'])).stdout).toContain('no schedules');
  expect(there.turns()).toEqual(['T1', 'T2']);
});

test('a flow that is in no commit runs there, and its task files come back as they have grown', async () => {
  const { world, there, flags } = await setUp('echo "$RALPHFLOW_LOOP" >> "$RALPHFLOW_LOOP.txt"; finish');
  const loop = (key) => `prompt: ${key}.md, items: ${key}-tasks.md, stages: [{ name: work, check: all, commit: true }]`;
  const flow = {
    'ralphflow.yaml': `name: two\nloops:\n  first: { ${loop('first')}, forward: second }\n  second: { ${loop('second')} }\n`,
    'first.md': 'Do it',
    'second.md': 'Do it again',
    'first-tasks.md': '- [ ] Write it\n',
  };
  world.write(flow, join(world.project, '.ralph-flow', 'two'));
  const { code, output } = await run(world, ['e2e', '-f', 'two', ...flags]);
  expect(code, output).toBe(0);
  expect(there.turns()).toHaveLength(2);
  expect(world.git('show', 'HEAD:second.txt')).toBe('second');
  expect(world.read('.ralph-flow/two/first-tasks.md')).toContain('[x]');
  expect(world.read('.ralph-flow/two/second-tasks.md')).toContain('Write it');
});

test('its pull request is opened from here, and mended there', async () => {
  const { world, there, flags, reaches } = await setUp(WRITES);
  const github = await startGitHub();
  onTestFinished(github.stop);
  const repo = await github.host(world);
  world.env.RALPH_STUDIO_POLL_MS = '300';
  const opened = await run(world, ['loop', 'Write it', ...flags, '--deliver', 'pr', '--json']);
  expect(opened.code, opened.output).toBe(0);
  const { branch, pullRequest } = JSON.parse(opened.stdout);
  expect([pullRequest, repo.git('show', `${branch}:task.txt`)]).toEqual([expect.stringContaining('/pull/1'), 'task']);

  await repo.api('POST', '/issues/1/comments', { body: 'Add another file' }, 'writer');
  begin(world, ['pulls', '--watch']);
  await reaches(['task', expect.any(String)]);
  await vi.waitFor(() => repo.git('show', `${branch}:${there.turns()[1]}.txt`), PATIENT);
});

test('runs that are sent at once from different commits each start from their own, and may land in a stack', async () => {
  const { world, there, flags, go } = await setUp(`await_note go; cat README.md > "$RALPH_ITEM.txt"; finish`);
  world.write({ 'tasks.md': '- [ ] A: One\n- [ ] B: Two\n- [ ] C: Three\n' });
  const first = begin(world, ['tasks', 'run', 'tasks.md', '--independent', ...flags]);
  await vi.waitFor(() => expect(there.turns()).toHaveLength(3), PATIENT);
  world.write({ 'README.md': 'Later\n' });
  world.git('commit', '-qam', 'Later');
  const second = begin(world, ['loop', 'Copy it', ...flags]);
  await vi.waitFor(() => expect(there.turns()).toHaveLength(4), PATIENT);
  go();
  for (const { code, output } of await Promise.all([first.done, second.done])) expect(code, output).toBe(0);
  expect(['A', 'B', 'C', 'task'].map((id) => world.git('show', `HEAD:${id}.txt`))).toEqual([
    ...Array(3).fill('A project'),
    'Later',
  ]);
});

test('a run for a pull request goes on after a kill there, where the forge is not known', async () => {
  const { world, server, flags, reaches, go } = await setUp(`await_note go; ${WRITES}`);
  const github = await startGitHub();
  onTestFinished(github.stop);
  const repo = await github.host(world);
  const command = begin(world, ['loop', 'Write it', ...flags, '--deliver', 'pr']);
  await reaches(['task']);
  await killBothEnds(command, server);

  const resumed = begin(world, ['resume', '--json']);
  await reaches(['task', 'task']);
  go();
  const { code, stdout, output } = await resumed.done;
  expect(code, output).toBe(0);
  expect(repo.git('show', `${JSON.parse(stdout).branch}:task.txt`)).toBe('task');
  // One made here, after it had come back as interrupted, would name the host.
  const resumes = journalOf(world).filter(({ type }) => type === 'run-resumed');
  expect(resumes.map(({ spec }) => spec)).toEqual([undefined]);
});

test('a run that cannot go on there after a kill comes back with what its try had made', async () => {
  const { world, server, there, flags } = await setUp('echo half > half.txt; touch "$NOTES/wrote"; await_note go');
  const command = begin(world, ['loop', 'Write it', ...flags]);
  await vi.waitFor(() => there.note('wrote'), PATIENT);
  await killBothEnds(command, server);
  there.write({ '.ralph/config.yaml': '[' }, journalOf(there)[0].spec.project);

  const [{ run: id, status }] = JSON.parse((await run(world, ['runs', '--json'])).stdout).runs;
  expect(status).toBe('interrupted');
  await connect(world).runs.stop({ project: world.project, run: id });
  await vi.waitFor(() => expect(journalOf(world).at(-1)).toMatchObject({ status: 'stopped' }), PATIENT);
  const { branch } = journalOf(world).findLast(({ type }) => type === 'shelved');
  expect(world.git('show', `${branch}:half.txt`)).toBe('half');
});

test('after Stop waiting, resuming takes the place of what is still going there', async () => {
  const { world, server, there, flags, reaches } = await setUp(
    `echo "try $(cat "$NOTES/round")"; await_note "go-$RALPH_ITEM"; ${WRITES}`,
  );
  there.write({ round: 'given up' }, there.notes);
  const command = begin(world, ['tasks', 'run', 'tasks.md', ...flags]);
  await reaches(['T1']);
  await vi.waitFor(() => expect(journalOf(world).some(({ step }) => step?.kind === 'turn')).toBe(true), PATIENT);
  server.cut();
  await vi.waitFor(() => expect(command.seen.stdout).toContain('is out of reach'), PATIENT);
  there.write({ 'go-T1': '' }, there.notes);
  await reaches(['T1', 'T2']);
  await connect(world).away.giveUp({ project: world.project, run: basename(runFolders(world)[0]) });
  expect((await command.done).code).toBe(1);
  server.restore();

  there.write({ round: 'again' }, there.notes);
  const resumed = begin(world, ['resume']);
  await reaches(['T1', 'T2', 'T1', 'T2']);
  there.write({ 'go-T2': '' }, there.notes);
  const { code, output } = await resumed.done;
  expect(code, output).toBe(0);
  expectDelivered(world);
  expectMirrored(world, there);
});

test('changes that are asked for, and a run that is branched, are worked on there', async () => {
  const { world, there, flags } = await setUp('echo "$RALPH_ITEM" >> log.txt; finish');
  const first = await run(world, ['loop', 'Write it', ...flags, '--json']);
  expect(first.code, first.output).toBe(0);
  const [api, ref] = [connect(world), { project: world.project, run: basename(runFolders(world)[0]) }];
  const isDone = (run) =>
    vi.waitFor(async () => {
      expect(existsSync(join(runFolders(world)[0], '..', run, 'away.json'))).toBe(false);
      const state = await api.runs.get({ ...ref, run });
      expect(state).toMatchObject({ status: 'done', warnings: [] });
      return state;
    }, PATIENT);

  await api.review.askForChanges({ ...ref, comments: [{ text: 'Once more' }] });
  const { jobs } = await isDone(ref.run);
  expect(world.git('show', 'HEAD:log.txt').split('\n')).toEqual(there.turns());

  const session = jobs.findLast(({ kind }) => kind === 'turn').id;
  const { spec } = await isDone(await api.stepIn.branch({ ...ref, session }));
  expect(world.git('show', `${spec.branch}:log.txt`)).toBe(world.git('show', 'HEAD:log.txt'));
  expect(there.turns()).toHaveLength(3);
});
