import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweep } from '../../../../e2e/support/sweep';
import { resolveFlow } from '../../flow/resolve';
import { flowFileSchema } from '../../flow/schema';
import { blankProof } from '../../proof/proof';
import { activityOf } from '../activity';
import { fold } from '../apply';
import { refusalOf } from '../commands';
import { decide } from '../decide';
import { judge, judgeAll } from '../judge';
import { pullOf } from '../pulls/pull';
import { isActive, taskOf } from '../state';
import { destinationOf, headOf } from '../work';
import { isCalledOff } from './line';

// A commit is `NUMBER:FILES`. A task adds a file of its id, and from its second try one that mends what was wrong with it.
const treeOf = (commit) => commit.split(':')[1];
const filesOf = (commit) => treeOf(commit).split(',').filter(Boolean);

/** A run of independent tasks, with a stand-in for git and the checks. Each entry of `faults` fails where all its tasks meet. */
class Simulation {
  events = [];
  tips = { main: '0:', 'ralph/r': '0:' };
  /** All that a branch has ever held. */
  landed = new Set();
  /** Each check that ended, as `task before after`. */
  checked = [];
  mostAtOnce = 0;
  serial = 0;
  now = 0;

  constructor({
    count,
    agents = count,
    deliver = 'merge',
    faults = [],
    clashes = [],
    idle = [],
    hasHooks = false,
    dice = [],
  }) {
    Object.assign(this, { faults, clashes, idle, hasHooks, dice: [...dice], agents });
    const stages = [{ name: 'work', check: 'tests', commit: true, max_visits: 30 }];
    const loops = { l: { order: 0, prompt: 'p', items: 'f', multi_agent: { max_agents: agents }, stages } };
    const flow = resolveFlow(flowFileSchema.parse({ name: 'f', loops }), { readPrompt: () => '' });
    const settings = { agents: ['command'], roles: {}, checks: [{ name: 'tests', command: 'tests' }], deliver };
    const spec = { id: 'r', title: 'Run', flow, notices: [], repository: { branch: 'main' }, branch: 'ralph/r' };
    const items = Array.from({ length: count }, (_, at) => ({ id: `t${at}`, title: '', text: '', needs: [] }));
    const base = deliver === 'pr' ? [{ type: 'base-found', branch: 'main', commit: '0:' }] : [];
    const facts = [
      { type: 'run-started', spec, settings },
      { type: 'items-listed', loop: 'l', items, removed: [] },
      ...base,
    ];
    Object.assign(this, judgeAll(facts, 0));
  }

  roll = () => this.dice.shift() ?? 0;
  commit = (files) => `${++this.serial}:${[...new Set(files)].sort()}`;
  tipFor = (task) => (task.pull ? pullOf(this.state, task.pull).tip : this.tips[destinationOf(this.state)]);
  meets = (groups, files) =>
    groups.some((group) => group.every((at) => files.includes(`t${at}`) && !files.includes(`t${at}-mend`)));

  record(fact) {
    const before = this.state;
    const { event, state } = judge(before, fact, this.events.length + 1, this.now);
    this.events.push(event);
    this.state = state;
    activityOf(event, before, state);
    const proving = state.tasks.filter((task) => task.step?.kind === 'prove' && task.phase === 'recheck');
    this.mostAtOnce = Math.max(this.mostAtOnce, proving.length);
    const problems = state.tasks.flatMap((task) => {
      const was = taskOf(before, task.key);
      const others =
        task.work && [task.work.base, task.work.files].flatMap(filesOf).filter((file) => !file.startsWith(task.id));
      const isBlamed = task.evidence && task.evidence !== was.evidence && /fail/i.test(task.evidence.reason);
      return [
        !task.stacked && others?.some((file) => !this.landed.has(file)) && 'it holds work that has not landed',
        task.stacked && (task.question || task.tries.work !== was.tries.work) && 'it is blamed in the stack',
        task.stacked && fact.item === task.key && fact.step?.kind === 'shelve' && 'it is shelved in the stack',
        isBlamed && !this.meets(this.faults, filesOf(task.work.files)) && 'it is blamed for files that pass',
        task.flaky.length > 0 && 'a steady check is called flaky',
        !isActive(state.status) && (task.stacked || task.draft) && 'a halted run has a stack',
      ].flatMap((problem) => (problem ? `${task.id}: ${problem}` : []));
    });
    if (problems.length) expect(problems).toEqual([]);
  }

  outcomeOf(task) {
    const { step, work, id } = task;
    const on = (base, own) => {
      const head = this.commit([...filesOf(base), ...own]);
      return { base, commits: [{ id: head, message: '', stages: ['work'] }], start: head, files: head };
    };
    switch (step.kind) {
      case 'prepare': {
        const base = this.tipFor(task);
        return {
          type: 'workspace-ready',
          hasHooks: this.hasHooks,
          work: work ?? { base, commits: [], start: base, files: base },
        };
      }
      case 'turn': {
        const files = this.commit([...filesOf(work.files), id, ...(task.tries.work > 1 ? [`${id}-mend`] : [])]);
        const isIdle = this.idle.includes(Number(id.slice(1)));
        return { type: 'turn-ended', tools: {}, result: { status: 'done' }, work: isIdle ? work : { ...work, files } };
      }
      case 'commit':
        return { type: 'committed', work: work.files === work.start ? work : on(work.base, filesOf(work.files)) };
      case 'prove': {
        if (step.isBaseline)
          return { type: 'baseline-found', baseline: { commands: ['tests'], failing: [], failedChecks: [] } };
        if (isCalledOff(task) && this.roll() % 2 === 0) return { type: 'step-interrupted' };
        if (this.roll() === 98) return { type: 'step-blocked', message: 'blocked' };
        const [tree, fails] = [treeOf(work.files), this.meets(this.faults, filesOf(work.files))];
        const check = {
          kind: 'check',
          session: this.state.jobs.length + 1,
          check: { name: 'tests', command: 'tests' },
          isWithin: true,
        };
        this.record({ type: 'step-started', item: task.key, step: check });
        this.record({ type: 'check-ended', item: task.key, exitCode: Number(fails), output: '', stamp: tree });
        this.checked.push(`${id} ${treeOf(work.base)} ${tree}`);
        const found = fails
          ? { failure: { reason: 'Failed', output: '', logs: [] } }
          : { proof: { ...blankProof('proven'), tree } };
        return { type: 'work-checked', finding: { tree, ...found } };
      }
      case 'merge': {
        const own = task.unstacked?.work ?? work;
        if (own.commits.length === 0) return { type: 'merged', head: own.base, target: own.base, isProved: true };
        const target = this.targets.get(task.key);
        const made = filesOf(headOf(own)).filter((file) => file.startsWith(id));
        const moved = on(target, made);
        if (
          this.clashes.some((pair) => pair.includes(Number(id.slice(1))) && this.meets([pair], filesOf(moved.files)))
        ) {
          const laid = step.isStacking ? undefined : { base: target, commits: [], start: target, files: moved.files };
          return { type: 'merge-conflicted', files: ['f'], output: '', work: laid };
        }
        const tree = treeOf(moved.files);
        const isProved = task.proof?.tree === tree;
        moved.commits[0].message = isProved ? 'Work\n\nRalph-Proof: proven' : 'Work';
        return { type: 'merged', head: moved.files, target, tree, work: moved, isProved };
      }
      case 'land':
        return this.land(task);
      case 'shelve':
        return { type: 'shelved' };
    }
  }

  land(task) {
    const { work, id, proof, step } = task;
    const branch = destinationOf(this.state, task);
    if (work.commits.length === 0) return { type: 'landed', landing: { branch, commits: [], changes: [], stat: '' } };
    if (work.base !== this.tipFor(task)) return { type: 'target-moved' };
    if (branch === 'main' && this.roll() === 97) return { type: 'step-held', hold: { kind: 'edits', files: ['f'] } };
    expect(proof.tree).toBe(treeOf(step.commit));
    expect(this.checked).toContain(`${id} ${treeOf(work.base)} ${proof.tree}`);
    expect(this.meets(this.faults, filesOf(step.commit))).toBe(false);
    const earlier = this.state.tasks.filter((each) => each.queued < task.queued && each.status === 'running');
    expect(earlier).toEqual([]);
    this.tips[branch] = step.commit;
    for (const file of filesOf(step.commit)) this.landed.add(file);
    const changes = [{ before: work.base, after: step.commit }];
    return { type: 'landed', landing: { branch, commits: [{ id: step.commit, subject: '' }], changes, stat: '' } };
  }

  /** What each replay builds on, as it is when that step begins. */
  targets = new Map();

  /** Starts all that can start, and gives the tasks that are at work. */
  settle() {
    while (isActive(this.state.status)) {
      if (this.events.length > 5000) throw new Error('The run does not end');
      const decision = decide(this.state.spec.flow, this.state, this.now);
      if (decision.kind === 'wait') break;
      this.record(decision.fact ?? { type: 'run-halted', status: decision.status });
      const { step, item } = decision.fact ?? {};
      if (step?.kind === 'merge')
        this.targets.set(
          item,
          step.on ? taskOf(this.state, step.on).merge.head : this.tipFor(taskOf(this.state, item)),
        );
    }
    return this.state.tasks.filter((task) => task.step);
  }

  end(task) {
    this.record({ ...this.outcomeOf(task), item: task.key });
  }

  /** Ends each step as it comes, but for those that are to go on. */
  playBut(lasts) {
    const next = () => this.settle().find((each) => isCalledOff(each) || !lasts(each));
    for (let task = next(); task; task = next()) this.end(task);
  }

  /** Tries and checks take long, and all else no time. */
  playInStep() {
    const isSlow = ({ step }) => step.kind === 'turn' || step.kind === 'prove';
    for (this.playBut(isSlow); isActive(this.state.status); this.playBut(isSlow))
      for (const { key } of this.settle()) this.end(taskOf(this.state, key));
  }

  personCommits() {
    this.landed.add(`mine${++this.serial}`);
    this.tips.main = this.commit([...filesOf(this.tips.main), `mine${this.serial}`]);
  }

  playWildly() {
    for (let busy = this.settle(); isActive(this.state.status); busy = this.settle()) {
      if (busy.length === 0) throw new Error('The run waits for nothing');
      const [roll, { key: item }] = [this.roll(), this.state.tasks[this.serial % this.state.tasks.length]];
      const fact = {
        90: { type: 'halt-requested', how: 'pause' },
        91: { type: 'halt-requested', how: 'stop' },
        92: { type: 'run-resumed', settings: this.state.settings },
        93: { type: 'item-withdrawn', item, reason: 'Closed' },
        94: { type: 'item-skipped', item },
        95: { type: 'noted', item, text: 'A note' },
      }[roll];
      if (roll === 96) this.personCommits();
      else if (fact && !refusalOf(this.state, fact)) this.record(fact);
      else this.end(busy[roll % busy.length]);
    }
  }

  resume() {
    this.record({ type: 'run-resumed', settings: this.state.settings });
    for (const { key: item, question } of this.state.tasks.filter((task) => task.question))
      this.record(
        question.kind === 'unchanged'
          ? { type: 'answered', item, accepted: true, text: '' }
          : { type: 'looked-again', item },
      );
  }

  task = (at) => this.state.tasks[at];
  tries = () => this.state.tasks.map((task) => task.tries.work);
}

const group = (length) => fc.uniqueArray(fc.nat(5), { minLength: length, maxLength: length });
const scenario = fc.record({
  count: fc.integer({ min: 3, max: 8 }),
  agents: fc.integer({ min: 2, max: 6 }),
  deliver: fc.constantFrom('merge', 'branch', 'pr'),
  faults: fc.array(fc.oneof(group(1), group(2)), { maxLength: 2 }),
  clashes: fc.array(group(2), { maxLength: 1 }),
  idle: fc.array(fc.nat(7), { maxLength: 1 }),
  hasHooks: fc.boolean(),
  dice: fc.array(fc.noBias(fc.nat(99)), { minLength: 50, maxLength: 300, size: 'max' }),
});

test('whatever happens to a stack, each commit lands once with a proof of its own, and nobody answers for work that has not landed', () => {
  let deepest = 0;
  fc.assert(
    fc.property(scenario, (drawn) => {
      const run = new Simulation(drawn);
      const toEnd = () => {
        for (run.playWildly(); run.state.status !== 'done'; run.playWildly()) run.resume();
      };
      toEnd();
      if (drawn.deliver === 'branch') {
        run.personCommits();
        run.record({ type: 'run-resumed', settings: run.state.settings });
        run.record({ type: 'delivery-chosen', deliver: 'merge' });
        toEnd();
      }
      const done = run.state.tasks.filter(
        ({ status, id }) => status === 'done' && !drawn.idle.includes(Number(id.slice(1))),
      );
      const delivered = filesOf(run.tips[drawn.deliver === 'pr' ? 'ralph/r' : 'main']).filter((file) =>
        /^t\d$/.test(file),
      );
      expect(delivered).toEqual(done.map(({ id }) => id));
      expect(run.mostAtOnce).toBeLessThanOrEqual(drawn.agents);
      expect(fold(JSON.parse(JSON.stringify(run.events)))).toEqual(run.state);
      deepest = Math.max(deepest, run.mostAtOnce);
    }),
    { seed: 19, numRuns: sweep({ full: 400, sample: 40 }), endOnFailure: true },
  );
  expect(deepest).toBeGreaterThan(2);
}, 300_000);

test.each([
  ['once each', false, 8],
  ['once more each, where hooks need them checked first', true, 15],
])('tasks that finish together are checked at once, and %s', (_, hasHooks, checks) => {
  const run = new Simulation({ count: 8, hasHooks });
  run.playInStep();
  expect([run.state.status, run.checked.length, run.mostAtOnce]).toEqual(['done', checks, checks === 8 ? 8 : 7]);
});

/** Four tasks that have passed by themselves, of which the last three are being checked in the stack. */
function stackOf(options) {
  const run = new Simulation({ count: 4, hasHooks: true, ...options });
  run.playBut(({ phase }) => phase === 'check');
  run.personCommits();
  run.playBut(({ phase }) => phase === 'recheck');
  return run;
}

test.each([
  ['failure', { faults: [[0, 1]] }],
  ['conflict', { clashes: [[0, 1]] }],
])('a %s in the stack lets those above go on at once, and counts once the work below has landed', (_, options) => {
  const run = stackOf(options);
  run.playBut(({ phase, id }) => phase === 'recheck' && id !== 't1');
  expect(run.state.tasks.map((task) => [task.stacked?.on, task.step?.kind])).toEqual([
    [undefined, 'prove'],
    ['l/t0', undefined],
    ['l/t0', 'prove'],
    ['l/t2', 'prove'],
  ]);
  expect(run.tries()).toEqual([1, 1, 1, 1]);

  const checks = run.checked.length;
  run.playBut(({ phase }) => phase === 'turn');
  expect([run.tries(), run.state.changes.length, run.checked.length - checks]).toEqual([[1, 2, 1, 1], 3, 3]);
  expect(run.task(1).evidence.reason).toMatch(/with work that landed meanwhile/);
});

test('a failure on work that is taken out costs nothing', () => {
  const run = stackOf({ faults: [[0, 1]] });
  run.end(run.task(1));
  run.record({ type: 'item-withdrawn', item: 'l/t0', reason: 'Closed' });
  expect(run.settle().every(({ step, ...task }) => step.kind !== 'prove' || isCalledOff(task))).toBe(true);
  run.playInStep();
  expect([run.tries(), run.task(1).failures, run.state.changes.length]).toEqual([[1, 1, 1, 1], [], 3]);
});

test('a draft whose check hangs lets the others pass', () => {
  const run = new Simulation({ count: 3 });
  const hangs = ({ id, step }) => id === 't0' && (step.kind === 'check' || (step.kind === 'prove' && !step.isBaseline));
  run.playBut(hangs);
  const check = {
    kind: 'check',
    session: run.state.jobs.length + 1,
    check: { name: 'tests', command: 'tests' },
    isWithin: true,
  };
  run.record({ type: 'step-started', item: 'l/t0', step: check });
  expect([run.settle().length, run.state.changes]).toEqual([1, []]);

  run.now += 60_000;
  run.settle();
  run.record({ type: 'step-interrupted', item: 'l/t0' });
  run.playBut(hangs);
  expect([run.task(0).phase, run.task(0).work.commits, run.state.changes.length]).toEqual(['check', [], 2]);
});

test('work that was kept apart is checked in a stack when it is added, and keeps its order', () => {
  const run = new Simulation({ count: 6, agents: 3, deliver: 'branch' });
  run.playInStep();
  run.personCommits();
  Object.assign(run, { mostAtOnce: 0, checked: [] });
  run.record({ type: 'run-resumed', settings: run.state.settings });
  run.record({ type: 'delivery-chosen', deliver: 'merge' });
  run.playInStep();
  expect([run.state.changes.length, run.checked.length, run.mostAtOnce]).toEqual([6, 6, 3]);
});
