// The procedures behind the window's Flows and Templates pages, called in this process.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readLiveFile } from '../../src/main/flows/files';
import { NPM_SUM } from '../support/world';
import { connect } from './connect';
import { eventually, MEND_SUM, makeWorld } from './fixtures';
import { clientOf, filesOf, holdPort, OLD, OLD_CONFIG, OLD_FLOW } from './server-fixtures';

async function collect(open: (options: { signal: AbortSignal }) => Promise<AsyncIterable<unknown>>) {
  const [seen, stop] = [[], new AbortController()];
  const reading = open({ signal: stop.signal }).then(async (stream) => {
    for await (const each of stream) seen.push(each);
  });
  onTestFinished(() => {
    stop.abort();
    return reading;
  });
  await eventually(() => seen.length).toBeGreaterThan(0);
  return seen;
}

test('a save that is unchanged, refused or overtaken leaves the file byte for byte', async () => {
  const asSaved = `\uFEFF${OLD_CONFIG.replaceAll('\n', '\r\n')}`;
  const world = makeWorld({ ...OLD_FLOW, [`${OLD}/ralphflow.yaml`]: asSaved });
  const { flows } = connect(world);
  const config = { project: world.project, flow: 'old', path: 'ralphflow.yaml' };
  const { version } = await flows.read(config);
  const stamp = () => statSync(join(world.project, OLD, config.path)).ino;
  const [before, stampBefore] = [filesOf(world), stamp()];

  expect(await flows.write({ ...config, version, content: OLD_CONFIG })).toMatchObject({ saved: true });
  await flows.setModel({ ...config, loop: 'story', model: 'claude-sonnet-4-6' });
  await expect(
    flows.write({ ...config, version, content: OLD_CONFIG.replace('order: 1', 'order: x') }),
  ).rejects.toThrow('line 24');
  await expect(flows.write({ ...config, version, content: `${OLD_CONFIG}#${'x'.repeat(2 ** 20)}` })).rejects.toThrow(
    '1 MB',
  );
  await expect(flows.write({ ...config, version, path: '../../README.md', content: 'x' })).rejects.toThrow('outside');
  expect([filesOf(world), stamp()]).toEqual([before, stampBefore]);

  await flows.setModel({ ...config, loop: 'tasks', model: 'opus' });
  const content = OLD_CONFIG.replace('long ago', 'today');
  const overtaken = await flows.write({ ...config, version, content });
  expect(overtaken).toMatchObject({
    saved: false,
    onDisk: { content: asSaved.replace('order: 1', 'model: opus\r\n        order: 1') },
  });
  await flows.write({ ...config, version: overtaken.onDisk.version, content });
  expect(world.read(`${OLD}/ralphflow.yaml`)).toBe(asSaved.replace('long ago', 'today'));
});

test('a flow runs only once its commands have been seen, and again after they change', async () => {
  const world = makeWorld(NPM_SUM);
  const api = connect(world);
  const { project } = world;
  const flow = { project, flow: 'sum' };
  await api.projects.configure({
    project,
    settings: { agents: ['command'], agentCommand: world.agent(`${MEND_SUM}; finish`) },
  });
  const changes = await collect((options) => api.flows.watch({ project }, options));
  const { commands, approved, files } = await api.flows.create({ project, template: 'task-graph', name: 'sum' });
  expect([commands, approved]).toEqual([[expect.stringMatching(/npm.*test/)], false]);
  expect(files.map(({ kind, generated }) => [kind, generated])).toEqual([
    ['prompt', false],
    ['items', false],
    ['tracker', true],
    ['config', false],
  ]);

  expect(await api.flows.addItem({ ...flow, loop: 'tasks', title: 'Mend add' })).toBe('TASK-1');
  await expect(api.flows.run(flow)).rejects.toThrow('not seen');
  await api.flows.approve({ ...flow, commands });
  await api.flows.run(flow);
  await eventually(() => changes.findLast((change) => change.status)?.status).toMatchObject({
    stage: 'complete',
    completed: 1,
  });

  world.write({ '.ralph/config.yaml': 'setupCommand: echo new\n' });
  expect(await api.flows.get(flow)).toMatchObject({ commands: ['echo new', ...commands], approved: false });
  await expect(api.flows.run(flow)).rejects.toThrow('not seen');

  await eventually(async () => (await api.flows.get(flow)).unfinished).toBeUndefined();
  await api.flows.archive(flow);
  expect(await api.flows.get(flow)).toMatchObject({
    status: [{ stage: 'idle', total: 0 }],
    items: { 'tasks-loop': { tasks: [] } },
  });
});

test('what was deleted comes back whole, without displacing what took its name', async () => {
  const world = makeWorld(OLD_FLOW);
  const { flows, templates, trash } = connect(world);
  const { project } = world;
  await templates.clone({ project, template: 'research', name: 'mine' });
  const [old, mine] = [filesOf(world, OLD), filesOf(world, '.ralph-flow/.templates')];
  const deleted = [await flows.delete({ project, flow: 'old' }), await templates.delete({ project, template: 'mine' })];
  expect(filesOf(world)).toEqual({});
  expect(await trash.list({ project })).toEqual(expect.arrayContaining(deleted));

  await flows.create({ project, template: 'research', name: 'old' });
  expect(await trash.restore({ project, id: deleted[0].id })).toBe('old-2');
  expect(await trash.restore({ project, id: deleted[1].id })).toBe('mine');
  expect([filesOf(world, `${OLD}-2`), filesOf(world, '.ralph-flow/.templates')]).toEqual([old, mine]);
  expect(await trash.list({ project })).toEqual([]);
});

test('the server follows its setting and the open project, and reports a busy port', async () => {
  const [world, other] = [makeWorld(), makeWorld()];
  const api = connect(world);
  const { project } = world;
  const states = await collect((options) => api.server.watch(undefined, options));
  await api.projects.open({ project });
  expect(states[0]).toMatchObject({ enabled: false, url: undefined });

  const { port, release } = await holdPort();
  expect(await api.server.configure({ enabled: true, port })).toMatchObject({
    url: undefined,
    problem: expect.stringContaining('another program'),
  });
  await release();
  const { url, problem } = await api.server.configure({ enabled: true, port });
  expect(problem).toBeUndefined();
  const { call, get } = clientOf(url);
  const posts = await collect((options) => api.posts.watch({ project }, options));
  const { body } = await call('POST', '/api/notification', { message: 'Look' });
  await eventually(() => posts.at(-1)).toEqual({ notifications: [body], decisions: [] });

  await api.projects.open({ project: other.project });
  await eventually(() => states.at(-1).project).toBe(other.project);
  expect((await get('/api/context')).cwd).toBe(other.project);
  await api.server.configure({ enabled: false, port });
  await expect(get('/api/context')).rejects.toThrow('ECONNREFUSED');
});

test('a file that has just been emptied is read once it is filled again', async () => {
  const world = makeWorld({ ...OLD_FLOW, [`${OLD}/notes.md`]: '' });
  vi.useFakeTimers({ toFake: ['Date'], now: statSync(join(world.project, OLD, 'notes.md')).mtime });
  onTestFinished(() => void vi.useRealTimers());
  const reading = readLiveFile({ project: world.project, flow: 'old' }, 'notes.md');
  world.write({ [`${OLD}/notes.md`]: 'Whole' });
  expect((await reading).content).toBe('Whole');
});

test('a PROMPT.md that could not be read back is not saved', async () => {
  const world = makeWorld({ 'PROMPT.md': 'Short' });
  const [{ workflow }, { project }] = [connect(world), world];
  const { version } = (await workflow.read({ project })).prompt;
  await expect(workflow.save({ project, version, content: '語'.repeat(2 ** 20) })).rejects.toThrow('limit of 2 MB');
  expect(world.read('PROMPT.md') === 'Short').toBe(true);
});
