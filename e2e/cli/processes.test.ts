import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { isFull, sampled, sweep } from '../support/sweep';
import { eventually, hasNote, leaveNote, makeWorld, noteAppears } from './fixtures';

const loop = (agent, ...flags) => ['loop', 'Work', '--agent-command', agent, ...flags];

/** Children that are hard to end: deaf to signals, in a session of their own with no parent, and with no environment. */
const STUBBORN = `
  sh -c 'trap "" TERM HUP; echo $$ >> "$NOTES/pids"; exec sleep 600' &
  (setsid sh -c 'trap "" TERM HUP; echo $$ >> "$NOTES/pids"; exec sleep 600' &)
  env -i sh -c 'trap "" HUP; echo $$ >> "$0/pids"; exec /bin/sleep 600' "$NOTES" &
  echo $$ >> "$NOTES/pids"
  until [ $(wc -l < "$NOTES/pids") -ge 4 ]; do echo waiting; sleep 0.05; done
  touch "$NOTES/spawned"`;

function stubbornPids(world) {
  const pids = world.note('pids').trim().split('\n').map(Number);
  onTestFinished(() => {
    for (const pid of pids.filter(isAlive)) process.kill(pid, 'SIGKILL');
  });
  expect(pids).toHaveLength(4);
  return pids;
}

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ').map(Number);

test('when the engine is killed, the agent and all its children end within 5 s', async () => {
  const world = makeWorld();
  const engine = start(world, loop(world.agent(`${STUBBORN}\nsleep 600`)));
  await noteAppears(world, 'spawned');
  const pids = stubbornPids(world);
  expect(pids.filter(isAlive)).toEqual(pids);

  engine.child.kill('SIGKILL');
  await expect.poll(() => pids.filter(isAlive), { timeout: 5000 }).toEqual([]);
});

test('survivors of a kill that took the reaper too are ended before a resume', async () => {
  const world = makeWorld();
  const agent = world.agent(`
    if [ -e "$NOTES/spawned" ]; then
      for pid in $(cat "$NOTES/pids"); do grep -qs ') [RS]' /proc/$pid/stat && touch "$NOTES/overlap"; done
      touch made; finish; exit
    fi
    ${STUBBORN}
    sleep 600`);
  const engine = start(world, loop(agent));
  await noteAppears(world, 'spawned');
  const pids = stubbornPids(world);
  const reaper = childrenOf(engine.child.pid).find((pid) =>
    readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('ralph-reaper'),
  );
  process.kill(reaper, 'SIGKILL');
  engine.child.kill('SIGKILL');
  await engine.done;
  expect(pids.filter(isAlive)).not.toEqual([]);

  expect((await run(world, ['resume'])).code).toBe(0);
  expect(hasNote(world, 'overlap')).toBe(false);
});

test.each(
  sampled([
    ['--idle-timeout', 'sleep 600', 'was silent for 2s'],
    ['--timeout', 'while :; do echo busy; sleep 0.1; done', 'ran past its time limit of 2s'],
  ]),
)('%s ends the whole tree', async (flag, hang, message) => {
  const world = makeWorld();
  const { code, stdout } = await run(
    world,
    loop(world.agent(`${STUBBORN}\n${hang}`), flag, '2s', '--max-iterations', '1'),
  );
  expect(code).toBe(1);
  expect(stdout).toContain(message);
  expect(stubbornPids(world).filter(isAlive)).toEqual([]);
});

test('"Stopped" is said only once the tree is gone, and the run can go on', async () => {
  const world = makeWorld();
  const engine = start(
    world,
    loop(world.agent(`[ -e "$NOTES/spawned" ] && touch made && finish && exit\n${STUBBORN}\nsleep 600`)),
  );
  await noteAppears(world, 'spawned');
  const pids = stubbornPids(world);
  engine.child.kill('SIGINT');
  await eventually(() => journalOf(world).at(-1)).toMatchObject({ type: 'run-halted', status: 'stopped' });
  expect(pids.filter(isAlive)).toEqual([]);
  expect((await engine.done).code).toBe(1);
  expect((await run(world, ['resume'])).code).toBe(0);
});

test.runIf(isFull)(
  'what a finished agent leaves running is ended, and a hung check fails even if it exits 0',
  async () => {
    const world = makeWorld();
    const flags = [
      '--verify-command',
      'trap "exit 0" TERM; sleep 600 & wait',
      '--idle-timeout',
      '2s',
      '--max-iterations',
      '1',
    ];
    const { code, stdout } = await run(world, loop(world.agent(`${STUBBORN}\nfinish`), ...flags));
    expect(code).toBe(1);
    expect(stdout).toContain('(timed out)');
    expect(stubbornPids(world).filter(isAlive)).toEqual([]);
  },
);

test('an agent that signals its parent does not take the engine down', async () => {
  const world = makeWorld();
  const { code } = await run(world, loop(`exec ${world.agent('touch made; finish; kill -INT $PPID')}`));
  expect(code).toBe(0);
});

test('a huge, awkward prompt arrives whole and as text', async () => {
  const world = makeWorld();
  const task = `--help "quoted" 'single' $(touch injected) \`touch injected\` {{STAGE}} $& 日本語 😀\n${'x'.repeat(200_000)}END`;
  const agent = world.agent('echo work >> made; finish');
  expect((await run(world, ['loop', '--agent-command', agent, '-'], { input: task })).code).toBe(0);
  expect(world.note('prompt-task-1')).toContain(task);
  expect(world.git('ls-files', '--cached', '--others').split('\n')).toEqual(['README.md', 'made']);

  expect((await run(world, ['loop', '--agent-command', agent, '--', '-rf the cache'])).code).toBe(0);
  expect(world.note('prompt-task-1')).toContain('-rf the cache');
  expect(
    (await run(world, ['loop', '--agent-command', agent, '-'], { input: 'x'.repeat(3_000_000) })).stderr,
  ).toContain('limit of 2 MB');
});

test('a recording that paints its screen is indexed once it has ended', async () => {
  const world = makeWorld();
  const agent = world.agent(`yes "$(printf '\\033[2;1Hpainted')" | head -n 5000; touch made; finish`);
  expect((await run(world, loop(agent))).code).toBe(0);
  const index = readFileSync(join(runFolders(world)[0], 'sessions', '1', 'terminal.index.json'), 'utf8');
  expect(JSON.parse(index).isPainted).toBe(true);
});

test.runIf(isFull)('a flood is recorded to its last byte, by an engine with a small heap', async () => {
  const world = makeWorld();
  const agent = world.agent(`touch made; finish; head -c 60000000 /dev/zero | tr '\\0' x; printf 'last words'`);
  const { code } = await run(world, loop(agent), { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  expect(code).toBe(0);

  const cast = gunzipSync(readFileSync(join(runFolders(world)[0], 'sessions', '1', 'terminal.cast.gz'))).toString();
  const output = cast
    .trim()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line)[2])
    .join('');
  expect(output.length).toBe(60_000_010);
  expect(output.slice(-11)).toBe('xlast words');
});

test('markers inherited from another agent or from Electron are not passed on', async () => {
  const world = makeWorld();
  await run(world, loop(world.agent('env > "$NOTES/env"; finish')), {
    env: { CLAUDECODE: '1', ELECTRON_RUN_AS_NODE: '1', KEPT: 'yes' },
  });
  expect(world.note('env')).toContain('KEPT=yes');
  expect(world.note('env')).not.toMatch(/CLAUDECODE|ELECTRON_RUN_AS_NODE/);
});

const LAST = sweep({ full: 1000, sample: 80 });

test(`${LAST} iterations leave no more open handles than twenty, and fit a small heap`, {
  timeout: 300_000,
}, async () => {
  const world = makeWorld();
  const agent = `case $RALPH_VISIT in 20|${LAST}) touch "$NOTES/at-$RALPH_VISIT"; until [ -e "$NOTES/go-$RALPH_VISIT" ]; do sleep 0.05; done;; esac
    printf '%60000s' . ; [ $RALPH_VISIT = ${LAST} ] && touch made && s=done || s=continue; echo "{\\"status\\":\\"$s\\"}" > "$RALPH_RESULT"`;
  const engine = start(world, loop(agent, '--max-iterations', String(LAST)), {
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  });
  const held = async (visit) => {
    await expect.poll(() => hasNote(world, `at-${visit}`), { timeout: 280_000 }).toBe(true);
    const { pid } = engine.child;
    // Only the reaper and the agent.
    await eventually(() => childrenOf(pid)).toHaveLength(2);
    const counts = [readdirSync(`/proc/${pid}/fd`).length, readdirSync(`/proc/${pid}/task`).length];
    leaveNote(world, `go-${visit}`);
    return counts;
  };
  const [early, late] = [await held(20), await held(LAST)];
  // The last git's pipes may still be closing.
  for (const [index, count] of late.entries()) expect(count).toBeLessThanOrEqual(early[index] + 3);
  expect((await engine.done).code).toBe(0);
});
