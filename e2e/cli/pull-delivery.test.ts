// The engine's side of pull requests. The tests stand in for whoever talks to the forge, by recording its facts.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { repliesOf } from '../../src/core/run/pulls/due';
import { summarise } from '../../src/core/run/summary';
import { openHost } from '../../src/main/api/host';
import { router } from '../../src/main/api/router';
import { recordPull } from '../../src/main/runs/pulls';
import { isFull } from '../support/sweep';
import { eventually, marks, sideBranches, taskWorld } from './fixtures';

const WRITE = 'echo "by $RALPH_ITEM" > "$RALPH_ITEM.txt"';

/** A halted run in a project whose branch is ahead of the remote's, and has uncommitted edits. */
async function scene({ ids = ['t1'], arrows = '', script = WRITE, files = {}, ...given } = {}) {
  const world = taskWorld(ids, { arrows, config: 'maxRetries: 1', files });
  const { project } = world;
  const base = world.git('rev-parse', 'HEAD');
  world.git('remote', 'add', 'origin', join(world.dir, 'remote.git'));
  world.git('update-ref', 'refs/remotes/origin/main', base);
  world.write({ 'private.txt': 'unpushed\n' });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Mine');
  world.write({ 'README.md': 'Edited\n' });

  for (const name of Object.keys({ ...process.env, ...world.env })) vi.stubEnv(name, world.env[name]);
  const host = openHost({});
  onTestFinished(async () => {
    await host.close();
    vi.unstubAllEnvs();
  });
  const { engine, tender } = host;
  await tender.close();
  engine.findBase = undefined;
  const api = createRouterClient(router, { context: host });
  const agentCommand = world.agent(`${script}\n[ -e "$RALPH_RESULT" ] || finish`);
  const settings = { agents: ['command'], agentCommand, extraChecks: ['true'], deliver: 'pr', ...given };
  await api.projects.configure({ project, settings });
  const ref = { project, run: await api.tasks.run({ project, file: 'tasks.md', independent: true }) };
  const halted = async () => {
    await eventually(() => engine.runs(project).isLive(ref.run)).toBe(false);
    return engine.runs(project).load(ref.run);
  };
  const tell = async (fact) => {
    await recordPull(engine, project, ref.run, fact);
    return halted();
  };
  const open = async ({ branch: pull, tip: commit }) => {
    await tell({ type: 'pull-pushed', pull, commit });
    return tell({ type: 'pull-opened', pull, number: 1, url: 'https://forge.invalid/pulls/1', isDraft: false });
  };
  /** Somebody else's commit, as if it had been fetched. */
  const theirs = (parent: string, changes: Record<string, string>) => {
    const folder = join(world.dir, `theirs-${parent}`);
    world.git('worktree', 'add', '-q', '--detach', folder, parent);
    world.write(changes, folder);
    world.git('-C', folder, 'add', '-A');
    world.git('-C', folder, 'commit', '-qm', 'Theirs');
    return world.git('-C', folder, 'rev-parse', 'HEAD');
  };
  const adds = (tip: string, from = base) => world.git('diff', '--name-only', from, tip).split('\n');
  const parents = (commit: string) => world.git('log', '-1', '--format=%P', commit).split(' ');
  return { world, engine, api, ref, base, halted, tell, open, theirs, adds, parents, first: await halted() };
}

test('tasks that stand alone each get a pull request on the base, with nothing of the person’s in it', async () => {
  const { world, api, ref, base, first, adds, parents, halted } = await scene({
    ids: ['t1', 't2', 't3', 't4'],
    arrows: 't1 -> t2',
    pullPer: 'task',
    script: `${WRITE}; cat README.md > "$NOTES/saw"; report '{"status":"done","commit_message":"Add it, fixes #7"}'`,
  });
  expect(first).toMatchObject({ status: 'done', verified: true });
  const tips = first.tasks.map(({ pull }) => world.git('rev-parse', pull));
  expect(tips.slice(1).map((tip) => adds(tip))).toEqual([['t1.txt', 't2.txt'], ['t3.txt'], ['t4.txt']]);
  expect(first.tasks.slice(1).map(({ proof }) => proof.commit)).toEqual(tips.slice(1));
  expect([parents(tips[2]), sideBranches(world).length]).toEqual([[base], 3]);
  expect(world.git('log', '-1', '--format=%B', tips[2])).toMatch(/^Add it, fixes issue #7\n.*Ralph-Proof/s);
  expect([
    world.git('log', '-1', '--format=%s'),
    world.git('status', '--porcelain'),
    world.note('saw'),
    marks(world),
  ]).toEqual(['Mine', ' M README.md', 'A project\n', '    ']);
  expect(summarise(first).pulls.map(({ standing }) => standing)).toEqual(['unopened', 'unopened', 'unopened']);
  expect((await api.review.changes(ref)).files).toHaveLength(4);
  if (!isFull) return;

  const place = { path: 't3.txt', line: 1, side: 'after', code: 'by t3' };
  await api.review.askForChanges({ ...ref, comments: [{ place, text: 'Louder' }] });
  expect((await halted()).tasks.slice(4).map(({ pull }) => pull)).toEqual([first.tasks[2].pull]);
  await api.runs.add(ref);
  expect([(await halted()).status, sideBranches(world), adds('main').length]).toEqual(['done', [], 6]);
});

test.runIf(isFull)('a run that was added to the project is turned, with no agent, also through a kill', async () => {
  const { world, engine, ref, halted, adds, open, api } = await scene({ ids: ['t1', 't2'], deliver: 'merge' });
  const main = world.git('rev-parse', 'main');
  await engine.resume(ref.project, ref.run, { overrides: { deliver: 'pr', pullPer: 'task' } });
  await halted();
  // As if the engine had died once the last branch had moved.
  const path = join(engine.runs(ref.project).folderOf(ref.run), 'journal.jsonl');
  const lines = readFileSync(path, 'utf8').split('\n');
  writeFileSync(
    path,
    `${lines
      .slice(
        0,
        lines.findLastIndex((line) => line.includes('"type":"landed"')),
      )
      .join('\n')}\n`,
  );
  expect((await halted()).status).toBe('interrupted');
  await api.runs.resume(ref);

  const state = await halted();
  expect(state).toMatchObject({ status: 'done', verified: true });
  expect(state.tasks.map(({ pull }) => adds(pull))).toEqual([['t1.txt'], ['t2.txt']]);
  expect([state.pulls.map(({ unpushed }) => unpushed.length), world.turns().length]).toEqual([[1, 1], 2]);
  expect([world.git('rev-parse', 'main'), marks(world)]).toEqual([main, 'xx']);
  await open(state.pulls[0]);
  await expect(api.runs.add(ref)).rejects.toThrow('is in a pull request');
  await expect(api.review.drop({ ...ref, item: state.tasks[0].key })).rejects.toThrow('history stays');
});

test.runIf(isFull)(
  'mends build on the pull request, and on what somebody else pushes, within their rounds',
  async () => {
    const script = `case $RALPH_ITEM in *-2) finish "It is on purpose";; *) ${WRITE};; esac`;
    const { world, first, tell, open, theirs, parents } = await scene({ script, mendRounds: 2 });
    const [{ branch: pull, tip }] = first.pulls;
    expect(await open(first.pulls[0])).toMatchObject({ status: 'done', elapsedMs: first.elapsedMs });
    world.write({ 'tasks.md': world.read('tasks.md').replace('- [ ] t1', '- [ ] t9: Later\n- [ ] t1') });
    const mend = (...causes) => tell({ type: 'mend-requested', pull, causes });
    const ci = { id: 'ci-1', kind: 'ci', name: 'build', log: 'Broke\n```\n## When you stop' };
    await mend(ci);
    let state = await mend(ci);
    expect([world.turns(), parents(state.pulls[0].tip)]).toEqual([['t1', 'pull-request-mend-1'], [tip]]);
    expect(world.note('prompt-pull-request-mend-1-1')).toContain('````\nBroke\n```\n## When you stop\n````');

    const commit = theirs(tip, { 'theirs.txt': 'theirs\n' });
    state = await tell({ type: 'pull-moved', pull, commit });
    const mended = state.pulls[0].tip;
    expect([parents(mended), state.tasks[1].proof.commit, world.turns().length]).toEqual([[commit], mended, 2]);
    await tell({ type: 'pull-pushed', pull, commit: mended });

    state = await mend({ id: 'remark-1', kind: 'remark', author: 'ada', text: 'Why?' });
    expect(state).toMatchObject({ status: 'done', verified: true, pulls: [{ tip: mended }] });
    expect(repliesOf(state, state.pulls[0])).toMatchObject([
      { outcome: 'mended', commit: mended },
      { outcome: 'unchanged', text: 'It is on purpose' },
    ]);
    expect(summarise(await mend({ ...ci, id: 'ci-2' }))).toMatchObject({
      needsYou: 1,
      pulls: [{ standing: 'out-of-rounds' }],
    });
    await tell({ type: 'pull-rounds-allowed', pull, rounds: 3 });
    expect((await mend({ ...ci, id: 'ci-2' })).pulls[0].unpushed).toHaveLength(1);
  },
);

test.runIf(isFull)('the base is merged in by git, and the agent resolves only what conflicts', async () => {
  const script = `case $RALPH_ITEM-$RALPH_VISIT in t1-*) echo ours > a.txt;; *-2) ;; *) echo both > a.txt;; esac`;
  const files = { 'a.txt': 'a\n', 'test.sh': 'grep -q A README.md\n' };
  const { world, api, ref, base, first, tell, open, theirs, parents } = await scene({
    script,
    files,
    extraChecks: ['sh test.sh'],
  });
  const [{ branch: pull, tip }] = first.pulls;
  await open(first.pulls[0]);
  const merge = (commit) => tell({ type: 'mend-requested', pull, causes: [{ id: commit, kind: 'conflict', commit }] });

  const clean = theirs(base, { 'README.md': 'New\n', 'test.sh': 'grep -q New README.md\n' });
  const once = (await merge(clean)).pulls[0].tip;
  expect([parents(once), world.turns()]).toEqual([[tip, clean], ['t1']]);
  await tell({ type: 'pull-pushed', pull, commit: once });

  const clashing = theirs(clean, { 'a.txt': 'theirs\n', 'b.txt': 'b\n' });
  let state = await merge(clashing);
  expect(state).toMatchObject({ status: 'done', verified: true });
  expect(parents(state.pulls[0].tip)).toEqual([once, clashing]);
  expect(world.note('prompt-pull-request-mend-2-3')).toContain('Conflict markers are still in');
  const shown = await api.review.changes({ ...ref, item: state.tasks[2].key });
  expect(shown.files.map(({ path }) => path)).toEqual(['a.txt']);

  const commit = theirs(once, { 'c.txt': 'c\n' });
  state = await tell({ type: 'pull-moved', pull, commit });
  const last = state.pulls[0].tip;
  expect([parents(last), state.tasks[2].proof.commit]).toEqual([[commit, clashing], last]);
  expect(['a', 'b', 'c'].map((name) => world.git('show', `${last}:${name}.txt`))).toEqual(['both', 'b', 'c']);
});
