import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withScreenshots } from '../../src/core/formats/screenshots';
import { png } from '../support/images';
import { sandboxed } from '../support/sandbox';
import { says } from '../support/says';
import { isFull } from '../support/sweep';
import { connect } from './connect';
import { eventually, makeWorld } from './fixtures';

async function open(world, agent: string, settings = {}) {
  const [api, { project }] = [connect(world), world];
  const { settings: usual } = await api.projects.read({ project });
  await api.projects.configure({
    project,
    settings: { ...usual, agents: ['command'], agentCommand: world.agent(agent), ...settings },
  });
  const halted = async (run: string, status: string) => {
    await eventually(async () => (await api.runs.get({ project, run })).status, 200).not.toBe('running');
    const state = await api.runs.get({ project, run });
    expect(state.status, JSON.stringify(state.tasks.map((task) => task.question ?? task.trouble))).toBe(status);
    return state;
  };
  const checks = async () => (await api.projects.read({ project })).checks;
  return { api, project, halted, checks };
}

const byTry = (scripts: string[]) =>
  `case $(wc -l < "$NOTES/turns" | tr -d ' ') in\n${scripts.map((script, at) => `${at + 1}) ${script}\n;;`).join('\n')}\nesac`;
const planned = (...needs: number[][]) =>
  says({ items: needs.map((each, at) => ({ title: `Part ${at + 1}`, text: '# a: b\n- [ ] c', needs: each })) });
const proposing = (command: string) => says({ checks: [{ name: 'tests', command, about: 'Adding works.' }] });

test('a plan goes back until it is sound, changes nothing, and its tasks know the request and its screenshot', async () => {
  const world = makeWorld();
  const look = 'cp "$(dirname "$RALPH_RESULT")"/screenshots/* "$NOTES/seen-$RALPH_ITEM"';
  const { api, project, halted } = await open(
    world,
    `${look}\necho made > "$RALPH_ITEM.txt"\nfinish\n${byTry([planned([2], [1]), planned([], [])])}`,
    { deliver: 'branch' },
  );
  const name = await api.screenshots.add({ project, base64: png().toString('base64') });
  const run = await api.proposals.plan({ project, task: withScreenshots('A shop: for tea\nWith a cart.', [name]) });
  await halted(run, 'done');
  expect(world.note('prompt-plan-1')).toContain('item 1 can only need items that come before it');

  const file = await api.proposals.openPlan({ project, run });
  expect([world.git('status', '--porcelain'), world.git('log', '--format=%s', '--branches')]).toEqual(['', 'Start']);
  await api.tasks.edit({ project, file, edit: { kind: 'add', title: 'Mine', needs: ['1'] } });
  expect(await api.proposals.openPlan({ project, run })).toBe(file);
  const plan = await api.tasks.plan({ project, file });
  expect([plan.batches, plan.warnings, plan.tasks[0].text]).toEqual([[['1', '2'], ['3']], [], '# a: b\n- [ ] c']);
  expect((await api.tasks.setup({ project })).localFiles).toEqual([]);
  expect(await api.tasks.find({ project })).toEqual([file]);

  const state = await halted(await api.tasks.run({ project, file }), 'done');
  expect([state.spec.title, state.deliver]).toEqual(['A shop: for tea', 'branch']);
  expect(world.note('prompt-2-1')).toContain('With a cart.');
  for (const item of ['plan', '1', '3']) expect(world.note(`seen-${item}`)).toBe(png().toString());
  expect(world.git('ls-tree', '-r', '--name-only', state.spec.branch)).toBe('1.txt\n2.txt\n3.txt\nREADME.md');
});

test('only real images within the limits are kept', async () => {
  const { api, project } = await open(makeWorld(), 'finish');
  const add = (bytes: Buffer) => api.screenshots.add({ project, base64: bytes.toString('base64') });
  await expect(add(Buffer.from('<svg onload="alert(1)"/>'))).rejects.toThrow('not a PNG');
  await expect(add(Buffer.concat([png(), Buffer.alloc(5 * 2 ** 20)]))).rejects.toThrow('up to 5 MB');
  await expect(api.screenshots.read({ project, name: '../settings.json' })).rejects.toThrow('name');
  const nine = Array.from({ length: 9 }, (_, at) => `${String(at).repeat(16)}.png`);
  await expect(api.runs.start({ project, task: withScreenshots('Do', nine) })).rejects.toThrow('up to 8 screenshots');
});

const SUM = { 'sum.js': 'exports.add = (a, b) => a + b;\n' };
const FIRST_TEST = `echo "require('assert').equal(require('./sum').add(2, 3), 5); console.log('2 and 3 make 5')" > test.js`;

test('proposed checks have to pass and to be able to fail, and arrive only when accepted', async () => {
  const world = makeWorld(SUM);
  const real = proposing('node test.js');
  const { api, project, halted, checks } = await open(
    world,
    byTry([real, proposing('echo ok'), `${FIRST_TEST}\n${real}`]),
  );
  const run = await api.proposals.setUpChecks({ project });
  const [task] = (await halted(run, 'waiting')).tasks;
  expect(world.note('prompt-checks-2')).toContain('Cannot find module');
  expect(world.note('prompt-checks-3')).toContain('`echo ok` still passes with nonsense');
  expect(task.checks).toMatchObject([{ exitCode: 0, output: expect.stringContaining('2 and 3 make 5') }]);
  expect([await checks(), existsSync(join(project, 'test.js'))]).toEqual([[], false]);
  expect(await api.proposals.setUpChecks({ project })).toBe(run);

  await api.runs.answer({ project, run, item: task.key, accepted: true, text: '' });
  await halted(run, 'done');
  expect(await checks()).toEqual([{ name: 'tests', command: 'node test.js' }]);
  expect([world.git('ls-files'), world.read('sum.js')]).toEqual(['README.md\nsum.js\ntest.js', SUM['sum.js']]);
  await api.runs.undo({ project, run });
  expect(await checks()).toEqual([]);
});

test.runIf(isFull)(
  'an empty project gets a real test runner in the sandbox, and declining leaves it as it was',
  async () => {
    const world = sandboxed(makeWorld());
    const { api, project, halted, checks } = await open(
      world,
      byTry([
        proposing('node --test'),
        `echo 'exit 0' > check.sh\n${proposing('sh check.sh')}`,
        `echo "console.log('ok')" > test.js\n${proposing('node test.js')}`,
        `rm test.js check.sh; echo "require('node:test')('runs', () => {})" > a.test.js\n${proposing('node --test')}`,
      ]),
    );
    const run = await api.proposals.setUpChecks({ project });
    expect((await halted(run, 'waiting')).settings.sandbox).toBe('on');
    expect(world.note('prompt-checks-2')).toContain('passes without running any test');
    for (const at of [3, 4]) expect(world.note(`prompt-checks-${at}`)).toContain('still passes with nonsense');
    await api.runs.discard({ project, run });
    expect([await checks(), world.git('status', '--porcelain'), world.git('branch')]).toEqual([[], '', '* main']);
  },
);

test.runIf(isFull)('a check that needs no new file is accepted without a commit', async () => {
  const world = makeWorld(SUM);
  const { api, project, halted, checks } = await open(
    world,
    says({ checks: [{ name: 'lint', command: 'node --check sum.js' }] }),
  );
  const run = await api.proposals.setUpChecks({ project });
  const [task] = (await halted(run, 'waiting')).tasks;
  await api.runs.answer({ project, run, item: task.key, accepted: true, text: '' });
  await halted(run, 'done');
  expect([await checks(), world.git('log', '--format=%s')]).toEqual([
    [{ name: 'lint', command: 'node --check sum.js' }],
    'Start',
  ]);
});
