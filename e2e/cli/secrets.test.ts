import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { classicFlow, PROMISE } from '../support/classic';
import { firstTurn, journalOf, run, runFolders } from '../support/cli';
import { bash, claimDone, startModel } from '../support/model';
import { BROKEN_SUM, type World } from '../support/world';
import { connect } from './connect';
import { eventually, MEND_SUM, makeWorld, tasksRun, taskWorld } from './fixtures';
import { atTerminal } from './terminal';

const KEY = 'sk-live-4fJ9xQ2mZ7pL0aB8';
/** Finding neither half shows that no key was merely cut in two. */
const HALVES = [KEY.slice(0, 12), KEY.slice(12)];
const IN_HALVES = 'printf %.12s "$DEPLOY_KEY"; sleep 0.3; echo "$DEPLOY_KEY" | cut -c13-';

const modeOf = (path: string): string => (statSync(path).mode & 0o777).toString(8);
const loop = (agent: string): string[] => ['loop', 'Fix add', '--agent-command', agent];
const history = (world: World): string => join(world.env.HOME, '.claude', 'ralph-state');

function filesBelow(...folders: string[]): string[] {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
}

function textOf(path: string): string {
  return (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString();
}

function expectPrivateAndWithout(secrets: string[], all: string[]): void {
  // These hold the project's own files, behind the data folder's mode.
  const files = all.filter((path) => !/\/(worktrees|objects)\//.test(path));
  expect(files.filter((path) => secrets.some((secret) => textOf(path).includes(secret)))).toEqual([]);
  // The copy of a flow's own files keeps their modes, to be put back as they were.
  expect(files.filter((path) => modeOf(path) !== '600' && !path.includes('/flow/.ralph-flow/'))).toEqual([]);
}

test('secrets that agents and checks print or report stand in no record, view or commit, and ordinary words survive', async () => {
  const others = ['pw-in-an-address', 'q8ZrT2mXv7LpW4nK', 'nested-secret', 'our-own-token'];
  const world = taskWorld(['01'], {
    config: 'copyFiles: [.env, apps/web/.env]',
    files: { '.gitignore': '.env\n', 'apps/web/index.js': '' },
  });
  world.write({
    '.env': `NODE_ENV=development\nDATABASE_URL=pg://me:${others[0]}@db/shop\nSALT=${others[1]}\n`,
    'apps/web/.env': `SESSION_SECRET=${others[2]}\n`,
  });
  Object.assign(world.env, { DEPLOY_KEY: KEY, RALPH_STUDIO_TOKEN: others[3] });
  const agent = world.agent(`${IN_HALVES}; cat .env apps/web/.env; echo ${others[3]}
    echo "$DEPLOY_KEY" | grep --color=always live
    [ $RALPH_VISIT = 1 ] && yes "Padding around $DEPLOY_KEY, to make the recording large" | head -n 200000
    touch made-$RALPH_VISIT; echo "$DEPLOY_KEY" > "$(dirname "$RALPH_RESULT")/document.md"
    report '{"status":"done","summary":"In development, used \\u0073${KEY.slice(1)}","commit_message":"Use ${KEY}"}'`);
  const check = 'echo "development check with $DEPLOY_KEY"; test -e made-2';
  const { code, output } = await run(world, tasksRun(agent, check));

  expect(code, output).toBe(0);
  const views = [
    ...filesBelow(join(world.project, '.ralph/sessions'), join(world.project, '.ralph/prompts')),
    join(world.project, '.ralph/progress.json'),
  ];
  const files = [...filesBelow(world.data), ...views];
  expect(files.map((path) => basename(path))).toEqual(
    expect.arrayContaining(['terminal.cast.gz', 'terminal.keyframes', 'result.json', 'prompt.md', '01.log', '01.md']),
  );
  expectPrivateAndWithout([...HALVES, ...others], files);
  expect(modeOf(world.data)).toBe('700');
  expect(world.read('.ralph/sessions/01.log').slice(0, 500)).toContain(
    'NODE_ENV=development\nDATABASE_URL=pg://me:[masked]@db/shop\nSALT=[masked]\nSESSION_SECRET=[masked]',
  );
  expect(world.note('prompt-01-2')).toContain('development check with [masked]');
  expect(world.read('.ralph/reflections/01.md')).toContain('In development, used [masked]');
  expect(world.git('log', '--format=%B')).toContain('Use [masked]\n\nIn development, used [masked]');
  world.write({ usual: '' }, world.notes);
  expect(statSync(join(world.project, 'made-2')).mode & 0o644).toBe(statSync(join(world.notes, 'usual')).mode & 0o644);
});

test("a crash's last words and a hook's refusal are masked, in the history and the verbose output too", async () => {
  const world = makeWorld(BROKEN_SUM);
  world.env.DEPLOY_KEY = KEY;
  world.write({
    '.git/hooks/pre-commit': `#!/bin/sh\n[ -e "$NOTES/hook" ] && exit; touch "$NOTES/hook"; echo "No $DEPLOY_KEY"; exit 1\n`,
  });
  const agent = world.agent(`[ -e "$NOTES/crashed" ] || { touch "$NOTES/crashed"; echo "Bad $DEPLOY_KEY"; exit 3; }
    ${MEND_SUM}; finish`);
  const { code, output } = await run(world, [...loop(agent), '--verbose']);
  expect(code).toBe(0);
  expect(output).toMatch(/^Bad \[masked\]$/m);
  expect(output).not.toContain(KEY);
  expect(JSON.stringify(journalOf(world))).toMatch(/\(Bad \[masked\]\).*No \[masked\]/);
  expectPrivateAndWithout(HALVES, filesBelow(world.data, history(world)));
});

test("a real agent's stream is masked and still understood, and a permission that holds a secret can be granted", async () => {
  const world = makeWorld(BROKEN_SUM);
  const mend = `node -e "require('fs').writeFileSync('sum.js', 'exports.add = (a, b) => a + b'); console.log('${KEY}')"`;
  const model = await startModel((turn) => [
    // The story clips this line in the middle of the key.
    bash(`echo ${'x'.repeat(180)} ${KEY}`),
    bash(mend),
    ...(model.prompts.length > 1 ? [claimDone(turn, `Used ${KEY}`)] : []),
    { say: `The key is ${KEY}` },
  ]);
  onTestFinished(() => model.stop());
  Object.assign(world.env, { DEPLOY_KEY: KEY, ANTHROPIC_BASE_URL: model.url });
  const { project } = world;
  const api = connect(world);
  await api.projects.configure({ project, settings: { agents: ['claude'] } });
  const id = await api.runs.start({ project, task: 'Fix add' });
  const status = async (): Promise<string> => (await api.runs.list({ project })).runs[0].status;
  await eventually(status).toBe('waiting');
  await api.runs.answer({ project, run: id, item: 'task-loop/task', accepted: true, text: '' });
  await eventually(status).toBe('done');

  expect(journalOf(world).filter(({ type }) => type === 'turn-ended')).toMatchObject([
    { failure: { kind: 'denied', message: expect.stringContaining('[masked]') } },
    { result: { summary: 'Used [masked]' }, tools: { bash: 2 } },
  ]);
  const session = join(runFolders(world)[0], 'sessions', String(firstTurn(world)));
  expect(textOf(join(session, 'stream.jsonl'))).toContain('The key is [masked]');
  expect(textOf(join(session, 'terminal.cast'))).toMatch(/"m","Bash echo x+ \[masked\]…"/);
  expectPrivateAndWithout(HALVES, filesBelow(world.data));
});

test('an attended terminal masks a key that arrives in halves, yet echoes a keystroke that could begin one', async () => {
  const world = makeWorld(classicFlow({ stock: {} }));
  world.env.DEPLOY_KEY = KEY;
  const agent = world.agent(`${IN_HALVES}; printf 'Answer: '; read -r word </dev/tty; echo '${PROMISE}'`);
  const { pty, done, shows } = atTerminal(world, ['run', 'stock', '-f', 'shop', '--agent-command', agent]);
  await shows('[masked]\nAnswer:');
  pty.write('s');
  await shows('Answer: s');
  pty.write('\r');
  expect(await done).toBe(0);
  expectPrivateAndWithout(HALVES, filesBelow(world.data));
});

test('the logs of a workflow are masked and private, and its plan keeps the usual mode', async () => {
  const world = makeWorld({
    '.ralph-flow/shop/ralphflow.yaml': `name: shop
views: [logs, plan]
loops:
  plan-loop: { prompt: prompt.md, items: once, stages: [{ name: plan, document: Plan }] }
`,
    '.ralph-flow/shop/prompt.md': 'Plan it.\n',
  });
  world.env.DEPLOY_KEY = KEY;
  const agent = world.agent(`echo "Deploy with $DEPLOY_KEY" | tee "$(dirname "$RALPH_RESULT")/document.md"; finish`);
  const { code, output } = await run(world, ['run', 'plan', '--task', 'Deploy', '--agent-command', agent]);
  expect(code, output).toBe(0);
  const logs = filesBelow(join(world.project, '.agent/logs'));
  expect(logs.map(textOf).join()).toContain('Deploy with [masked]');
  expectPrivateAndWithout(HALVES, logs);
  expect(world.read('PLAN.md')).toBe('Deploy with [masked]\n');
  expect(modeOf(join(world.project, 'PLAN.md'))).toBe(modeOf(join(world.notes, 'turns')));
});

test('a data folder that was left open is closed, and so is one that is made again after an agent deleted it', async () => {
  const world = makeWorld(BROKEN_SUM);
  world.write({ 'recent.json': '{"version":1,"projects":[]}' }, world.data);
  chmodSync(world.data, 0o755);
  const agent = world.agent(`${MEND_SUM}; [ -e "$NOTES/mode" ] && finish && exit
    ls -ld "$RALPH_STUDIO_HOME" > "$NOTES/mode"; rm -rf "$RALPH_STUDIO_HOME"`);
  expect((await run(world, loop(agent))).code).toBe(0);
  expect(world.note('mode')).toMatch(/^drwx------/);
  expect(modeOf(world.data)).toBe('700');
  expectPrivateAndWithout([], filesBelow(world.data));
});

test('a data folder that has other uses keeps its mode, and only our records in it are closed', async () => {
  const world = makeWorld(BROKEN_SUM);
  const [projects, earlier] = [join(world.data, 'projects'), '0123456789abcdef'];
  world.write({ 'letter.txt': 'Dear all', 'projects/garden/plan.txt': 'Beans' }, world.data);
  mkdirSync(join(projects, earlier));
  const theirs = [world.data, projects, join(projects, 'garden')];
  for (const folder of [...theirs, join(projects, earlier)]) chmodSync(folder, 0o755);
  expect((await run(world, loop(world.agent(`${MEND_SUM}; finish`)))).code).toBe(0);
  expect(theirs.map(modeOf)).toEqual(['755', '755', '755']);
  const ours = [earlier, relative(projects, runFolders(world)[0]).slice(0, earlier.length)];
  expect(ours.map((name) => modeOf(join(projects, name)))).toEqual(['700', '700']);
});
