import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweep } from '../../../e2e/support/sweep';
import { loopOf, stageOf } from '../flow/flow';
import { resolveFlow } from '../flow/resolve';
import { flowFileSchema } from '../flow/schema';
import { blankProof } from '../proof/proof';
import { activityOf } from './activity';
import { fold } from './apply';
import { baselineChecks } from './baseline';
import { decide } from './decide';
import { deliveriesOf } from './deliveries';
import { judge, judgeAll } from './judge';
import { History } from './replay';
import { tryLimit } from './routes';
import { isActive, prerequisitesOf, taskOf } from './state';
import { spendOf } from './summary';
import { isSettled } from './task';
import { destinationOf, hasQueue } from './work';

const stage = fc.record({
  agent: fc.constantFrom(true, true, false),
  check: fc.constantFrom(undefined, 'all', 'tests', 'build', { run: 'tests', expect: 'fail' }),
  approve: fc.constantFrom(false, false, true),
  commit: fc.boolean(),
  max_visits: fc.integer({ min: 1, max: 3 }),
  read_only: fc.constantFrom(false, false, true),
  on_limit: fc.constantFrom('fail', 'ask'),
  freezes: fc.constantFrom(false, false, true),
  producesFor: fc.option(fc.nat(), { freq: 2 }),
  failTo: fc.nat(),
  nextTo: fc.option(fc.nat(), { freq: 2 }),
});
const loop = fc.record({
  width: fc.integer({ min: 1, max: 3 }),
  stages: fc.array(stage, { minLength: 1, maxLength: 3 }),
  needs: fc.array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 4 }),
  follows: fc.boolean(),
  scratch: fc.constantFrom(false, false, true),
});
const scenario = fc.record({
  loops: fc.array(loop, { minLength: 1, maxLength: 3 }),
  deliver: fc.constantFrom('merge', 'merge', 'branch', 'in-place'),
  maxRetries: fc.nat(2),
  dice: fc.array(fc.nat(99), { minLength: 30, maxLength: 150 }),
});

function opening({ loops, deliver, maxRetries }) {
  const hasRepository = deliver !== 'in-place';
  const stagesOf = (stages) =>
    stages.map(({ failTo, nextTo, freezes, producesFor = null, read_only, ...rest }, at) => ({
      ...rest,
      read_only: hasRepository && read_only,
      freeze: hasRepository && freezes && at ? 's0' : undefined,
      produces: rest.agent && producesFor !== null ? `l${producesFor % loops.length}` : undefined,
      name: `s${at}`,
      on_fail: `s${failTo % (at + 1)}`,
      next: nextTo !== null && at < stages.length - 1 ? `s${nextTo % stages.length}` : undefined,
    }));
  const entries = loops.map(({ width, stages, follows, scratch }, at) => [
    `l${at}`,
    {
      order: at,
      prompt: 'p',
      scratch,
      items: 'f',
      multi_agent: { max_agents: width },
      stages: stagesOf(stages),
      fed_by: at && follows ? `l${at - 1}` : [],
    },
  ]);
  const flow = resolveFlow(flowFileSchema.parse({ name: 'f', max_rounds: 2, loops: Object.fromEntries(entries) }), {
    readPrompt: () => '',
  });
  const checks = [
    { name: 'lint', command: 'lint' },
    { name: 'tests', command: 'tests' },
  ];
  const settings = {
    agents: ['claude', 'codex'],
    roles: {},
    turnBudgetUsd: 2,
    runBudgetUsd: 25,
    checks,
    maxRetries,
    retryDelayMs: 10,
    backoffMultiplier: 2,
    maxBackoffMs: 1000,
    deliver,
  };
  const spec = { id: 'r', title: 'Run', flow, notices: [], repository: { branch: 'main' }, branch: 'ralph/r' };
  const tasksOf = (needs) =>
    needs.map((picks, at) => ({
      id: `i${at}`,
      title: '',
      text: '',
      needs: at ? picks.map((pick) => `i${pick % at}`) : [],
    }));
  const facts = [
    { type: 'run-started', spec, settings },
    ...loops.map(({ needs }, at) => ({ type: 'items-listed', loop: `l${at}`, items: tasksOf(needs), removed: [] })),
  ];
  return judgeAll(facts, 0).events;
}

/** How the world answers a step. Low rolls go well, and the dice run out at zero. */
function outcomeOf(item, roll, state) {
  const { flow } = state.spec;
  const work = item.slot ? { base: 'base', commits: [], start: 'base', files: String(roll) } : undefined;
  const held = (kind) => ({
    type: 'step-held',
    hold: { kind, files: kind === 'edits' ? ['f'] : [{ path: 'f', why: 'ignored' }], current: 'other' },
  });
  const pick = (good, ...bad) => (roll < 60 ? good : bad[roll % bad.length]);
  const blocked = { type: 'step-blocked', message: 'blocked' };
  const turn = (rest) => ({
    type: 'turn-ended',
    tools: {},
    usage: { costUsd: 1, inputTokens: 0, outputTokens: 0 },
    ...rest,
  });
  const landed = (branch) => ({
    type: 'landed',
    landing: { branch, commits: [{ id: item.key, subject: '' }], changes: [{ after: item.key }], stat: '' },
  });
  switch (item.step.kind) {
    case 'prepare':
      return {
        type: 'workspace-ready',
        work,
        setup: work && roll > 80 ? 'install' : undefined,
        hasHooks: roll % 2 === 1,
      };
    case 'setup':
      return pick({ type: 'setup-ended' }, blocked);
    case 'turn':
      return pick(
        turn({
          result: {
            status: 'done',
            items: roll % 2 && stageOf(flow, item).produces ? [{ title: '', text: '', needs: [] }] : undefined,
          },
        }),
        ...['continue', 'fail', 'question'].map((status) => turn({ result: { status } })),
        ...['no-result', 'crash', 'timeout', 'limited', 'signed-out', 'denied', 'over-budget'].map((kind) =>
          turn({ failure: { kind, message: kind } }),
        ),
      );
    case 'prove': {
      if (item.phase === 'turn') {
        const baseline = {
          commands: baselineChecks(state, item).map(({ command }) => command),
          failing: [],
          failedChecks: [],
        };
        return pick({ type: 'baseline-found', baseline }, held('cannot-check'));
      }
      const checked = (finding) => ({ type: 'work-checked', finding: { tree: 'tree', ...finding } });
      const [proof, failure] = [
        { ...blankProof('proven'), tree: 'tree' },
        { reason: 'Failed', output: '', logs: [] },
      ];
      return pick(
        checked({ proof }),
        checked({ failure }),
        checked({ failure: { ...failure, oldTests: ['old'], hasProgress: true } }),
        checked({ proof, doubts: { id: String(roll), list: [], patch: '' } }),
        checked({ neededEdits: ['f'], proof }),
      );
    }
    case 'check':
      return { type: 'check-ended', exitCode: pick(0, 1, 127, undefined), output: '', stamp: String(roll % 3) };
    case 'baseline':
      return { type: 'baseline-taken', snapshot: 'snapshot' };
    case 'guard':
      return { type: 'guarded', changed: ['f'], reverted: pick([], ['f']) };
    case 'drop':
      return pick({ type: 'dropped' }, blocked);
    case 'deliver': {
      const items = deliveriesOf(flow, item).map(({ loop }, at) => ({ loop, id: `${item.key}+${at}` }));
      return pick({ type: 'delivered', items }, blocked);
    }
    case 'commit':
      return pick(
        {
          type: 'committed',
          work: { ...item.work, commits: roll % 5 === 1 ? [] : [{ id: 'c', message: '', stages: [] }] },
        },
        ...['hook', 'mended', 'message'].map((cause) => ({ type: 'commit-refused', cause, output: '' })),
        held('edits'),
        held('left-out'),
        blocked,
      );
    case 'merge':
      return pick(
        {
          type: 'merged',
          head: roll % 2 ? 'head' : 'merged',
          target: 't',
          tree: `tree-${roll % 3}`,
          isProved: roll % 2 === 1,
        },
        held('destination'),
        { type: 'merge-conflicted', files: ['f'], output: '' },
      );
    case 'land':
      return pick(
        landed(destinationOf(state)),
        { type: 'target-moved' },
        held('edits'),
        item.queued ? blocked : landed('ralph/r'),
      );
    case 'shelve':
      return roll > 95 ? blocked : { type: 'shelved', branch: item.work ? 'branch' : undefined };
  }
}

function expectSound(before, state, fact) {
  const { flow } = state.spec;
  const busy = state.tasks.filter((item) => item.step);
  const slots = state.tasks.flatMap((item) => item.slot ?? []);
  const problems = [
    new Set(slots).size !== slots.length && 'two items share a slot',
    state.tasks.filter(
      (item) => !item.stacked && item.work?.commits.length && (item.merge || item.step?.kind === 'merge'),
    ).length > 1 && 'two items have the turn to land',
    fact.type === 'run-halted' && state.tasks.some((item) => item.stacked || item.draft) && 'halted with a stack',
    state.tasks.some((item) => (item.stacked || item.draft) && item.question) && 'asked about a guess',
    flow.loops.some(
      ({ key, maxAgents }) => busy.filter((item) => item.loop === key && item.step.kind === 'turn').length > maxAgents,
    ) && 'too many agents',
    state.tasks.some((item) =>
      Object.entries(item.tries).some(([name, count]) => count > tryLimit(state, item, name)),
    ) && 'too many tries',
    state.tasks.some((item) => item.retries > Math.max(1, state.settings.maxRetries) + 1) && 'too many retries',
    before?.tasks.some(
      (item) =>
        item.status === 'done' &&
        fact.type !== 'delivery-chosen' &&
        !(fact.type === 'answered' && item.proof?.level === 'unchanged') &&
        (taskOf(state, item.key).status !== 'done' || taskOf(state, item.key).step),
    ) && 'a finished item changed',
    state.status === 'done' && !state.tasks.every(isSettled) && 'done with work left',
    state.status === 'done' && state.deliver === 'merge' && hasQueue(state) && 'done with work undelivered',
    fact.type === 'run-halted' && busy.length > 0 && 'halted with a step in flight',
  ];
  if (fact.type === 'step-started') {
    const item = taskOf(state, fact.item);
    const upstream = state.tasks.filter((each) =>
      flow.loops.find(({ key }) => key === item.loop).fedBy.includes(each.loop),
    );
    problems.push(fact.step.kind === 'turn' && before.spentUsd >= state.settings.runBudgetUsd && 'over budget');
    const isFirstStep = taskOf(before, fact.item).status === 'todo';
    problems.push(
      isFirstStep && ![...prerequisitesOf(state, item), ...upstream].every(isSettled) && 'started too early',
    );
    problems.push(
      loopOf(flow, item.loop).scratch && ['commit', 'merge', 'land'].includes(fact.step.kind) && 'scratch work lands',
    );
    problems.push(
      fact.step.kind === 'land' &&
        item.merge.head === 'merged' &&
        !item.proof &&
        hasPassCheck(flow, item) &&
        'landed failing work',
    );
  }
  if (problems.some(Boolean)) expect(problems.filter(Boolean)).toEqual([]);
}

const hasPassCheck = (flow, item) => {
  const last = flow.loops.find(({ key }) => key === item.loop).stages.findLast((each) => each.check?.expect === 'pass');
  return last !== undefined && last.check.run !== 'build';
};

/** Plays on from a journal until the run halts for good. A journal that has begun to work is resumed, as after a crash. */
function play(journal, dice, start = fold(journal)) {
  const events = [...journal];
  const states = [];
  let state = start;
  let now = state.updatedAt;
  let thrown = 0;
  const roll = () => dice[thrown++] ?? 0;
  const record = (fact) => {
    const before = state;
    const { event, state: after } = judge(before, fact, events.length + 1, now);
    state = after;
    activityOf(event, before, state);
    expectSound(before, state, fact);
    events.push(event);
    states.push(state);
  };

  for (let sitting = 0; sitting < 3 && (state.status !== 'done' || hasQueue(state)); sitting += 1) {
    const isAdding = state.status === 'done';
    record({ type: 'run-resumed', settings: state.settings });
    if (isAdding) record({ type: 'delivery-chosen', deliver: 'merge' });
    for (const { key, question, status } of sitting ? state.tasks : []) {
      if (question && !taskOf(state, key).question) continue;
      if (question) record({ type: 'answered', item: key, accepted: roll() < 70, text: '', choice: roll() % 2 });
      else if (status === 'failed') record({ type: roll() < 70 ? 'item-retried' : 'item-skipped', item: key });
    }
    while (isActive(state.status)) {
      if (events.length > 5000) throw new Error('The run does not end');
      const decision = decide(state.spec.flow, state, now);
      const busy = state.tasks.filter((item) => item.step);
      if (decision.kind === 'record') record(decision.fact);
      else if (decision.kind === 'halt') record({ type: 'run-halted', status: decision.status });
      else if (busy.length === 0 && !(decision.until > now)) throw new Error('The run waits for nothing');
      else if (busy.length === 0) now = decision.until;
      else if (roll() === 99) record({ type: 'halt-requested', how: thrown % 2 ? 'pause' : 'stop' });
      else {
        const item = busy[thrown % busy.length];
        const outcome = outcomeOf(item, roll(), state);
        for (const { loop, id } of outcome.items ?? []) {
          record({ type: 'items-listed', loop, items: [{ id, title: '', text: '', needs: [] }], removed: [] });
        }
        record({ ...outcome, item: item.key });
      }
    }
  }
  return { events, states, state };
}

test('whatever the flow and its outcomes, and with a crash after any event, a run ends or waits within its limits', () => {
  const endings = new Set();
  fc.assert(
    fc.property(scenario, (drawn) => {
      const journal = opening(drawn);
      const whole = play(journal, drawn.dice);
      endings.add(whole.state.status);
      expect(fold(JSON.parse(JSON.stringify(whole.events)))).toEqual(whole.state);

      for (const [index, crashed] of whole.states.entries()) {
        const kept = whole.events.slice(0, journal.length + index + 1);
        const { events, state } = play(kept, drawn.dice.slice(index), crashed);
        const landed = state.changes.map(({ after }) => after);
        expect(new Set(landed).size).toBe(landed.length);
        expect(spendOf(state.jobs).costUsd ?? 0).toBe(events.filter((event) => event.type === 'turn-ended').length);
      }
    }),
    { seed: 20261225, numRuns: sweep({ full: 40, sample: 15 }), endOnFailure: true },
  );
  expect([...endings]).toEqual(expect.arrayContaining(['done', 'failed', 'waiting']));
}, 300_000);

test("a replay's state after any event, which comes from a keyframe, is the fold of the journal up to there", () => {
  const lengths = fc.sample(scenario, { seed: 7, numRuns: 12 }).map((drawn) => {
    const { events } = play(opening(drawn), drawn.dice);
    const history = new History();
    for (const event of events) history.add(event);
    for (let count = events.length; count > 0; count -= 3)
      expect(history.after(count).state).toEqual(fold(events.slice(0, count)));
    return events.length;
  });
  expect(Math.max(...lengths)).toBeGreaterThan(64);
});

test('of the tasks that are ready, the one with the longest path behind it starts first', () => {
  const stages = [{ agent: true, max_visits: 1, failTo: 0, nextTo: null }];
  const facts = opening({
    loops: [{ width: 1, stages, needs: [[], [], [1], [2]] }],
    deliver: 'merge',
    maxRetries: 0,
  });
  const state = fold(facts);
  expect(decide(state.spec.flow, state, 0).fact.item).toBe('l0/i1');
});

test('the fold judges nothing: without its ruling, a passed check moves no task', () => {
  const stages = [{ agent: true, check: 'tests', max_visits: 1, failTo: 0, nextTo: null }];
  const { events } = play(opening({ loops: [{ width: 1, stages, needs: [[]] }], deliver: 'merge', maxRetries: 0 }), []);
  const end = events.findIndex(({ type }) => type === 'work-checked');
  const phaseAfter = (ruling) => fold([...events.slice(0, end), { ...events[end], ruling }]).tasks[0].phase;
  expect([phaseAfter(events[end].ruling), phaseAfter(undefined)]).toEqual(['commit', 'check']);
});

test('a task that is answered while it still has its worktree waits for a free place in its loop', () => {
  const stages = [{ agent: true, max_visits: 2, failTo: 0, nextTo: null }];
  const drawn = { loops: [{ width: 1, stages, needs: [[], []] }], deliver: 'merge', maxRetries: 0, runBudgetUsd: 100 };
  const begun = fold(opening(drawn));
  const [first, second] = begun.tasks.map((task, at) => ({ ...task, status: 'running', slot: at + 1, ready: true }));
  const next = (step) => decide(begun.spec.flow, { ...begun, baseline: {}, tasks: [{ ...first, step }, second] }, 0);
  expect(next({ kind: 'prove' }).fact).toMatchObject({ item: second.key, step: { kind: 'turn' } });
  expect(next({ kind: 'turn', session: 1, agent: 'command' })).toEqual({ kind: 'wait' });
});
