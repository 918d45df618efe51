import { expect, test } from 'vitest';
import { judgeAll } from '../run/judge';
import { admit, isPlainPath } from './intake';

const flow = { name: 'one', roles: {}, views: [], loops: [{ key: 'l', fedBy: [], stages: [{ name: 's' }] }] };
const spec = { id: 'r', project: '/here', branch: 'ralph/r', flow, overrides: {} };
const { state } = judgeAll(
  [
    { type: 'run-started', spec, settings: { deliver: 'branch', checks: [], runBudgetUsd: 5 } },
    { type: 'items-listed', loop: 'l', items: [{ id: 't', title: 'T', text: '', needs: [] }], removed: [] },
  ],
  0,
);
const hear = (fact) => admit(state, { seq: 3, at: 1, ...fact }, 3);
const ruled = (ruling) => ({ type: 'warned', message: '', ruling });
const onTask = (set) => ruled({ items: { [state.tasks[0].key]: { set } } });

test('a resume there changes neither the project nor what is run here', () => {
  const settings = { checks: [{ command: 'theirs' }], sandbox: 'lacking' };
  const after = hear({ type: 'run-resumed', spec: { project: '/elsewhere' }, settings }).state;
  expect(after.spec.project).toBe('/here');
  expect(after.settings).toMatchObject({ checks: [], sandbox: 'lacking' });
});

test('a branch of the run is believed', () => {
  expect(hear(onTask({ branch: 'ralph/r-t' })).state.tasks[0].branch).toBe('ralph/r-t');
});

test('a task may keep the branch that it has of the run that this one was branched from, but not move it', () => {
  const branched = { ...state, tasks: [{ ...state.tasks[0], branch: 'ralph/original-t' }] };
  const hearOf = (set) => admit(branched, { seq: 3, at: 1, ...onTask(set) }, 3);
  expect(hearOf({ slot: 1 }).state.tasks[0]).toMatchObject({ slot: 1, branch: 'ralph/original-t' });
  expect(() => hearOf({ shelved: 'a'.repeat(40) })).toThrow('was refused');
});

test('what workers did for the run there is believed', () => {
  const [item, step] = [state.tasks[0].key, { kind: 'turn', session: 1, agent: 'claude' }];
  const facts = [
    { type: 'step-started', item, step },
    { type: 'job-placed', item, placement: { activity: 'r.1', attempt: 1, worker: 'attic' } },
    { type: 'run-resumed', settings: {} },
    { type: 'try-rejoined', item, slot: 1, step },
    { type: 'job-charged', session: 1, usage: { costUsd: 2, inputTokens: 1, outputTokens: 1 } },
  ];
  const after = facts.reduce((each, fact) => admit(each, { seq: 3, at: 1, ...fact }, 3).state, state);
  expect(after).toMatchObject({ spentUsd: 2, jobs: [{ status: 'running', placement: { worker: 'attic' } }] });
});

test.each([
  ['a gap', { type: 'warned', message: '', seq: 4 }],
  ['a drop', { type: 'drop-begun', drop: {} }],
  ['another target', ruled({ run: { set: { target: 'release' } } })],
  ['another branch', onTask({ branch: 'main' })],
  ['an option for a commit', onTask({ shelved: '--output=x' })],
  ['a file outside', onTask({ leftOut: [{ path: '../x' }] })],
  ['a folder for a pool', { type: 'pool-taken', pool: '../x' }],
])('%s is refused', (_, fact) => {
  expect(() => hear(fact)).toThrow('was refused');
});

test('a plain path stays in its folder, and out of git’s', () => {
  const paths = ['a/b.md', '.ralph/x', 'dist/', '/a', 'a/../..', 'C:/a', 'a\\b', '.GIT/hooks/x', ''];
  expect(paths.filter(isPlainPath)).toEqual(['a/b.md', '.ralph/x', 'dist/']);
});
