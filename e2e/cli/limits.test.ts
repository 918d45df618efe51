// Each limit from both sides, met by the built command under a cap on memory and CPU time.
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { run, runFolders } from '../support/cli';
import { isFull, sweep } from '../support/sweep';
import type { World } from '../support/world';
import { makeWorld, marks, tasksRun, taskWorld } from './fixtures';
import { OLD, OLD_FLOW, serve } from './server-fixtures';

const MB = 2 ** 20;
/** Many times what the most demanding case takes. A process that reaches either is killed. */
const under = ['prlimit', `--data=${1536 * MB}`, '--cpu=40', '--core=0'];

const many = (count: number, each: (number: number) => string, joint = '') =>
  Array.from({ length: count }, (_, at) => each(at + 1)).join(joint);
const padded = (text: string, bytes: number) => `${text}\n# `.padEnd(bytes, 'x');
const bomb = (width: number, depth: number) =>
  `a0: &a0 x\n${many(depth, (level) => `a${level}: &a${level} [${many(width, () => `*a${level - 1}`, ',')}]\n`)}`;

function* endless() {
  for (;;) yield Buffer.alloc(2 ** 16, 'x');
}

async function accepted(world: World, args: string[], input = '') {
  const { code, stdout, stderr } = await run(world, args, { under, input });
  expect(code, stderr).toBe(0);
  return stdout;
}

async function refused(world: World, args: string[], message: string, input: string | Readable = '') {
  const { code, output } = await run(world, args, { under, input });
  expect([code, output.slice(0, 1000)]).toEqual([2, expect.stringContaining(message)]);
}

/** A file of zeros that takes no room on the disk. */
const inflate = (world: World, file: string) => truncateSync(join(world.project, file), 64 * 1024 * MB);
const worldOf = (files: Record<string, string>) => makeWorld(files, { git: false });

const CONFIG = '.ralph-flow/f/ralphflow.yaml';
const PROMPT = '.ralph-flow/f/p.md';
const STATUS = ['status', '-f', 'f'];
const flowOf = (loops = 1, more = 'stages: [work]') =>
  `name: f\nloops:\n${many(loops, (number) => `  l${number}: {prompt: p.md, items: once, ${more}}\n`)}`;
const flowWorld = (config: string, files = {}) => worldOf({ [CONFIG]: config, [PROMPT]: 'Work', ...files });

const FORMATS = [
  ['t.md', (count) => many(count, (id) => `- [ ] ${id}: Task\n`)],
  ['t.yaml', (count) => many(count, (id) => `- id: ${id}\n  title: Task\n`)],
  ['t.json', (count) => `[${many(count, (id) => `"Task ${id}"`, ',')}]`],
];

test.each(sweep({ full: FORMATS, sample: FORMATS.slice(0, 1) }))(
  '%s holds 10,000 tasks and no more',
  async (file, tasks) => {
    const world = worldOf({ [file]: tasks(10_000) });
    expect(await accepted(world, ['tasks', 'plan', file])).toContain('10000 tasks, 10000 open');
    for (const count of [10_001, 60_000]) {
      world.write({ [file]: tasks(count) });
      await refused(world, ['tasks', 'plan', file], 'more than 10,000 tasks');
    }
  },
);

test.each([
  ['t.md', '- [ ] Task', 5, ['tasks', 'plan', 't.md']],
  [CONFIG, flowOf(), 1, STATUS],
  [PROMPT, 'Work', 2, STATUS],
])('%s holds its limit in bytes and no more', async (file, text, megabytes, args) => {
  const world = flowWorld(flowOf(), { [file]: padded(text, megabytes * MB) });
  await accepted(world, args);
  world.write({ [file]: padded(text, megabytes * MB + 1) });
  await refused(world, args, `larger than the limit of ${megabytes} MB`);
  inflate(world, file);
  await refused(world, args, `larger than the limit of ${megabytes} MB`);
});

test.each([
  ['.ralph/config.yaml', 'maxParallel: 1', ['tasks', 'run', 't.md']],
  ['.agent/ralph-workflow.toml', '[general]', ['workflow']],
])('%s holds 1 MB and no more', async (file, text, command) => {
  const world = worldOf({ 't.md': '- [ ] Task', 'PROMPT.md': 'Work', [file]: padded(text, MB) });
  const args = [...command, '--agent-command', world.agent(`report '{"status":"question","question":"Which?"}'`)];
  expect(await run(world, args, { under })).toMatchObject({ code: 3, stdout: expect.stringContaining('Which?') });
  world.write({ [file]: padded(text, MB + 1) });
  await refused(world, args, `${file}: it is larger than the limit of 1 MB`);
  inflate(world, file);
  await refused(world, args, `${file}: it is larger than the limit of 1 MB`);
});

test.each([
  ['empty lines', 't.md', () => '\n'.repeat(5 * MB), 'more than 500,000 lines'],
  ['links', 't.md', () => many(10_000, (id) => `- [ ] ${id}: A (depends on all previous)\n`), '1,000,000 links'],
  ['JSON lists in lists', 't.json', () => '['.repeat(5 * MB), 'nested too deeply'],
  ['YAML lists in lists', 't.yaml', () => '['.repeat(5 * MB), 'nested too deeply'],
  ['tiny values', 't.yaml', () => `[${'a,'.repeat(2 * MB)}]`, 'more than 1,000,000 keys'],
  ['aliases of aliases', 't.yaml', () => bomb(1000, 5), 'aliases stand for more than 10 MB'],
  ['aliases of a long text', 't.yaml', () => `- &a ${'x'.repeat(MB)}\n${'- *a\n'.repeat(9000)}`, 'aliases stand for'],
  ['aliases of aliases', CONFIG, () => flowOf() + bomb(9, 12), 'aliases stand for more than 10 MB'],
  ['anchors', CONFIG, () => many(45_000, (id) => `- &a${id} 1\n- *a${id}\n`), 'more than 50,000 anchors'],
  ['lists in lists', CONFIG, () => '- '.repeat(MB / 2), 'nested too deeply'],
  ['lists in lists', '.agent/ralph-workflow.toml', () => `a=${'['.repeat(MB - 2)}`, 'excessively nested'],
])('a flood of %s in %s is refused', async (_, file, text, message) => {
  const world = flowWorld(flowOf(), { 'PROMPT.md': 'Work', [file]: text() });
  const args = file === CONFIG ? STATUS : file.endsWith('.toml') ? ['workflow'] : ['tasks', 'plan', file];
  await refused(world, args, message);
});

test.runIf(isFull)('odd files within the limits are read', async () => {
  const world = flowWorld(flowOf(1, 'stages: [work], tracker: t.md') + many(90_000, (key) => `k${key}: 1\n`), {
    '.ralph-flow/f/t.md': `${'`'.repeat(2 * MB)}\n- stage: busy\n- a${' '.repeat(MB)}b`,
    't.md': `- [ ] Task ${'<!--a-->'.repeat(MB / 16)}`,
  });
  expect(await accepted(world, STATUS)).toContain('busy');
  expect(await accepted(world, ['tasks', 'plan', 't.md'])).toContain('1 task, 1 open');
});

test('a flow has 100 loops of 100 stages, which aliases may share, and no more', async () => {
  const stages = (count: number) => `[${many(count, (number) => `s${number}`, ',')}]`;
  const world = flowWorld(`shared: &shared ${stages(100)}\n${flowOf(100, 'stages: *shared')}`);
  expect(JSON.parse(await accepted(world, [...STATUS, '--json'])).flows[0].loops).toHaveLength(100);
  for (const [config, message] of [
    [flowOf(101), 'at most 100 loops'],
    [flowOf(3000), 'at most 100 loops'],
    [flowOf(1, `stages: ${stages(101)}`), 'at most 100 stages'],
  ]) {
    world.write({ [CONFIG]: config });
    await refused(world, STATUS, message);
  }
});

test.runIf(isFull)(
  '128 agents work at once, and no more can be asked for',
  async () => {
    const world = taskWorld(many(128, String, ' ').split(' '), { config: 'maxParallel: 128' });
    // None can finish before all have begun.
    const agent = world.agent(
      'while [ "$(wc -l < "$NOTES/turns")" -lt 128 ]; do sleep 1; done; touch $RALPH_ITEM; finish',
    );
    await accepted(world, tasksRun(agent));
    expect(marks(world)).toBe('x'.repeat(128));

    const withAgents = (count: number) => flowOf(1, `stages: [work], multi_agent: {max_agents: ${count}}`);
    world.write({ [CONFIG]: withAgents(128), [PROMPT]: 'Work' });
    await accepted(world, STATUS);
    for (const count of [129, 1e12]) {
      world.write({ '.ralph/config.yaml': `maxParallel: ${count}`, [CONFIG]: withAgents(count) });
      await refused(world, tasksRun(agent), 'at most 128 agents');
      await refused(world, STATUS, 'at most 128 agents');
    }
  },
  300_000,
);

test('a prompt holds 2 MB and no more, with all that is added to the task', async () => {
  const world = worldOf({ 'PROMPT.md': '' });
  const dryRun = ['loop', '-', '--dry-run', '--json'];
  const sizeWith = async (task: string) => Buffer.byteLength(JSON.parse(await accepted(world, dryRun, task)).prompt);
  const longest = 'x'.repeat(2 * MB - (await sizeWith('x')) + 1);
  expect(await sizeWith(longest)).toBe(2 * MB);

  const loop = ['loop', '-', '--agent-command', 'true'];
  await refused(world, loop, 'The prompt is larger than the limit of 2 MB', `${longest}x`);
  await refused(world, loop, 'The task is larger than the limit of 2 MB', Readable.from(endless()));
  inflate(world, 'PROMPT.md');
  await refused(world, ['workflow'], 'PROMPT.md: it is larger than the limit of 2 MB');
  expect(runFolders(world)).toEqual([]);
});

test('a prompt that its variables would multiply is not put together', async () => {
  const world = flowWorld(flowOf(), { [PROMPT]: '{{TASK}}'.repeat(100_000) });
  const { code, stdout } = await run(world, ['e2e', '--task', 'x'.repeat(100_000), '--agent-command', 'true'], {
    under,
  });
  expect([code, stdout]).toEqual([3, expect.stringContaining('The prompt is larger than the limit of 2 MB')]);
});

test('a request holds 2 MB and no more, and an endless one is answered and cut off', async () => {
  const world = worldOf(OLD_FLOW);
  const { url, call } = await serve(world, [], {}, under);
  const path = '/api/apps/old/loops/story-loop/prompt';
  const content = 'x'.repeat(2 * MB - '{"content":""}'.length);
  const tooLarge = { status: 413, body: { error: 'The request is larger than the limit of 2 MB.' } };
  expect(await call('PUT', path, { content: `${content}x` })).toEqual(tooLarge);
  expect((await call('PUT', path, `{"a":${'['.repeat(MB / 2)}${']'.repeat(MB / 2)}}`)).body.error).toContain('nested');

  const sending = request(url + path, { method: 'PUT', headers: { 'content-type': 'application/json' } });
  const cutOff = new Promise((resolve) => sending.on('error', () => {}).on('close', resolve));
  Readable.from(endless()).pipe(sending);
  const [response] = await once(sending, 'response');
  const body = JSON.parse(Buffer.concat(await response.toArray()).toString());
  expect({ status: response.statusCode, body }).toEqual(tooLarge);
  await cutOff;

  expect((await call('PUT', path, { content })).status).toBe(200);
  expect(world.read(`${OLD}/00-story-loop/prompt.md`) === content).toBe(true);
});
