import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { journalOf, run, runFolders } from '../support/cli';
import { LINEAR_KEY, startLinear } from '../support/linear';
import { bash, startModel, wrongThenRight } from '../support/model';
import { isFull } from '../support/sweep';
import { BROKEN_SUM, NPM_SUM, type World } from '../support/world';
import { hasNote, MEND_SUM, makeWorld, subjects } from './fixtures';

const ALWAYS = ['tdd', 'debugging', 'brief-patterns', 'security-patterns', 'testing-strategy'];
const TDD = 'Take one behaviour at a time';

const preview = async (world: World, ...args: string[]) =>
  JSON.parse((await run(world, ['loop', ...args, '--dry-run', '--json'])).stdout);
const historyPath = (world: World, kind: string) =>
  join(world.env.HOME, '.claude', 'ralph-state', `${basename(runFolders(world).at(-1))}.${kind}`);

async function withLinear(world: World) {
  const linear = await startLinear();
  onTestFinished(async () => void (await linear.stop()));
  Object.assign(world.env, { LINEAR_API_URL: linear.url, LINEAR_API_KEY: `${LINEAR_KEY}\n` });
  return linear;
}

function withBrief(world: World) {
  const script = `#!/bin/sh
echo "$*" >> "$NOTES/brief"
case "$2 $3" in
  'search Sums'|'search sums prd') echo '{"results":[{"id":"d1","title":"Sums PRD, old"},{"id":"d2","title":"Sums PRD"}]}';;
  'search Prose') echo 'One match, in plain words';;
  'search Locked') echo 'Sign in first' >&2; exit 1;;
  search*) echo '{"results":[],"total":0}';;
  'read d2') echo 'Sums have to add.';;
esac
`;
  world.write({ 'bin/brief': script }, world.dir);
  world.env.PATH += delimiter + join(world.dir, 'bin');
}

test('a dry run prints the prompt, skills and checks, needs no agent, and leaves no trace', async () => {
  const world = makeWorld(BROKEN_SUM);
  const args = ['loop', 'Fix the MCP form', '--dry-run', '--verify-command', 'touch ran'];
  const { code, stdout } = await run(world, args, { env: { PATH: '/usr/bin:/bin' } });
  expect(code).toBe(0);
  for (const words of [
    'Budget for each: $2.00',
    'Max iterations: 10',
    'tdd (always loaded)',
    'brief-design (the task says "form")',
    'mcp-development (the task says "mcp")',
    'work: touch ran',
    '## Task\n\nFix the MCP form',
    TDD,
  ])
    expect(stdout).toContain(words);
  expect(stdout).not.toMatch(/chrome-extension|brief ask|keywords:/);
  expect([world.git('status', '--short'), existsSync(world.data), readdirSync(world.env.HOME)]).toEqual([
    '',
    false,
    [],
  ]);

  const plain = await preview(world, 'Build a toolbar', '--budget', '7', '--no-resume');
  expect(plain).toMatchObject({ budget: 7, resume: false, skills: ALWAYS.map((name) => ({ name, matches: [] })) });
  const every =
    'api route endpoint database component ui page button form bug fix error broken add implement create new test coverage spec extension chrome mcp tool';
  const { skills } = await preview(world, every);
  expect(Object.fromEntries(skills.map(({ name, matches }) => [name, matches.join(' ')]))).toEqual({
    tdd: 'add implement create new',
    debugging: 'bug fix error broken',
    'brief-patterns': 'api route endpoint database component ui page button form',
    'security-patterns': 'api route endpoint database',
    'testing-strategy': 'test coverage spec',
    'brief-design': 'component ui page button form',
    'chrome-extension': 'extension chrome',
    'mcp-development': 'mcp tool',
  });
});

test("the project's skills override and extend ours, and one that cannot be read is named", async () => {
  const world = makeWorld({
    '.claude/skills/TDD/skill.md': '\uFEFF---\r\nname: tdd\r\n---\r\nOur own way.\r\nTwo lines.\r\n',
    '.claude/skills/brief-design/SKILL.md': 'Use teal.',
    '.claude/skills/money/SKILL.md': '---\nkeywords: [price]\n---\nCount in cents.',
    '.claude/skills/house/SKILL.md': '---\nalways: true\n---\nBritish spelling.',
    '.claude/skills/release-notes/SKILL.md': 'One line each.',
    '.claude/skills/deploy/SKILL.md': '---\ndescription: How we ship\n---\nPush the tag.',
    '.claude/skills/testing-strategy/SKILL.md': '',
    '.claude/skills/debugging/SKILL.md': 'x'.repeat(70_000),
    '.claude/skills/README.md': 'Not a skill',
  });
  world.write({ 'elsewhere/SKILL.md': '---\nalways: true\n---\nFrom outside.' }, world.dir);
  symlinkSync(join(world.dir, 'elsewhere'), join(world.project, '.claude/skills/linked'));

  const { prompt, notices } = await preview(world, 'A price button, and release notes');
  for (const words of [
    'Our own way.\nTwo lines.',
    'Use teal.',
    'Count in cents.',
    'British spelling.',
    'One line each.',
  ])
    expect(prompt).toContain(words);
  expect(prompt).toContain('`.claude/skills/deploy/SKILL.md` How we ship');
  expect(prompt).toContain('Read the whole message');
  expect(prompt).not.toMatch(new RegExp(`${TDD}|Push the tag|From outside|testing-strategy|name: tdd`));
  expect(notices.join('\n')).toMatch(/debugging.*limit of 64 KB.*\n.*linked.*outside the project/);
});

test('test-first, then debugging, then a halt to think; the history follows the run across a resume', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`printf '\\033[31mAt try %s\\033[0m' "$RALPH_VISIT"
if grep -q 'Use a plus' "$NOTES/prompt-task-$RALPH_VISIT"; then ${MEND_SUM}; finish
elif [ "$RALPH_VISIT" = 3 ]; then report '{"status":"question","question":"Which operator?"}'
else echo "// $RALPH_VISIT" >> sum.js; finish; fi`);
  const asked = await run(world, ['loop', 'Mend add', '--agent-command', agent, '--verbose']);
  expect(asked.code).toBe(3);
  expect(asked.stdout).toMatch(/\(try 1\)\nAt try 1\n· The agent says.*add\(2, 3\) should be 5.*Tests failed/s);

  const parts = ['to-do list', 'test-first', 'Debug in four steps', 'should be 5', 'question the approach', TDD];
  const partsOf = (visit) => parts.filter((part) => world.note(`prompt-task-${visit}`).includes(part));
  expect(partsOf(1)).toEqual(['to-do list', 'test-first', TDD]);
  expect(partsOf(2)).toEqual(['Debug in four steps', 'should be 5', TDD]);
  expect(partsOf(3)).toEqual(['Debug in four steps', 'should be 5', 'question the approach', TDD]);
  const history = () => JSON.parse(readFileSync(historyPath(world, 'json'), 'utf8'));
  expect(history().status).toBe('waiting');

  const resumed = await run(world, ['resume', '--answer', 'Use a plus']);
  expect(resumed).toMatchObject({ code: 0, stdout: expect.not.stringContaining('At try') });
  const judged = (status) => ({ status: 'done', checks: [{ command: 'make test', status }] });
  expect(history()).toMatchObject({
    version: 1,
    task: 'Mend add',
    status: 'done',
    verified: true,
    endedAt: expect.stringMatching(/Z$/),
    iterations: [judged('failed'), judged('failed'), { status: 'question', checks: [] }, judged('passed')],
  });
  const log = readFileSync(historyPath(world, 'log'), 'utf8');
  expect(log.match(/^At try \d$/gm)).toEqual(['At try 1', 'At try 2', 'At try 3', 'At try 3']);
  expect(log).toContain('add(2, 3) should be 5');
});

test.each([
  ['resumes its conversation, and is sent the skills and context once', [], 1],
  ['starts afresh with --no-resume', ['--no-resume'], 0],
])('Claude Code %s', async (_name, flags, earlierTurns) => {
  const world = makeWorld({ ...BROKEN_SUM, 'spec.txt': 'Totals add up.' });
  withBrief(world);
  const model = await startModel((turn) => [bash('brief ask --mode check "Use a plus"'), ...wrongThenRight(turn)]);
  onTestFinished(() => model.stop());
  world.env.ANTHROPIC_BASE_URL = model.url;
  expect((await run(world, ['loop', 'Mend add', '--attach', 'spec.txt', ...flags])).code).toBe(0);

  const times = (words) => model.prompts[1].split(words).length - 1;
  expect([times('to-do list, with'), times(TDD), times('Totals add up.')]).toEqual([earlierTurns, 1, 1]);
  expect(model.prompts[0]).toContain('brief ask --mode check');
  expect(world.note('brief')).toContain('ask --mode check Use a plus');
  expect(journalOf(world).find((event) => event.step?.kind === 'turn').step.budgetUsd).toBe(2);
});

test.runIf(isFull)(
  "--full-prep runs all checks and a review of the agent's own diff, and commits once, at the end",
  async () => {
    const scripts = { test: 'node test.js', lint: '! grep TODO sum.js' };
    const world = makeWorld({ ...NPM_SUM, 'package.json': JSON.stringify({ scripts }) });
    world.write({ 'README.md': 'My own edit\n', 'mine.txt': 'My own file\n' });
    const agent = world.agent(`git log --format=%s >> "$NOTES/commits"
case "$RALPH_STAGE $RALPH_VISIT" in
  'work 1') ${MEND_SUM}; echo '// TODO' >> sum.js; echo 'left over' > stray.txt;;
  'work 2') ${MEND_SUM};;
  self-review*) cp "$NOTES/prompt-task-1" "$NOTES/review"; rm stray.txt;;
esac; finish`);
    const args = ['loop', 'Mend add', '--verify-only', 'tests', '--full-prep', '--agent-command', agent, '--json'];
    expect(JSON.parse((await run(world, args)).stdout)).toMatchObject({ status: 'done', verified: true });

    const steps = journalOf(world).flatMap(({ step }) =>
      step && step.kind !== 'prove' && !step.trial ? (step.check?.name ?? step.kind) : [],
    );
    expect(steps.join(' ')).toBe(
      'prepare turn tests lint tests turn tests lint tests turn lint tests commit merge land',
    );
    expect(world.note('prompt-task-2')).toContain('Lint failed');
    expect(world.note('review')).toMatch(/\+left over.*\+exports\.add = \(a, b\) => a \+ b/s);
    expect(world.note('review')).not.toMatch(/My own|test-first/);
    expect(world.note('commits')).toBe('Start\n'.repeat(3));
    expect(subjects(world)).toHaveLength(2);
    expect(world.git('show', '--name-only', '--format=')).toBe('sum.js');
  },
);

test('Linear, Brief and a file reach the prompt, and the key reaches nothing', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'notes.md': '\uFEFFFirst\r\nSecond\r\n' });
  await withLinear(world);
  withBrief(world);
  const agent = ['--agent-command', world.agent(`env; ${MEND_SUM}; finish`)];
  const context = ['--linear', 'eng-12', '--brief', 'sums prd', '--attach', 'notes.md'];
  expect((await run(world, ['loop', 'Mend add', ...context, ...agent])).code).toBe(0);

  const prompt = world.note('prompt-task-1');
  expect(prompt).toMatch(/ENG-12: Totals are wrong.*Labels: Bug.*The basket subtracts\.\nSee \{\{TASK\}\}/s);
  expect(prompt.match(/(?<=Remark )\d+/g).map(Number)).toEqual(Array.from({ length: 130 }, (_, at) => at + 1));
  expect(prompt).toContain('### Brief document: Sums PRD\n\nSums have to add.');
  expect(prompt).toContain('notes.md\n\n```\nFirst\nSecond\n```');
  expect(readFileSync(historyPath(world, 'log'), 'utf8')).toContain('RALPH_RESULT=');
  expect(() => execFileSync('grep', ['-rq', LINEAR_KEY, world.dir])).toThrow();

  const link = 'https://linear.app/acme/project/new-basket-0a1b2c3d4e5f/overview';
  const project = (await preview(world, 'Plan', '--linear', link, '--brief', 'Prose')).prompt;
  expect(project).toMatch(/New basket.*ENG-1000 \(Todo\): Part 1000\n\nLinear has more than these 1000/s);
  expect(project).toContain('One match, in plain words');
});

test.runIf(isFull)('context that cannot be fetched stops the run before it begins', async () => {
  const world = makeWorld({ ...BROKEN_SUM, 'big.txt': 'x'.repeat(300_000), 'data.bin': 'a\0b' });
  const linear = await withLinear(world);
  const agent = ['--agent-command', world.agent('finish')];
  const expectRefusal = async (args: string[], words: RegExp, env = {}) => {
    const { code, stderr } = await run(world, ['loop', 'Mend add', ...args, ...agent], { env });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(words) });
    expect(stderr).not.toContain('lin_api');
  };
  await expectRefusal(['--linear', 'ENG-404'], /no issue or project "ENG-404"/);
  await expectRefusal(['--linear', 'PART-1'], /The comments timed out/);
  await expectRefusal(['--linear', 'BUSY-1'], /rate limit.*Try again in \d+m/);
  await expectRefusal(['--linear', 'DOWN-1'], /HTTP 503/);
  await expectRefusal(['--linear', 'ENG-12'], /refused the API key/, { LINEAR_API_KEY: 'lin_api_old' });
  await expectRefusal(['--linear', 'ENG-12'], /unusual character/, { LINEAR_API_KEY: 'lin_api\nx' });
  await expectRefusal(['--linear', 'ENG-12'], /Set LINEAR_API_KEY/, { LINEAR_API_KEY: '' });
  await expectRefusal(['--linear', 'ENG-12'], /must use HTTPS/, { LINEAR_API_URL: linear.url.replace('http', 'ftp') });
  await linear.stop();
  await expectRefusal(['--linear', 'ENG-12'], /could not be reached/);

  await expectRefusal(['--brief', 'Sums'], /not installed/);
  withBrief(world);
  await expectRefusal(['--brief', 'Sums'], /several documents.*\n- Sums PRD, old\n- Sums PRD/);
  await expectRefusal(['--brief', 'Nothing'], /no document "Nothing"/);
  await expectRefusal(['--brief', 'Locked'], /Sign in first/);

  await expectRefusal(['--attach', 'none.txt'], /none\.txt: it does not exist/);
  await expectRefusal(['--attach', 'big.txt'], /limit of 256 KB/);
  await expectRefusal(['--attach', 'data.bin'], /not a text file/);
  expect([runFolders(world), hasNote(world, 'turns')]).toEqual([[], false]);
});
