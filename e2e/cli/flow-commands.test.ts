import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf, run, runFolders } from '../support/cli';
import { isFull } from '../support/sweep';
import { BROKEN_SUM, root } from '../support/world';
import { MEND_SUM, makeWorld, subjects } from './fixtures';
import { holdPort, OLD, OLD_CONFIG, OLD_FLOW, serve } from './server-fixtures';

const statusOf = async (world) => JSON.parse((await run(world, ['status', '--json'])).stdout).flows;

test.runIf(isFull)('every template becomes a flow, which launches no agent until it has work', async () => {
  const world = makeWorld(BROKEN_SUM);
  const templates = readdirSync(join(root, 'templates'));
  const unchosen = await run(world, ['init']);
  expect(unchosen.code).toBe(2);
  for (const template of templates) {
    expect(unchosen.stderr).toContain(`${template}: `);
    expect((await run(world, ['init', '-t', template])).code).toBe(0);
    const idle = await run(world, ['e2e', '-f', template, '--agent-command', 'true']);
    expect([template, idle.code, idle.stderr]).toEqual([template, 2, expect.stringContaining('nothing to do')]);
  }
  expect(runFolders(world)).toEqual([]);
  const flows = await statusOf(world);
  expect(flows.map((flow) => [flow.name, flow.error, flow.loops[0].total])).toEqual(
    templates.map((name) => [name, undefined, 0]),
  );

  for (const [args, words] of [
    [['init', '-t', 'research'], 'already'],
    [['init', '-t', 'none'], 'no template "none"'],
    [['init', '-t', 'research', '-n', '../up'], 'only letters'],
    [['e2e'], 'Name the flow'],
    [['run', 'none', '-f', 'research'], 'discovery-loop'],
    [['status', '-f', 'none'], 'no flow "none"'],
  ])
    expect(await run(world, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test.runIf(isFull)('verified-task and task-graph work as flows', async () => {
  const world = makeWorld(BROKEN_SUM);
  await run(world, ['init', '-t', 'verified-task', '-n', 'once']);
  const lazy = ['--agent-command', world.agent('finish', 'lazy.sh')];
  expect((await run(world, ['e2e', '--task', 'Dream', '-n', '2', '-m', 'tiny', ...lazy])).code).toBe(1);
  expect(world.turns()).toHaveLength(2);
  expect(journalOf(world)[0].spec.flow.loops[0].model).toBe('tiny');

  const agent = ['--agent-command', world.agent(`${MEND_SUM}; echo > "$RALPH_ITEM.txt"; finish`)];
  expect((await run(world, ['run', 'task', '--task', 'Mend add', ...agent])).code).toBe(0);
  expect(world.note('prompt-round-1-1')).toContain('Mend add');
  expect(subjects(world)[0]).toContain('Mend add');

  await run(world, ['init', '-t', 'task-graph', '-n', 'many']);
  world.write({ '.ralph-flow/many/00-tasks-loop/tasks.md': '# Tasks\n\n## TASK-1: First\n' });
  const many = await run(world, ['e2e', '-f', 'many', '--task', 'Second\nWith care.', '--json', ...agent]);
  expect(JSON.parse(many.stdout)).toMatchObject({ status: 'done', tasks: [{ title: 'First' }, { title: 'Second' }] });
  expect(world.git('ls-files')).toContain('TASK-2.txt');
  expect(world.git('ls-files')).not.toContain('.ralph');
  expect(await statusOf(world)).toMatchObject([
    { name: 'many', run: null, loops: [{ stage: 'complete', completed: 2, total: 2 }] },
    { name: 'once', run: null, loops: [{ stage: 'complete', completed: 1, total: 1 }] },
  ]);
});

test("RalphFlow's flow runs as it is, its agents can post decisions, and a busy port stops nothing", async () => {
  const world = makeWorld(OLD_FLOW);
  const { port, release } = await holdPort();
  const agent = world.agent(`
    curl -s "http://127.0.0.1:$RALPH_STUDIO_PORT/api/decision?app=$RALPHFLOW_APP&loop=$RALPHFLOW_LOOP" \\
      -H 'Content-Type: application/json' -d '{"item":"TASK-2","decision":"Cards only"}'
    tracker=$(echo .ralph-flow/old/*-$RALPHFLOW_LOOP/tracker.md)
    sed 's/\\[ \\]/[x]/' "$tracker" > "$NOTES/t$$"; mv "$NOTES/t$$" "$tracker"`);
  const env = { RALPH_STUDIO_PORT: String(port) };

  const busy = await run(world, ['run', 'Story Loop', '--agent-command', agent], { env });
  expect([busy.code, busy.stdout]).toEqual([0, expect.stringContaining(`cannot listen on port ${port}`)]);
  expect(world.note('prompt-agent-1-1')).toContain('Split the stories of old.');
  await release();
  expect((await run(world, ['e2e', '--agent-command', agent], { env })).code).toBe(0);
  expect(world.turns()).toHaveLength(2);
  expect(await (await serve(world)).get('/api/decisions')).toMatchObject([{ app: 'old', loop: 'tasks-loop' }]);
  expect((await run(world, ['status'])).stdout).toMatch(/Tasks Loop +verify +2\/2/);
  expect(world.read(`${OLD}/ralphflow.yaml`)).toBe(OLD_CONFIG);
});

test('a broken or oversized flow shows file, line and cause, and the others work', async () => {
  const loop = (key: string) => `  ${key}: {prompt: p.md, tracker: t.md}\n`;
  const broken = {
    agents: [OLD_CONFIG.replace('max_agents: 2', 'max_agents: 129'), /line 33: .*max_agents: .*128/],
    huge: [`${OLD_CONFIG}#${'x'.repeat(2 ** 20)}\n`, /larger than the limit of 1 MB/],
    link: [OLD_CONFIG.replace('[tasks-loop]', '[gone]'), /line 19: .*"gone", which does not exist/],
    loops: [
      `name: x\nloops:\n${Array.from({ length: 101 }, (_, at) => loop(`l${at}`)).join('')}`,
      /line 2: .*at most 100 loops/,
    ],
    key: [OLD_CONFIG.replace('max_agents', 'MaxAgents'), /line 33: .*write it as "max_agents"/],
    word: [OLD_CONFIG.replace('cadence: 0', 'items: Once'), /line 22: .*write it as "once"/],
    outside: [OLD_CONFIG.replace('tracker: 00', 'tracker: ../../00'), /line 14: .*outside the flow's folder/],
    prompt: [OLD_CONFIG.replace('01-tasks-loop/prompt', 'gone'), /line 26: Cannot read gone.md: it does not exist/],
    tabs: [OLD_CONFIG.replace('        order: 1', '\torder: 1'), /line 24: Tabs/],
  };
  const world = makeWorld(OLD_FLOW);
  for (const [name, [config]] of Object.entries(broken)) {
    const copy = Object.entries(OLD_FLOW).map(([path, text]) => [path.replace('/old/', `/${name}/`), text]);
    world.write({ ...Object.fromEntries(copy), [`.ralph-flow/${name}/ralphflow.yaml`]: config });
  }
  const errors = Object.fromEntries((await statusOf(world)).map((flow) => [flow.name, flow.error]));
  expect(errors).toHaveProperty('old', undefined);
  for (const [name, [, cause]] of Object.entries(broken)) {
    expect(errors[name]).toContain(`.ralph-flow/${name}/ralphflow.yaml`);
    expect(errors[name]).toMatch(cause);
  }
  expect(await run(world, ['e2e', '-f', 'tabs'])).toMatchObject({ code: 2, stderr: `${errors.tabs}\n` });
});
