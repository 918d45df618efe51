// Rehearsals and prompt previews, through the procedures that the builder calls.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { apply } from '../../src/core/run/apply';
import { isActive } from '../../src/core/run/state';
import { classicFlow } from '../support/classic';
import { run } from '../support/cli';
import { sampled } from '../support/sweep';
import { NPM_SUM, root } from '../support/world';
import { connect } from './connect';
import { MEND_SUM, makeWorld } from './fixtures';

function draftFrom(folder: string, loops = folder, kind = 'template', name = 'mine') {
  const yaml = readFileSync(join(folder, 'ralphflow.yaml'), 'utf8');
  const entries = Object.entries(parse(yaml).loops).map(([key, { prompt }]) => [
    key,
    { prompt: readFileSync(join(loops, prompt), 'utf8'), promptFile: prompt },
  ]);
  return { kind, name, yaml, loops: Object.fromEntries(entries) };
}

const builtIn = (name: string) => draftFrom(join(root, 'templates', name), join(root, 'templates', name, 'loops'));

/** `fates` is by `LOOP/STAGE`, without `-loop`. */
async function rehearse(api, draft, fates: Record<string, string> = {}) {
  const directions = Object.entries(fates).map(([place, fate]) => {
    const [loop, stage] = place.split('/');
    return { loop: `${loop}-loop`, stage, fate };
  });
  const stop = new AbortController();
  const stream = await api.rehearsal.start({ draft, directions, fast: true }, { signal: stop.signal });
  const { value: ref } = await stream.next();
  const rest = stream.next();
  const end = async () => {
    stop.abort();
    await rest;
  };
  onTestFinished(end);
  const halted = async () => {
    let state: unknown;
    for await (const { events } of await api.runs.watch(ref)) {
      state = events.reduce(apply, state);
      if (!isActive(state.status)) return state;
    }
  };
  return { ref, end, halted };
}

const turnsOf = ({ jobs }) => jobs.filter(({ kind }) => kind === 'turn').map(({ stage }) => stage);

/** Each takes every kind of failure route that it has. The turns listed have to come in this order. */
const SCRIPTS = {
  'code-implementation': [{ 'delivery/review': 'fail-once' }, 'review feedback analyze testing review'],
  'code-review': [
    { 'spec-review/verdict': 'fail-once', 'fix/re-review': 'fail-once' },
    'verdict fix re-review fix re-review',
  ],
  'design-review': [
    { 'design/alternatives': 'fail-once', 'review/user-review': 'fail-once' },
    'alternatives alternatives spec-review spec-review plan',
  ],
  'plan-develop-review': [
    { 'workflow/plan': 'fail-once', 'workflow/review': 'fail-once' },
    'plan plan review fix review commit',
  ],
  'systematic-debugging': [{ 'hypothesize/test': 'fail-once' }, 'test hypothesize test harden'],
  'tdd-implementation': [{ 'tdd/red': 'fail-once' }, 'red red red refactor report'],
};

test.each(sampled(readdirSync(join(root, 'templates'))))('%s rehearses to its end', async (name) => {
  const [fates, order = ''] = SCRIPTS[name] ?? [];
  const state = await (await rehearse(connect(makeWorld()), builtIn(name), fates)).halted();

  expect(state.tasks.filter(({ status }) => status !== 'done')).toEqual([]);
  expect([state.status, state.warnings, state.jobs.flatMap(({ failure }) => failure ?? [])]).toEqual(['done', [], []]);
  expect(new Set(state.tasks.map(({ loop }) => loop)).size).toBe(state.spec.flow.loops.length);
  expect(` ${turnsOf(state).join(' ')} `).toMatch(
    new RegExp(
      order
        .split(' ')
        .filter(Boolean)
        .map((stage) => ` ${stage}(?= )`)
        .join('.*'),
    ),
  );
});

test('a rehearsal runs no command, hook or agent of yours, is listed nowhere and leaves nothing', async () => {
  const world = makeWorld({ ...NPM_SUM, '.ralph/config.yaml': 'setupCommand: touch "$NOTES/setup"\n' });
  const hooks = {
    'hooks/pre-commit': '#!/bin/sh\ntouch "$NOTES/hook"\n',
    '.gitconfig': '[core]\nhooksPath = ~/hooks\n',
  };
  world.write(hooks, world.env.HOME);
  const api = connect(world);
  const { settings } = await api.projects.open({ project: world.project });
  await api.projects.configure({
    project: world.project,
    settings: { ...settings, agents: ['command'], agentCommand: 'touch "$NOTES/agent"' },
  });
  const stage = `{ name: work, role: dev, check: 'touch "$NOTES/check"', commit: true, max_visits: 2 }`;
  const yaml = `name: mine\nroles: { dev: command }\nloops:\n  a-loop:\n    prompt: a/p.md\n    items: a/tasks.md\n    stages: [${stage}]\n`;
  const draft = { kind: 'template', name: 'mine', yaml, loops: { 'a-loop': { prompt: 'Go', promptFile: 'a/p.md' } } };

  const { ref, halted, end } = await rehearse(api, draft, { 'a/work': 'fail' });
  const failed = await halted();
  expect([failed.status, failed.tasks[0].trouble]).toEqual(['failed', 'The check failed after 2 tries']);
  await api.rehearsal.direct({ project: ref.project, direction: { loop: 'a-loop', stage: 'work', fate: 'pass' } });
  await api.runs.retry({ ...ref, item: failed.tasks[0].key });
  expect((await halted()).tasks[0]).toMatchObject({ status: 'done', commits: [expect.anything()] });

  expect(readdirSync(world.notes)).toEqual([]);
  expect([world.git('status', '--porcelain', '--ignored'), world.git('rev-list', '--all', '--count')]).toEqual([
    '',
    '1',
  ]);
  expect((await api.app.overview()).recent.map(({ path }) => path)).toEqual([world.project]);
  expect((await api.runs.list({ project: world.project })).runs).toEqual([]);
  await end();
  expect([readdirSync(join(world.data, 'rehearsals')), readdirSync(join(world.data, 'projects')).length]).toEqual([
    [],
    1,
  ]);

  const refused = (text: string) => rehearse(api, { ...draft, yaml: text });
  await expect(refused(yaml.replace('a/tasks.md', 'a/../../../tasks.md'))).rejects.toThrow('lies outside');
  await expect(refused(yaml.replace('commit: true', 'on_fail: nowhere'))).rejects.toThrow('cannot be rehearsed yet');
  expect(readdirSync(join(world.data, 'rehearsals'))).toEqual([]);
});

test('classic loops go round until their turn passes', async () => {
  const world = makeWorld(classicFlow({ stock: {}, sell: { completion: undefined, multi_agent: { max_agents: 2 } } }));
  const draft = draftFrom(join(world.project, '.ralph-flow/shop'));
  const state = await (await rehearse(connect(world), draft, { 'stock/iteration': 'fail-once' })).halted();
  expect([state.status, ...state.jobs.map(({ item }) => item.split('/')[0])]).toEqual([
    'done',
    'stock-loop',
    'stock-loop',
    'sell-loop',
  ]);
});

test('the preview of a prompt is what the agent then receives', async () => {
  const folder = '.ralph-flow/mine';
  const world = makeWorld({
    ...NPM_SUM,
    '.ralph/config.yaml': 'projectContext: Sums matter here.\n',
    [`${folder}/ralphflow.yaml`]: `name: x\nloops:\n  a-loop:\n    prompt: a/p.md\n    items: a/tasks.md\n    stages:\n      - { name: work, prompt: "Now {{STAGE}}.", first_prompt: Begin., skills: [tdd], check: all, commit: true }\n`,
    [`${folder}/a/p.md`]: '\uFEFFYou are {{AGENT_NAME}} in {{APP_NAME}}.\r\n',
    [`${folder}/a/tasks.md`]: '- [x] T-1: Old\n- [ ] T-2: [Mend the sum](sum.md)\n',
    [`${folder}/a/sum.md`]: 'It subtracts.\n',
  });
  const [api, { project }] = [connect(world), world];
  const draft = draftFrom(join(project, folder), undefined, 'flow');
  const preview = await api.prompts.preview({ project, draft, loop: 'a-loop', stage: 'work', item: 'T-2', visit: 1 });
  expect(preview.items.map(({ id }) => id)).toEqual(['T-1', 'T-2']);
  expect(preview.prompt).toMatch(/Begin\..*It subtracts.*Sums matter.*### tdd.*npm/s);

  const agent = world.agent(`${MEND_SUM}; finish`);
  expect((await run(world, ['e2e', '-f', 'mine', '--agent-command', agent])).code).toBe(0);
  expect(world.note('prompt-T-2-1').replace(/`[^`]*\/result\.json`/, '`SESSION/result.json`')).toBe(preview.prompt);
});
