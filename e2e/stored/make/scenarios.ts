// Each scenario has a release bring a new world to some state. Its agent is stored with it, and serves the tests too.
import { join } from 'node:path';
import { classicFlow, PROMISE, trackerOf } from '../../support/classic';
import { says } from '../../support/says';
import type { Api } from '../../support/shown';
import { preferStandIns } from '../../support/stored';
import { WORKFLOW_AGENT } from '../../support/workflow';
import { NPM_SUM, World } from '../../support/world';
import { type Release, until } from './release';

type Script = Record<string, string>;

const MEND = "echo 'exports.add = (a, b) => a + b;' > sum.js";
const ASK = says({ status: 'question', question: 'Should it add strings too?' });
const LINES = 'first\n2\n3\n4\n5\n6\nlast\n';
const SUM = { ...NPM_SUM, 'lines.txt': LINES };
const CHECK = ['--verify-command', 'node test.js'];

/**
 * The flags for an agent that runs the first entry of `script` to match `LOOP/STAGE/VISIT/ITEM`. `$WHEN` is "earlier" under
 * the release and "later" in a test, so what `write FILE` leaves tells which of them did the work. `hold` never returns.
 */
function agent(world: World, script: Script) {
  const cases = Object.entries(script).map(([pattern, shell]) => `${pattern}*) ${shell}\n;;`);
  const command = world.agent(`WHEN=earlier; [ -e "$NOTES/later" ] && WHEN=later
write() { echo $WHEN > "$1"; }
earlier() { [ $WHEN = earlier ]; }
hold() { echo $$ > "$NOTES/held-$RALPH_ITEM"; sleep 600; }
echo "$RALPH_ITEM $RALPH_STAGE" >> "$NOTES/$WHEN-turns"
echo "At work on $RALPH_ITEM"
case "\${RALPHFLOW_LOOP%-loop}/$RALPH_STAGE/$RALPH_VISIT/$RALPH_ITEM" in
${cases.join('\n')}
esac
[ -e "$RALPH_RESULT" ] || finish`);
  return ['--agent-command', command];
}

/** Stands in for Claude Code: it prints these events, then runs `shell`. */
function claude(world: World, events: object[], shell = '') {
  const lines = events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
  world.write(
    { 'bin/claude': `#!/bin/sh\ncase "$1" in --version | auth) exit;; esac\n${lines}\n${shell}\n` },
    world.dir,
  );
  preferStandIns(world);
}

const loop = (world: World, shell: string, ...flags: string[]) => [
  'loop',
  'Fix add',
  ...agent(world, { '': shell }),
  ...CHECK,
  ...flags,
];
/** The release's agent does half of the work and then `halt`s. A test's agent does only the rest. */
const halfThen = (halt: string) => `if earlier; then write half.txt\n${halt}\nelse ${MEND}; write rest.txt; fi`;
const editReadme = (world: World) => world.write({ 'README.md': 'A project\nMy own edit\n' });

/** Tasks 01 and 02, and 03 which needs both. */
const taskWorld = (config = '') =>
  new World({
    'tasks.md':
      '# Plan\n\n## Tasks\n\n- [ ] 01: Task 01\n- [ ] 02: Task 02\n- [ ] 03: Task 03\n\n## Dependencies\n\n01 -> 03\n02 -> 03\n',
    '.ralph/config.yaml': `retryDelayMs: 10\n${config}\n`,
    'lines.txt': LINES,
  });
const tasks = (world: World, script: Script, verb = 'run') => [
  ...['tasks', verb, 'tasks.md', '--verify-command', 'test ! -e broken'],
  ...agent(world, { ...script, '': 'write $RALPH_ITEM.txt' }),
];
const HALF_A_TASK = 'if earlier; then write half-$RALPH_ITEM.txt; hold; fi; write $RALPH_ITEM.txt';

const workflowWorld = () => new World({ ...SUM, 'PROMPT.md': '# Make add() add\n' });
const workflow = (world: World) => [
  'workflow',
  ...agent(world, { '': `[ $RALPH_STAGE = fix ] && write when.txt\n${WORKFLOW_AGENT}` }),
  ...CHECK,
];

async function flowWorld(release: Release, template: string, input: Record<string, string>) {
  const world = new World({
    Makefile: 'test:\n\t@for each in tests/*.sh; do sh $$each || exit 1; done\n',
    'tests/old.sh': 'true\n',
    '.ralph/config.yaml': 'retryDelayMs: 10\n',
  });
  await release.run(world, 0, ['init', '-t', template, '-n', 'mine']);
  world.write(input, join(world.project, '.ralph-flow', 'mine'));
  return world;
}
const flow = (world: World, script: Script) => ['e2e', '-f', 'mine', ...agent(world, script)];

/** A story has become two tasks, and the person has been asked whether the result will do. */
async function firstRound(release: Release) {
  const world = await flowWorld(release, 'code-implementation', { '00-story-loop/stories.md': '## STORY-1: Greet\n' });
  const task = (title: string, needs: number[] = []) => ({ title, needs, done_when: 'It is there' });
  const script = {
    'story/analyze': `write experiment.txt; ${says({ acceptance: ['It greets'] })}`,
    'story/prioritize/1/STORY-1': says({ items: [task('Words'), task('Page', [1])] }),
    'story/prioritize': says({ items: [task('Louder')] }),
    'tasks/development': 'write $RALPH_ITEM.txt',
    'delivery/review': says({ document: '# It greets now' }),
    'delivery/feedback': says({ items: [{ title: 'Greet louder', text: 'In capitals' }] }),
  };
  await release.run(world, 3, flow(world, script));
  return world;
}

const classicWorld = () => new World(classicFlow({ stock: {} }));
const STOCK_A_SHELF = `shelf=shelf-$(($(ls | grep -c shelf-) + 1)).txt
write $shelf; git add $shelf; git commit -qm "Stock $shelf"
echo "Stocked $shelf" >> ${trackerOf()}
[ $shelf = shelf-3.txt ] && echo '${PROMISE}' >> ${trackerOf()}
exit 0`;
const classic = (world: World) => ['run', 'stock', '-f', 'shop', ...agent(world, { '': STOCK_A_SHELF })];

const newestRun = async (api: Api, { project }: World) => ({
  project,
  run: (await api.runs.list({ project })).runs[0].id,
});

async function finishedLoop(release: Release) {
  const world = new World(SUM);
  await release.run(
    world,
    0,
    loop(world, `if [ $RALPH_VISIT = 1 ]; then write half.txt; else ${MEND}; write rest.txt; fi`),
  );
  return world;
}

/** A finished loop, and a run branched from its second turn, in which the agent runs `shell`. */
async function branched(release: Release, shell: string, status: string) {
  const world = await finishedLoop(release);
  agent(world, { '': shell });
  await release.withApi(world, async (api) => {
    const ref = await newestRun(api, world);
    const id = await api.stepIn.branch({ ...ref, session: 3, prompt: 'Mend it another way' });
    const store = new release.code.RunStore(world.data, world.project);
    await until(() => store.load(id).status === status && !store.isLive(id));
  });
  return world;
}

export const SCENARIOS: Record<string, (release: Release) => Promise<World>> = {
  'loop-finished': finishedLoop,

  async 'loop-finished-beside-edit'(release) {
    const world = new World(SUM);
    editReadme(world);
    await release.run(world, 0, loop(world, `${MEND}; echo 'It adds' >> README.md`));
    return world;
  },

  async 'loop-failed'(release) {
    const world = new World(SUM);
    await release.run(world, 1, loop(world, halfThen(':'), '--max-iterations', '2'));
    return world;
  },

  async 'loop-question'(release) {
    const world = new World(SUM);
    editReadme(world);
    await release.run(world, 3, loop(world, halfThen(ASK)));
    world.write({ 'meanwhile.txt': 'Written while it waited\n' });
    return world;
  },

  async 'loop-killed'(release) {
    const world = new World(SUM);
    editReadme(world);
    await release.interrupt(world, 'SIGKILL', ['task'], loop(world, halfThen('hold')));
    return world;
  },

  async 'loop-stopped'(release) {
    const world = new World(SUM);
    await release.interrupt(world, 'SIGINT', ['task'], loop(world, halfThen('hold')));
    return world;
  },

  async 'loop-undone'(release) {
    const world = await finishedLoop(release);
    await release.withApi(world, async (api) => api.runs.undo(await newestRun(api, world)));
    return world;
  },

  async 'loop-weakened'(release) {
    const world = new World({ ...SUM, 'sum.test.js': "test('adds', () => {});\n" });
    await release.run(world, 3, loop(world, `${MEND}; write half.txt; rm sum.test.js`));
    return world;
  },

  async 'loop-no-repository'(release) {
    const world = new World(SUM, { git: false });
    await release.run(world, 3, loop(world, halfThen(ASK)));
    return world;
  },

  async 'loop-fallback'(release) {
    const world = new World(SUM);
    const resetsAt = Math.ceil(Date.now() / 1000) + 3600;
    const events = [
      { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } },
      { type: 'assistant', message: { content: [] }, error: 'rate_limit' },
    ];
    claude(world, events, 'exit 1');
    await release.run(world, 0, loop(world, MEND, '--agent', 'claude,command'));
    return world;
  },

  async 'loop-over-budget'(release) {
    const world = new World(SUM);
    const [, command] = agent(world, { '': halfThen(':') });
    const tokens = { inputTokens: 900, outputTokens: 70, cacheReadInputTokens: 0, cacheCreationInputTokens: 0 };
    const events = [
      { type: 'system', subtype: 'init', session_id: 'conversation-1' },
      { type: 'assistant', message: { content: [{ type: 'tool_use', id: '1', name: 'Write', input: {} }] } },
      { type: 'result', subtype: 'success', is_error: false, total_cost_usd: 1.25, modelUsage: { opus: tokens } },
    ];
    claude(world, events, `${command} > /dev/null`);
    await release.run(world, 1, ['loop', 'Fix add', '--agent', 'claude', '--run-budget', '1', ...CHECK]);
    return world;
  },

  async 'tasks-finished'(release) {
    const world = taskWorld();
    const script = {
      '*/01': 'await_note begun; write 01.txt; echo one > shared.txt',
      '*/1/02': `touch "$NOTES/begun"; until git cat-file -e main:01.txt 2>/dev/null; do sleep 0.05; done
        write 02.txt; echo two > shared.txt`,
      '*/02': 'echo one and two > shared.txt',
    };
    await release.run(world, 0, tasks(world, script));
    return world;
  },

  async 'tasks-failed'(release) {
    const world = taskWorld('maxRetries: 1');
    const script = { '*/02': 'if earlier; then write half-02.txt; touch broken; else rm broken; write 02.txt; fi' };
    await release.run(world, 1, tasks(world, script));
    return world;
  },

  async 'tasks-paused'(release) {
    const world = taskWorld();
    await release.run(world, 0, tasks(world, {}, 'next'));
    return world;
  },

  async 'tasks-killed'(release) {
    const world = taskWorld();
    editReadme(world);
    await release.interrupt(world, 'SIGKILL', ['01', '02'], tasks(world, { '*/0[12]': HALF_A_TASK }));
    return world;
  },

  async 'tasks-edit-in-the-way'(release) {
    const world = taskWorld();
    world.write({ 'lines.txt': LINES.replace('last', 'My own edit') });
    await release.run(world, 3, tasks(world, { '*/02': 'write 02.txt; sed -i s/first/changed/ lines.txt' }));
    return world;
  },

  async 'tasks-one-agent-finished'(release) {
    const world = taskWorld('maxParallel: 1');
    await release.run(world, 0, tasks(world, {}));
    return world;
  },

  async 'tasks-one-agent-killed'(release) {
    const world = taskWorld('maxParallel: 1');
    editReadme(world);
    await release.interrupt(world, 'SIGKILL', ['02'], tasks(world, { '*/02': HALF_A_TASK }));
    return world;
  },

  async 'workflow-finished'(release) {
    const world = workflowWorld();
    await release.run(world, 0, workflow(world));
    return world;
  },

  async 'workflow-plan-approval'(release) {
    const world = workflowWorld();
    await release.run(world, 3, [...workflow(world), '--approve-plan']);
    return world;
  },

  'flow-first-round': firstRound,

  async 'flow-two-rounds-finished'(release) {
    const world = await firstRound(release);
    await release.run(world, 3, ['resume', '--refuse', '--answer', 'Too quiet']);
    await release.run(world, 0, ['resume', '--answer', 'yes']);
    return world;
  },

  async 'flow-frozen-test-killed'(release) {
    const world = await flowWorld(release, 'tdd-implementation', {
      '00-spec-loop/requirements.md': '## REQ-1: Greet\n',
    });
    const script = {
      'spec/specify': says({ document: 'It says hello' }),
      'spec/decompose': says({ items: [{ title: 'Greets', acceptance: 'hello' }] }),
      'tdd/red': `echo 'test -e greeting.txt || { echo missing; exit 1; }' > tests/new.sh; ${says({ expected_failure: 'missing' })}`,
      'tdd/green/1': 'if earlier; then write half.txt; hold; fi; echo true > tests/new.sh',
      'tdd/green': 'write greeting.txt',
      'verify/report': says({ document: 'All proven' }),
    };
    await release.interrupt(world, 'SIGKILL', ['TEST-1'], flow(world, script));
    return world;
  },

  async 'flow-choice'(release) {
    const world = await flowWorld(release, 'design-review', { '00-explore-loop/ideas.md': '## IDEA-1: Search\n' });
    const option = (title: string) => ({ title, text: `Use ${title}`, tradeoffs: `${title} costs` });
    const task = { title: 'Build it', paths: ['a.txt'], code: 'a', test_command: 'make test', commit_message: 'Add a' };
    const script = {
      'explore/scope': says({ in_scope: ['Titles'], out_of_scope: ['Text'] }),
      'design/alternatives': says({ options: [option('Grep'), option('Index')] }),
      'design/d': says({ document: 'The spec' }),
      'review/spec-review': says({ document: 'The spec', findings: [], strengths: ['Short'] }),
      'plan/structure': says({ files: ['a.txt'] }),
      'plan/plan': says({ items: [task] }),
      'plan/review': says({ findings: [], strengths: ['Short'] }),
    };
    await release.run(world, 3, flow(world, script));
    return world;
  },

  async 'classic-finished'(release) {
    const world = classicWorld();
    await release.run(world, 0, classic(world));
    return world;
  },

  async 'classic-at-its-limit'(release) {
    const world = classicWorld();
    await release.run(world, 1, [...classic(world), '-n', '2']);
    return world;
  },

  'branched-finished': (release) => branched(release, `${MEND}; write other.txt`, 'done'),

  'branched-question': (release) =>
    branched(release, `if earlier; then write other.txt\n${ASK}\nelse ${MEND}; write rest.txt; fi`, 'waiting'),

  /** Every JSON record, a run and a template in the trash, and a replay that was opened from a file. */
  async records(release) {
    const world = await finishedLoop(release);
    const { project, data } = world;
    const { addPost, saveSettings, writeWindowState } = release.code;
    claude(world, []);
    await release.withApi(world, async (api) => {
      const ref = await newestRun(api, world);
      await api.sharing.open(await api.sharing.export({ ...ref, kind: 'run', file: join(world.env.HOME, 'shared') }));
      await api.storage.delete(ref);
      saveSettings(data, project, {
        checks: { tests: 'node test.js', lint: '' },
        agents: ['claude:opus', 'command/aider'],
        roles: { reviewer: ['codex'] },
        agentCommand: 'my-agent --quiet',
        commandAgents: { aider: 'aider --yes' },
        turnBudgetUsd: 3,
        runBudgetUsd: 40,
        billing: 'key',
        allowAll: true,
        idleTimeoutMs: 90_000,
        timeoutMs: 600_000,
      });
      const { commands } = await api.flows.create({ project, template: 'tdd-implementation', name: 'seen' });
      await api.flows.approve({ project, flow: 'seen', commands });
      await api.templates.clone({ project, template: 'verified-task', name: 'unwanted' });
      await api.templates.delete({ project, template: 'unwanted' });
      await api.setup.choose({ tool: 'claude', program: join(world.dir, 'bin', 'claude') });
      // No project is open, so nothing listens.
      await api.server.configure({ enabled: true, port: 4343 });
    });
    const from = { app: 'seen', loop: 'tdd-loop' };
    addPost(data, project, 'notifications', { ...from, payload: { message: 'Look at this' } });
    addPost(data, project, 'decisions', {
      ...from,
      item: 'TEST-1',
      agent: 'agent-1',
      decision: 'Tabs',
      reasoning: 'Habit',
    });
    writeWindowState(join(data, 'window.json'), {
      bounds: { x: 40, y: 30, width: 1200, height: 800 },
      maximized: true,
    });
    return world;
  },
};
