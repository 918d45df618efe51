import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { journalOf, run, start } from '../support/cli';
import { sampled } from '../support/sweep';
import { WORKFLOW_AGENT } from '../support/workflow';
import { BROKEN_SUM } from '../support/world';
import { eventually, leaveNote, makeWorld, subjects } from './fixtures';

const STAGES = ['plan-1', 'develop-1', 'develop-2', 'review-1', 'fix-1', 'review-2', 'commit-1'];
const TOML = '.agent/ralph-workflow.toml';

function workflowWorld(files = {}, body = WORKFLOW_AGENT) {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'PROMPT.md': '\uFEFF# Mend add\r\n\r\nIt subtracts.\r\n', ...files });
  const args = ['workflow', '--agent-command', world.agent(body), '--verify-command', 'node test.js'];
  const stages = () => world.note('stages').trim().split('\n');
  const checkpoint = () => JSON.parse(world.read('.agent/checkpoint.json'));
  const logs = () => readdirSync(join(world.project, '.agent/logs'), { recursive: true }).map(String);
  return { world, args, stages, checkpoint, logs };
}

test('PROMPT.md is planned, built, reviewed, fixed, reviewed again and committed', async () => {
  const { world, args, stages, checkpoint, logs } = workflowWorld({ 'PLAN.md': 'My own plan\n' });
  const { code, output } = await run(world, args);
  expect(code, output).toBe(0);
  expect(stages()).toEqual(STAGES);
  expect(world.note('review-1')).toMatch(/It subtracts[\s\S]*Change the operator/);
  expect(world.note('fix-1')).toContain('No changelog');
  expect(world.git('show', '--name-only', '--format=%B')).toBe(
    'fix(sum): make add() add\n\nIt subtracted.\n\nRalph-Proof: proven\n\n\nsum.js',
  );
  expect(world.git('status', '--short')).toBe('?? PROMPT.md');

  expect(world.read('PLAN.md')).toContain('## Risks');
  expect(world.read(`.agent/logs/${logs().find((name) => name.endsWith('PLAN.md'))}`)).toBe('My own plan\n');
  expect(world.read('ISSUES.md')).toMatch(
    /Review 2\s+No issues[\s\S]*- sum.js:1 has no comment & no types\n- No changelog/,
  );
  expect(checkpoint().history.map((each) => each.name)).toEqual([
    'planning_complete',
    'iteration_1',
    'iteration_2',
    'review_complete',
    'review_complete',
    'commit_ready',
  ]);
  expect(logs()).toContainEqual(expect.stringMatching(/^run-\d{4}-\d\d-\d\d\/.*-02-plan-turn\.log$/));

  const xml = (name: string) => new XMLParser({ ignoreAttributes: false }).parse(world.read(`.agent/tmp/${name}.xml`));
  expect(xml('plan')['ralph-plan']).toMatchObject({
    'ralph-summary': 'Make add() add.',
    'ralph-implementation-steps': {
      step: [{ 'target-files': { file: { '@_path': 'sum.js' } } }, { title: 'Run the <tests>' }],
    },
    'ralph-risks-mitigations': { 'risk-pair': { risk: 'Callers rely on the bug', mitigation: 'search for them' } },
  });
  expect(xml('issues')['ralph-issues']).toHaveProperty('ralph-no-issues-found');
  expect(xml('commit_message')['ralph-commit']).toEqual({
    'ralph-subject': 'fix(sum): make add() add',
    'ralph-body': 'It subtracted.',
  });
});

test.each(
  sampled([
    ['planning_complete', 'develop-1'],
    ['iteration_1', 'develop-2'],
    ['review_complete', 'fix-1'],
    ['commit_ready', 'the commit'],
  ]),
)('killed at %s, it resumes with %s', async (name, next) => {
  const { world, args, stages, checkpoint } = workflowWorld();
  leaveNote(world, `hold-${next}`);
  world.write({ '.git/hooks/pre-commit': '#!/bin/sh\nwhile [ ! -e "$NOTES/go" ]; do sleep 0.05; done\n' });
  const { child, done } = start(world, args);
  await eventually(() => existsSync(join(world.project, '.agent/checkpoint.json')) && checkpoint().checkpoint).toBe(
    name,
  );
  if (STAGES.includes(next)) await eventually(() => stages().at(-1)).toBe(next);
  child.kill('SIGKILL');
  await done;
  rmSync(join(world.project, '.agent'), { recursive: true });

  const resumed = start(world, ['workflow', '--resume']);
  await eventually(() => resumed.seen.stdout + resumed.seen.stderr).toContain('Resumed');
  leaveNote(world, 'go');
  const { code, output } = await resumed.done;
  expect(code, output).toBe(0);
  expect(stages()).toEqual(STAGES.flatMap((stage) => (stage === next ? [stage, stage] : stage)));
  expect(subjects(world)).toEqual(['fix(sum): make add() add', 'Start']);
  expect(checkpoint().history).toHaveLength(6);
});

test('the plan can be regenerated from an edited PROMPT.md, then edited and approved', async () => {
  const { world, args, stages } = workflowWorld();
  expect((await run(world, [...args, '--approve-plan'])).code).toBe(3);
  world.write({ 'PROMPT.md': 'Mend add, and keep it short.\n' });
  expect((await run(world, ['resume', '--refuse', '--answer', 'Too long'])).code).toBe(3);
  expect(world.note('plan-2')).toMatch(/keep it short[\s\S]*Too long/);

  world.write({ 'PLAN.md': `${world.read('PLAN.md')}\nAnd whistle.\n`.replaceAll('\n', '\r\n') });
  expect((await run(world, ['workflow', '--resume'])).code).toBe(3);
  expect(stages()).toEqual(['plan-1', 'plan-2']);
  expect((await run(world, ['resume', '--answer', 'yes'])).code).toBe(0);
  expect(world.note('develop-1')).toContain('And whistle.');
});

test('a plan without its sections does not count', async () => {
  const body = `report '{"status":"done","document":"# Plan of steps and files\\\\n\\\\n## Risks\\\\n\\\\nNone"}'`;
  const { world, args } = workflowWorld({ [TOML]: '[agent_chain]\nmax_retries = 0\n' }, body);
  expect(await run(world, args)).toMatchObject({ code: 1, stdout: expect.stringContaining('heading Steps or Files') });
  expect(world.turns()).toHaveLength(1);
});

test('the limits come from the project over the user, and reaching one passes nothing', async () => {
  const { world, args, stages } = workflowWorld({ [TOML]: '\uFEFF[general]\r\nmax_dev_continuations = 0\r\n' });
  world.write(
    { '.config/ralph-workflow.toml': '[general]\nmax_dev_continuations = 5\nreviewer_reviews = 0\n' },
    world.env.HOME,
  );
  expect((await run(world, args)).code).toBe(1);
  expect([stages(), subjects(world)]).toEqual([['plan-1', 'develop-1'], ['Start']]);
  expect((await run(world, ['workflow', '--resume'])).code).toBe(0);
  expect(stages()).toEqual(['plan-1', 'develop-1', 'develop-2', 'commit-1']);
});

test.each([
  '[developer]\nfallback_chain = ["claude", "ccs/work"]\n[reviewer]\nfallback_chain = ["codex"]\n',
  '[agent_chain]\ndeveloper = ["claude", "ccs/work"]\nreviewer = ["codex"]\n',
  '\uFEFF# Mine\r\n\r\n[Agent_Chain]\r\nDeveloper = ["claude", "ccs/work"]\r\nREVIEWER = ["codex"]\r\n',
])('chains are read from %j', async (toml) => {
  const { world } = workflowWorld({ [TOML]: toml, 'PROMPT.md': '\uFEFF\r\n# Add\r\rThen\r\ntest' });
  world.write({ 'bin/claude': '#!/bin/sh\necho \'{"status":"question"}\' > "$RALPH_RESULT"\n' }, world.dir);
  world.env.PATH = `${world.dir}/bin:${world.env.PATH}`;
  const { code, output } = await run(world, ['workflow']);
  expect(code, output).toBe(3);
  expect(journalOf(world)[0].settings.roles).toMatchObject({ developer: ['claude', 'ccs/work'], reviewer: ['codex'] });
  expect(journalOf(world)[1].items).toMatchObject([{ title: 'Add', text: '# Add\n\nThen\ntest' }]);
});

test.each([
  [{ [TOML]: '[general]\nreviewer_reviews = two\n' }, `${TOML}, line 2`],
  [{ [TOML]: '[agent_chain]\ndeveloper = ["clod"]\n' }, 'no agent called "clod"'],
  [{ 'PROMPT.md': '\n' }, 'PROMPT.md'],
])('bad input is named: %j', async (files, message) => {
  const { world, args } = workflowWorld(files);
  expect(await run(world, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
