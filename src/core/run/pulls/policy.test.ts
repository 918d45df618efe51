import { expect, test } from 'vitest';
import { resolveFlow } from '../../flow/resolve';
import { flowFileSchema } from '../../flow/schema';
import { blankProof } from '../../proof/proof';
import { judgeAll } from '../judge';
import { harmless } from './commit-message';
import { CI_GRACE_MS, dueOf } from './due';
import { effectOf } from './judging';
import { isDraft, proofOfPull } from './proof';
import { unfitForPulls } from './refusals';
import { standingOfPull } from './standing';
import { onlyTends } from './tending';

const file = { name: 'f', loops: { l: { order: 0, prompt: 'p', items: 'f', stages: ['work'] } } };
const flow = resolveFlow(flowFileSchema.parse(file), { readPrompt: () => '' });
const after = (state, ...facts) => judgeAll(facts, 0, state && { state, seq: 0 }).state;
const listing = (tasks) => ({
  type: 'items-listed',
  loop: 'l',
  items: Object.entries(tasks).map(([id, needs]) => ({ id, title: id, text: '', needs })),
  removed: [],
});
const preparing = (id) => ({ type: 'step-started', item: `l/${id}`, step: { kind: 'prepare', slot: 1 } });
const begun = (tasks, settings) =>
  after(
    undefined,
    { type: 'run-started', spec: { flow, branch: 'r' }, settings: { deliver: 'pr', runBudgetUsd: 5, ...settings } },
    listing(tasks),
    { type: 'base-found', remote: 'origin', branch: 'main', commit: 'base' },
  );

function landed(settings = {}, level = 'checked') {
  const state = after(begun({ a: [] }, settings), preparing('a'));
  const done = {
    status: 'done',
    step: undefined,
    commits: [{ id: 'c' }],
    proof: { ...blankProof(level), commit: 'c' },
  };
  const pulls = [{ ...state.pulls[0], tip: 'c', unpushed: [{ item: 'l/a', commit: 'c' }] }];
  return { ...state, status: 'done', pulls, tasks: [{ ...state.tasks[0], ...done }] };
}

const SENDING = [
  { type: 'pull-pushed', pull: 'r', commit: 'c' },
  { type: 'pull-opened', pull: 'r', number: 1, url: 'u', isDraft: false },
  { type: 'pull-status-set', pull: 'r', commit: 'c', digest: 's' },
  { type: 'pull-described', pull: 'r', digest: 't', isDraft: false },
];
const seen = (more) => ({
  type: 'pull-seen',
  pull: 'r',
  seen: { state: 'open', head: 'c', ci: 'passed', hasConflict: false, ...more },
});
const due = (state, now = 0) => dueOf(state, state.pulls[0], { text: 't', status: 's' }, now)?.kind;

test('joined tasks share a pull request, and one that is listed later joins no two', () => {
  let state = begun({ a: [], b: ['a'], '../X.lock': [] }, { pullPer: 'task' });
  state = after(state, preparing('a'), preparing('../X.lock'), listing({ d: ['a', '../X.lock'] }), preparing('d'));
  expect(state.tasks.map(({ pull }) => pull)).toEqual(['r_1-a', 'r_1-a', 'r_2-x-lock', 'r_1-a']);
});

test('each step is due once, and its fact says nothing the second time', () => {
  let state = landed();
  const steps = SENDING.map((fact) => {
    const kind = due(state);
    state = after(state, fact);
    return kind;
  });
  expect([...steps, due(state)]).toEqual(['push', 'open', 'status', 'describe', 'watch']);
  expect(SENDING.map((fact) => effectOf(state, fact))).toEqual(['none', 'none', 'none', 'none']);
});

test('it is merged only if that was asked for, and once its own commit is green', () => {
  const asked = after(landed({ mergesPull: true }), ...SENDING);
  const later = (state) => due(state, CI_GRACE_MS);
  expect(later(after(landed(), ...SENDING, seen()))).toBe('watch');
  for (const other of [{ ci: 'failed' }, { ci: 'pending' }, { head: 'old' }, { hasConflict: true }])
    expect(later(after(asked, seen(other)))).toBe('watch');
  // A slower check may not have shown up yet.
  for (const ci of ['passed', 'none'])
    expect([due, later].map((when) => when(after(asked, seen({ ci }))))).toEqual(['watch', 'merge']);
  expect(due(after(asked, seen(), { type: 'pull-merge-asked', pull: 'r', isAsked: true }))).toBe('merge');
  expect(later(after(asked, { type: 'pull-moved', pull: 'r', commit: 'x' }, seen({ head: 'x' })))).toBe('watch');
  expect(due(after(asked, seen({ state: 'merged' })))).toBeUndefined();
});

test('work that is not verified is a draft', () => {
  const told = (state) => [isDraft(state, state.pulls[0]), proofOfPull(state, state.pulls[0]).line];
  expect(told(landed())).toEqual([false, 'Checked: the checks pass.']);
  expect(told(landed({}, 'unchecked'))).toEqual([true, 'Not verified: the checks vouch for 0 of 1 task.']);
});

test('a budget that is used up holds a mend until it is raised, and a mend needs no task file', () => {
  const mend = { type: 'mend-requested', pull: 'r', causes: [{ id: '1', kind: 'ci', name: 'n', log: '' }] };
  const held = after({ ...landed(), spentUsd: 5 }, ...SENDING, mend);
  expect([standingOfPull(held, held.pulls[0]), effectOf(held, mend)]).toEqual(['out-of-budget', 'none']);
  expect(effectOf(after(held, { type: 'budget-raised', runBudgetUsd: 9 }), mend)).toBe('work');
  expect([onlyTends(held, 'pr', mend), onlyTends(held, 'pr', { type: 'tasks-reopened' })]).toEqual([true, false]);
});

test('a folder with only our private record of it cannot have a pull request', () => {
  expect(unfitForPulls({ flow, repository: { gitDir: 'ours' } })).toMatch(/no history of its own/);
});

test('a commit message closes nothing and calls nobody', () => {
  const safe = harmless('Fixes #1, closes: a/b#2 for @ada <ada@example.com>');
  expect(safe).toBe('Fixes issue #1, closes: issue a/b#2 for @\u200bada <ada@example.com>');
  expect(harmless(safe)).toBe(safe);
});
