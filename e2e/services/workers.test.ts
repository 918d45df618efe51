import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fold } from '../../src/core/run/apply';
import { freePort } from '../../src/main/system/ports';
import { hasNote, leaveNote, MEND_SUM, makeWorld, marks, subjects, tasksRun, taskWorld } from '../cli/fixtures';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { bash, claimDone, startModel, write } from '../support/model';
import { sandboxed } from '../support/sandbox';
import { startTemporal } from '../support/temporal';
import { addRemote, startWorker } from '../support/workers';
import { BROKEN_SUM, type World } from '../support/world';

const WORK = 'echo $RALPH_ITEM > made-$RALPH_ITEM; finish';
const ONLY_MAIN = ['refs/heads/main'];
/** A dead worker is noticed sooner. */
const IMPATIENT = { RALPH_STUDIO_WORKERS_TIMEOUT: '8' };

const soon = (read: () => unknown) => expect.poll(read, { timeout: 90_000, interval: 100 });
const noted = (world: World, name: string) => soon(() => hasNote(world, name)).toBe(true);
const stateOf = (world: World) => fold(journalOf(world));
const triesOf = (world: World) => stateOf(world).jobs.filter(({ kind }) => kind === 'turn');
const fileOf = (world: World, job: { id: number }, name = 'terminal.cast') => {
  const path = join(runFolders(world)[0], 'sessions', String(job.id), name);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
};
const outputOf = (world: World, job: { id: number }) =>
  fileOf(world, job)
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line))
    .flatMap(([, code, data]) => (code === 'o' ? data : []))
    .join('');

async function fleetFor(world: World) {
  const [server, remote] = [await startTemporal(), addRemote(world)];
  const started: ReturnType<typeof start>[] = [];
  onTestFinished(async () => {
    for (const { child } of started) child.kill('SIGKILL');
    await Promise.all([...started.map(({ done }) => done), server.stop()]);
  });
  const keep = <T extends ReturnType<typeof start>>(process: T) => {
    started.push(process);
    return process;
  };
  return {
    server,
    remote,
    worker: async (name: string, options?: object) => keep(await startWorker(world, server.address, name, options)),
    send: (args: string[], env = {}) => keep(start(world, [...args, '--workers', server.address, '--json'], { env })),
  };
}

async function outcomeOf({ done }: ReturnType<typeof start>, expected = 0) {
  const { code, stdout, output } = await done;
  expect(code, output).toBe(expected);
  return JSON.parse(stdout);
}

test('a task graph lands proven, by sandboxed workers, and nothing private leaves the computer', async () => {
  const check =
    "for (const name of require('fs').readdirSync('.')) if (name.endsWith('.test.js')) require('./' + name);";
  const files = { 'check.js': check, '.gitignore': '.env\n.cache/\n' };
  const config = 'setupCommand: mkdir -p .cache && echo set up on $WORKER';
  const world = sandboxed(taskWorld(['A', 'B', 'C'], { arrows: 'A -> C\nB -> C', files, config }));
  const { remote, worker, send } = await fleetFor(world);
  world.write({ '.env': 'TOKEN=private-token\n', 'README.md': 'private-edit\n', 'draft.txt': 'private-draft\n' });
  await Promise.all([worker('one', { slots: 1 }), worker('two', { slots: 1 })]);
  const agent = world.agent(`
touch "$HOME/escaped" "$NOTES/began-$RALPH_ITEM"
cat .env draft.txt README.md > "$NOTES/saw-$RALPH_ITEM"
if [ $RALPH_ITEM = C ]; then test -e A.js -a -e B.js || exit 1; echo KEY=agents-own-key > .env; else await_note began-A; await_note began-B; fi
echo "exports.id = '$RALPH_ITEM';" > $RALPH_ITEM.js
echo "require('assert').equal(require('./$RALPH_ITEM.js').id, '$RALPH_ITEM');" > $RALPH_ITEM.test.js
finish`);
  const args = [...tasksRun(agent, 'node check.js'), '--sandbox-write', join(world.dir, 'one', 'home')];
  const result = await outcomeOf(send(args));

  expect(result).toMatchObject({ status: 'done', verified: true, sandboxed: true });
  expect(result.tasks.map(({ proof }) => proof.level)).toEqual(['proven', 'proven', 'proven']);
  expect([marks(world), subjects(world).length]).toEqual(['xxx', 4]);
  const { jobs, tasks } = stateOf(world);
  expect(new Set(jobs.map(({ placement }) => placement?.worker))).toEqual(new Set(['one', 'two']));
  for (const { key, proof } of tasks)
    expect(proof.sessions.work.map((id) => jobs[id - 1])).toMatchObject([
      { kind: 'check', item: key, status: 'passed' },
    ]);
  expect(fileOf(world, triesOf(world)[2], 'prompt.md')).toContain('Did A');
  expect(
    triesOf(world)
      .map((job) => outputOf(world, job))
      .join(),
  ).toContain('set up on one');
  expect(existsSync(join(runFolders(world)[0], '..', '..', 'worktrees', '1'))).toBe(false);
  expect(readdirSync(join(world.dir, 'one', 'home'))).not.toContain('escaped');

  expect(world.note('saw-A')).toBe('A project\n');
  expect(world.read('README.md')).toBe('private-edit\n');
  expect(result.notices.join('\n')).toMatch(/neither your uncommitted edits[\s\S]*made \.env.*stays on the worker/);
  expect(remote.contents()).toContain("exports.id = 'C'");
  expect(remote.contents()).not.toMatch(/private-|agents-own-key/);
  expect(remote.refs()).toEqual(ONLY_MAIN);
});

test('a run that could not reach its workers is refused before it begins', async () => {
  const world = taskWorld(['A']);
  const server = await startTemporal();
  await server.stop();
  const refusal = async (...more: string[]) => {
    const { code, stderr } = await run(world, [...tasksRun('true'), '--workers', server.address, ...more]);
    expect([code, runFolders(world)]).toEqual([2, []]);
    return stderr;
  };
  expect(await refusal()).toMatch(/this project has none.*Settings, under Workers\.\n.*--workers-remote URL/);
  expect(await refusal('--workers-remote', 'https://me:hunter2@127.0.0.1/a.git')).toContain('without a password');
  addRemote(world);
  expect(await refusal()).toContain(`No Temporal server answers at ${server.address}.`);
});

/** Claude Code pays for two requests and then waits, but only on the worker `first`. */
async function heldClaude() {
  const world = makeWorld(BROKEN_SUM);
  const hold =
    'if [ $WORKER = first ]; then echo $$ > $NOTES/pid; mv $NOTES/pid $NOTES/held; while [ ! -e $NOTES/go ]; do sleep 0.2; done; fi';
  const model = await startModel((turn) => [
    bash(`${MEND_SUM}; echo $WORKER > by-$WORKER`),
    bash(hold),
    write(turn.resultPath.replace('result.json', 'spare.txt'), 'More work'),
    claimDone(turn, 'It adds'),
  ]);
  onTestFinished(() => model.stop());
  world.env.ANTHROPIC_BASE_URL = model.url;
  world.env.IS_SANDBOX = '1';
  const fleet = await fleetFor(world);
  const args = ['loop', 'Make add add', '--agent', 'claude', '--allow-all'];
  // The engine's computer has no agent.
  const begin = () => fleet.send(args, { ...IMPATIENT, PATH: '/usr/bin:/bin' });
  return { world, model, begin, ...fleet };
}

test('a try waits for a worker with its agent, and one whose worker is killed lands once and is charged twice', async () => {
  const { world, worker, begin, remote } = await heldClaude();
  await worker('plain');
  const engine = begin();
  await soon(() => engine.seen.stderr).toMatch(/No worker .* tries for Claude Code/);
  const first = await worker('first', { agents: 'claude' });
  await noted(world, 'held');
  await soon(() => triesOf(world)[0].usage?.costUsd).toBeGreaterThan(0);
  await first.kill();
  await soon(() => isAlive(world.note('held'))).toBe(false);
  await worker('second', { agents: 'claude' });
  const result = await outcomeOf(engine);

  const [dead, whole] = triesOf(world);
  expect(triesOf(world)).toMatchObject([
    { status: 'interrupted', tryNumber: 1, placement: { worker: 'first' } },
    { status: 'passed', tryNumber: 1, placement: { worker: 'second' } },
  ]);
  expect(whole.usage.costUsd).toBeGreaterThan(dead.usage.costUsd);
  expect(result.costUsd).toBeCloseTo(dead.usage.costUsd + whole.usage.costUsd, 6);
  expect(outputOf(world, dead)).toContain('sum.js');
  expect(result.notices.join()).not.toContain('No worker');
  expect(result).toMatchObject({ sandboxed: false, tasks: [{ proof: { level: 'proven' } }] });
  expect([subjects(world).length, world.git('ls-files', 'by-*'), remote.refs()]).toEqual([2, 'by-second', ONLY_MAIN]);
});

test('a worker that was cut off and went on is charged in full, and its result is not taken', async () => {
  const { world, model, worker, begin, remote } = await heldClaude();
  world.write({
    Makefile: 'test:\n\t@test ! -e by-second || while [ ! -e $$NOTES/end ]; do sleep 0.2; done; node test.js\n',
  });
  world.git('commit', '-qam', 'Let the check wait');
  const first = await worker('first', { agents: 'claude' });
  const engine = begin();
  await noted(world, 'held');
  await soon(() => triesOf(world)[0].usage?.costUsd).toBeGreaterThan(0);
  first.child.kill('SIGSTOP');
  const known = triesOf(world)[0].usage.inputTokens;
  leaveNote(world, 'go');
  await soon(() => model.requests.length).toBe(5);
  await worker('second', { agents: 'claude' });
  await soon(() => triesOf(world)[1]?.status).toBe('passed');
  first.child.kill('SIGCONT');
  await soon(() => triesOf(world)[0].usage.inputTokens).toBeGreaterThan(known);
  leaveNote(world, 'end');

  expect((await outcomeOf(engine)).inputTokens).toBe(model.requests.length * 1000);
  expect([subjects(world).length, world.git('ls-files', 'by-*'), remote.refs()]).toEqual([3, 'by-second', ONLY_MAIN]);
});

test('a try is watched live, and outlasts a kill of the server and of the engine', async () => {
  const world = taskWorld(['A']);
  const { server, remote, worker, send } = await fleetFor(world);
  await worker('one');
  const agent = world.agent(`echo before; await_note down; echo meanwhile; await_note gone; echo after; ${WORK}`);
  const patient = { RALPH_STUDIO_WORKERS_TIMEOUT: '120' };
  const engine = send(tasksRun(agent), patient);
  await noted(world, 'turns');
  const shown = () => outputOf(world, triesOf(world)[0]);
  await soon(shown).toBe('before\r\n');

  await server.kill();
  leaveNote(world, 'down');
  await server.restart();
  await soon(shown).toBe('before\r\nmeanwhile\r\n');

  engine.child.kill('SIGKILL');
  await engine.done;
  leaveNote(world, 'gone');
  await outcomeOf(start(world, ['resume', '--json'], { env: patient }));
  expect([world.turns(), triesOf(world).length, subjects(world).length]).toEqual([['A'], 1, 2]);
  expect([shown(), remote.refs()]).toEqual(['before\r\nmeanwhile\r\nafter\r\n', ONLY_MAIN]);
});

test('a check that outlives its engine is ended, and gives its slot to the resumed run', async () => {
  const world = taskWorld(['A']);
  const { worker, send } = await fleetFor(world);
  await worker('one', { slots: 1 });
  const check = 'test ! -e made-A || test -e "$NOTES/hung" || { touch "$NOTES/hung"; exec sleep 600; }';
  const engine = send(tasksRun(world.agent(WORK), check));
  await noted(world, 'hung');
  await soon(() => stateOf(world).tasks[0].step?.kind === 'check' && stateOf(world).jobs.at(-1).placement).toBeTruthy();
  engine.child.kill('SIGKILL');
  await engine.done;
  await outcomeOf(start(world, ['resume', '--json']));
  expect([world.turns(), subjects(world).length]).toEqual([['A'], 2]);
});

test('a finished try outlasts an outage of the remote, and one that the remote refuses is kept', async () => {
  const world = taskWorld(['A', 'B'], { arrows: 'A -> B' });
  const { remote, worker, send } = await fleetFor(world);
  const ssh = `#!/bin/sh
if [ -e "$NOTES/down" ] && [ ! -e "$NOTES/up" ]; then echo 'Connection refused' >&2; exit 255; fi
if [ -e "$NOTES/barred" ]; then echo 'Permission denied (publickey)' >&2; exit 255; fi
exec sh -c "$2"`;
  world.write({ ssh }, world.dir);
  Object.assign(world.env, { GIT_SSH_COMMAND: `sh ${join(world.dir, 'ssh')}`, GIT_SSH_VARIANT: 'simple' });
  await worker('one');
  const agent = world.agent(
    `if [ $RALPH_ITEM = A ]; then touch "$NOTES/down"; else touch "$NOTES/barred"; fi; ${WORK}`,
  );
  const engine = send([...tasksRun(agent), '--workers-remote', `stand-in:${remote.path}`]);
  await noted(world, 'down');
  await soon(() => engine.seen.stderr).toContain('The worker one cannot reach');
  leaveNote(world, 'up');
  await outcomeOf(engine, 3);

  expect([world.turns(), world.read('made-A')]).toEqual([['A', 'B'], 'A\n']);
  const [, branch, cwd] = /kept there, on the branch (\S+) of (.*)\.$/.exec(stateOf(world).tasks[1].question.text);
  expect(execFileSync('git', ['show', `${branch}:made-B`], { cwd, env: world.env }).toString()).toBe('B\n');
});

test('work is kept when its worker is told to stop, and when the run is', async () => {
  const world = taskWorld(['A']);
  const { remote, worker, send } = await fleetFor(world);
  const one = await worker('one');
  const agent = world.agent(
    `echo $WORKER >> half; if [ ! -e "$NOTES/go" ]; then echo $$ > "$NOTES/$WORKER"; await_note go; fi; finish`,
  );
  const engine = send(tasksRun(agent));
  await noted(world, 'one');
  expect((await one.stop()).code).toBe(0);
  await worker('two');
  await noted(world, 'two');
  engine.child.kill('SIGINT');
  const { status, tasks } = await outcomeOf(engine, 1);
  expect([status, world.git('show', `${tasks[0].branch}:half`)]).toEqual(['stopped', 'one\ntwo']);
  expect([isAlive(world.note('one')), isAlive(world.note('two')), remote.refs()]).toEqual([false, false, ONLY_MAIN]);

  leaveNote(world, 'go');
  await outcomeOf(start(world, ['resume', '--json']));
  expect([world.read('half'), subjects(world).length]).toEqual(['one\ntwo\ntwo\n', 2]);
});

test('a prompt and a recording of megabytes arrive whole, as do the log of a failure and a left-out file', async () => {
  const text = Array.from({ length: 150_000 }, (_, at) => `ü ${at}`).join('\n');
  const files = { 'tasks.md': '## Tasks\n\n- [ ] A: Task A -> `A.md`\n', '.gitignore': 'notes.local\n' };
  const world = taskWorld([], { files });
  const { remote, worker, send } = await fleetFor(world);
  world.write({ 'A.md': text });
  await worker('one');
  const agent = world.agent(`
if [ $RALPH_VISIT = 1 ]; then seq 1 600000; await_note seen; touch wrong; echo mine > notes.local
else cp "$(dirname "$RALPH_RESULT")/checks.log" notes.local "$NOTES"; mv wrong right; fi; finish`);
  const engine = send(tasksRun(agent, 'test ! -e wrong || { seq 1 50000; false; }'));
  await noted(world, 'turns');
  await soon(() => fileOf(world, triesOf(world)[0]).slice(-100)).toContain('600000');
  leaveNote(world, 'seen');
  const { tasks } = await outcomeOf(engine, 3);

  const [first] = triesOf(world);
  const counted = Array.from({ length: 600_000 }, (_, at) => `${at + 1}\r\n`).join('');
  expect(outputOf(world, first) === counted).toBe(true);
  expect([world.note('prompt-A-1'), fileOf(world, first, 'prompt.md')].map((each) => each.includes(text))).toEqual([
    true,
    true,
  ]);
  expect([world.note('checks.log').includes('\n25000\n'), world.note('notes.local')]).toEqual([true, 'mine\n']);
  expect(tasks[0].leftOut).toEqual([{ path: 'notes.local', why: 'ignored' }]);
  const kept = join(runFolders(world)[0], 'left-out', stateOf(world).tasks[0].loop, 'A', 'notes.local');
  expect([readFileSync(kept, 'utf8'), remote.refs()]).toEqual(['mine\n', ONLY_MAIN]);
});

test('a conflict is resolved on a worker, commit hooks run here, and no more steps go at once than there are slots', async () => {
  const world = taskWorld(['A', 'B'], { files: { list: 'start\n' } });
  const { worker, send } = await fleetFor(world);
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho "hook$WORKER" >> "$NOTES/hooks"\n' });
  await worker('one', { slots: 1 });
  const alone = 'mkdir "$NOTES/busy" || touch "$NOTES/crowded"; sleep 0.3; rmdir "$NOTES/busy"';
  const agent = world.agent(
    `${alone}; if grep -q '^<<<<<<<' list; then echo both > list; else echo $RALPH_ITEM > list; fi; finish`,
  );
  await outcomeOf(send(tasksRun(agent, alone)));
  expect([world.read('list'), subjects(world).length, hasNote(world, 'crowded')]).toEqual(['both\n', 3, false]);
  expect(new Set(world.note('hooks').trim().split('\n'))).toEqual(new Set(['hook']));
});

test('a worker that finds no server says so and ends', async () => {
  const { code, output } = await run(makeWorld(), ['worker', '--temporal', `127.0.0.1:${await freePort()}`]);
  expect([code, output]).toEqual([2, expect.stringContaining('No Temporal server answers')]);
});
