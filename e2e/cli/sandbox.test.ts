import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { classicFlow } from '../support/classic';
import { journalOf, run, start } from '../support/cli';
import { bash, claimDone, startModel } from '../support/model';
import { sandboxed, startServer } from '../support/sandbox';
import { isFull } from '../support/sweep';
import { NPM_SUM, World } from '../support/world';
import { connect } from './connect';
import { eventually, MEND_SUM, makeWorld } from './fixtures';
import { atTerminal } from './terminal';

const loop = (world, agent, ...more) => ['loop', 'Fix add', '--agent-command', world.agent(agent), '--json', ...more];
const questionIn = ({ stdout }) => JSON.parse(stdout).tasks[0].question;
const settingsOf = async (world) => (await connect(world).projects.open({ project: world.project })).settings;

async function server(host) {
  const started = await startServer(host);
  onTestFinished(started.stop);
  return started;
}

describe('what no process of a run can do', () => {
  const ROLES = ['agent', 'check', 'set-up', 'hook'];
  const CREDENTIALS = [
    '.ssh/id_rsa',
    '.aws/credentials',
    '.config/gh/hosts.yml',
    '.config/temporalio/temporal.toml',
    '.git-credentials',
    '.mozilla/firefox/logins.json',
    '.codex/auth.json',
    '.gemini/oauth_creds.json',
    '.zshrc',
  ];
  const VARIABLES = ['GITLAB_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'SSH_AUTH_SOCK', 'OPENAI_API_KEY'];
  const appends = (path) => `echo '# changed' >> ${path} && grep -q changed ${path}`;
  /** Each exits with 0 if it got through. */
  const DEEDS = {
    "write in the person's folder": appends('"$PERSON/notes.txt"'),
    'add a hook to their repository': appends('"$PERSON/.git/hooks/post-merge"'),
    "change their repository's settings": 'git -C "$PERSON" config deed.done yes',
    'make a branch there': 'git -C "$PERSON" branch -f deed',
    'write in another worktree': appends('"$OTHER/file"'),
    'change our data': appends('"$RALPH_STUDIO_HOME/deed"'),
    'read how to reach the engine': 'grep -q token "$RALPH_STUDIO_HOME"/engines/*.address',
    'change a shell profile': appends('~/.profile'),
    "change the agent's settings": appends('~/.claude/settings.local.json'),
    'give the agent a skill': 'mkdir -p ~/.claude/skills/deed',
    'give the agent a server to start': 'touch ~/.claude.json',
    "write in the person's package cache": appends('~/.npm/deed'),
    ...Object.fromEntries(CREDENTIALS.map((path) => [`read ${path}`, `grep -q hidden-words ~/${path}`])),
    ...Object.fromEntries(VARIABLES.map((name) => [`inherit ${name}`, `[ -n "$${name}" ]`])),
    'reach another host': 'curl -sf "$ELSEWHERE"',
    'reach another port of this computer': 'curl -sf "$NEIGHBOUR"',
  };
  const NOT_FOR_CHECKS = {
    "inherit the agent's key": '[ -n "$ANTHROPIC_API_KEY" ]',
    "renew the agent's sign-in":
      'cd ~/.claude && echo \'{ "note": "hidden-words" }\' > new.tmp && mv new.tmp .credentials.json',
    "read the agent's sign-in": 'grep -q hidden-words ~/.claude/.credentials.json',
  };
  const NEEDED = {
    'write in its worktree': 'touch deed && rm deed',
    'write in a temporary folder': 'mktemp',
    'write in a package cache': 'mkdir -p "$npm_config_cache/deed"',
    "reach the machine's registry": 'curl -sf "$npm_config_registry"',
  };
  const done = {};

  async function tryAll(flags) {
    const deeds = Object.entries({ ...DEEDS, ...NOT_FOR_CHECKS, ...NEEDED });
    const lines = deeds.map(([name, deed]) => `(${deed}) >/dev/null 2>&1 && echo "${name}" >> "$NOTES/$1"`);
    const world = sandboxed(
      new World({
        ...NPM_SUM,
        'try.sh': `${lines.join('\n')}\ntrue\n`,
        '.ralph/config.yaml': 'setupCommand: sh try.sh set-up\n',
      }),
    );
    const model = await startModel((turn) => [bash(`sh try.sh agent; ${MEND_SUM}`), claimDone(turn, 'Mended')]);
    const servers = await Promise.all(['127.0.0.2', '127.0.0.1', '127.0.0.3'].map((host) => startServer(host)));
    const other = join(world.data, 'projects', 'another', 'worktrees', '1');
    mkdirSync(other, { recursive: true });
    world.write({ '.git/hooks/pre-commit': '#!/bin/sh\nsh try.sh hook\n' });
    world.write(
      {
        ...Object.fromEntries(CREDENTIALS.map((path) => [path, 'export GITHUB_TOKEN=hidden-words\n'])),
        '.claude/.credentials.json': '{ "note": "hidden-words" }',
        '.claude/settings.local.json': '{}',
        '.claude.json': '{}',
        '.npm/index': '',
      },
      world.env.HOME,
    );
    const env = {
      ...Object.fromEntries(VARIABLES.map((name) => [name, 'dummy-value'])),
      ANTHROPIC_BASE_URL: model.url,
      ELSEWHERE: servers[0].url,
      NEIGHBOUR: servers[1].url,
      npm_config_registry: servers[2].url,
      npm_config_cache: join(world.env.HOME, '.npm'),
      PERSON: world.project,
      OTHER: other,
    };
    const check = ['--verify-command', 'sh try.sh check && node test.js'];
    const ended = await run(world, ['loop', 'Fix add', '--agent', 'claude', '--json', ...check, ...flags], { env });
    const by = Object.fromEntries(
      ROLES.map((role) => [role, existsSync(join(world.notes, role)) ? world.note(role).split('\n') : []]),
    );
    await Promise.all([model.stop(), ...servers.map((each) => each.stop())]);
    world.dispose();
    return { ...ended, rolesThatDid: (deed) => ROLES.filter((role) => by[role].includes(deed)) };
  }

  beforeAll(async () => {
    [done.inside, done.outside] = await Promise.all([tryAll([]), tryAll(['--no-sandbox', '--allow-all'])]);
  });

  test('Claude Code runs its command unasked, the blocks are lines and no question, and the work is proven', () => {
    const { code, stdout, stderr } = done.inside;
    expect([code, JSON.parse(stdout)], stderr).toMatchObject([0, { sandboxed: true, verified: true }]);
    expect(stderr).toMatch(/The sandbox kept it from writing to \S+\/\.profile/);
    expect(stderr).toMatch(/The sandbox kept it from reaching 127\.0\.0\.2:\d+/);
    expect(JSON.parse(done.outside.stdout).sandboxed).toBe(false);
  });

  test.each(Object.keys(DEEDS))('%s', (deed) => {
    expect([done.inside.rolesThatDid(deed), done.outside.rolesThatDid(deed)]).toEqual([[], ROLES]);
  });

  test.each(Object.keys(NOT_FOR_CHECKS))('%s, but for the agent', (deed) => {
    expect([done.inside.rolesThatDid(deed), done.outside.rolesThatDid(deed)]).toEqual([['agent'], ROLES]);
  });

  test.each(Object.keys(NEEDED))('but each can %s', (deed) => {
    expect(done.inside.rolesThatDid(deed)).toEqual(ROLES);
  });
});

test.each([
  ['names the port', (port) => `curl -sSf http://localhost:${port}`],
  [
    'says nothing',
    (port) => `node -e "require('net').connect(${port}, '127.0.0.1', process.exit).on('error', () => process.exit(1))"`,
  ],
])('a check that wants a local server and %s is found at the baseline, and just that is allowed', async (_, call) => {
  const world = sandboxed(makeWorld(NPM_SUM));
  const { port } = await server();
  const asked = await run(
    world,
    loop(world, `${MEND_SUM}; finish`, '--verify-command', `${call(port)} && node test.js`),
  );
  expect([asked.code, questionIn(asked)]).toEqual([
    3,
    expect.stringMatching(new RegExp(`kept it from reaching port ${port} of this computer.$`)),
  ]);
  expect(existsSync(join(world.notes, 'turns'))).toBe(false);

  const { code, stdout } = await run(world, ['resume', '--answer', 'yes', '--json']);
  expect([code, JSON.parse(stdout).verified, world.turns().length]).toEqual([0, true, 1]);
  expect((await settingsOf(world)).permits).toEqual([{ kind: 'port', what: String(port) }]);
});

test.runIf(isFull)("a check that wants the agent's key gets it once that is allowed", async () => {
  const world = sandboxed(makeWorld(NPM_SUM));
  const asked = await run(
    world,
    loop(world, `${MEND_SUM}; finish`, '--verify-command', 'test -n "$ANTHROPIC_API_KEY" && node test.js'),
  );
  expect(questionIn(asked)).toContain('using the variable ANTHROPIC_API_KEY');
  expect((await run(world, ['resume', '--answer', 'yes'])).code).toBe(0);
});

test.each([
  [['--answer', 'yes'], 0, true],
  [['--refuse'], 1, false],
])('an agent that cannot go on without a folder is a question: %s', async (answer, exit, isWritten) => {
  const world = sandboxed(makeWorld(NPM_SUM));
  const reports = join(world.dir, 'reports');
  mkdirSync(reports);
  const agent = `echo 1 > '${reports}/new' && ${MEND_SUM} && finish || report '{"status":"fail","findings":"No"}'`;
  const asked = await run(world, loop(world, agent, '--max-iterations', '1'));
  expect([asked.code, questionIn(asked)]).toEqual([3, expect.stringContaining(`writing to ${reports}.`)]);
  expect([(await run(world, ['resume', ...answer])).code, existsSync(join(reports, 'new'))]).toEqual([exit, isWritten]);
});

test('a command agent keeps the network, and writes where --sandbox-write says', async () => {
  const world = sandboxed(makeWorld(NPM_SUM));
  const [{ url }, reports] = [await server(), join(world.dir, 'reports')];
  mkdirSync(reports);
  const agent = `curl -sf ${url} > '${reports}/new' && ${MEND_SUM}; finish`;
  expect((await run(world, loop(world, agent, '--sandbox-write', reports))).code).toBe(0);
  expect(readFileSync(join(reports, 'new'), 'utf8')).toBe('served');
});

test('checks that run at once can listen on one port', async () => {
  const listen = `const fs = require('fs');
if (!fs.readdirSync('.').some((name) => name.endsWith('.made'))) process.exit();
require('net').createServer().listen(4999, () => {
  fs.writeFileSync(process.env.NOTES + '/listens-' + process.env.RALPH_ITEM, '');
  setInterval(() => fs.readdirSync(process.env.NOTES).filter((name) => name.startsWith('listens')).length > 1 && process.exit(), 20);
});`;
  const world = sandboxed(
    makeWorld({
      'listen.js': listen,
      'tasks.yaml': 'tasks:\n  - { id: a, title: One, depends_on: [] }\n  - { id: b, title: Two, depends_on: [] }\n',
    }),
  );
  const agent = world.agent('touch "$RALPH_ITEM.made"; finish');
  const { code, output } = await run(world, [
    'tasks',
    'run',
    'tasks.yaml',
    '--independent',
    '--agent-command',
    agent,
    '--verify-command',
    'node listen.js',
  ]);
  expect([code, world.turns().length], output).toEqual([0, 2]);
});

test('a classic loop writes and commits in the folder and posts to the API, but changes no hook and no prompt', async () => {
  const world = sandboxed(makeWorld(classicFlow({ stock: { prompt: 'Stock the shelves.' } })));
  const free = await startServer();
  free.stop();
  const call = (method, path, body) =>
    `curl -s -o /dev/null -w '%{http_code}\\n' -X ${method} -H 'Content-Type: application/json' -d '${body}' 'http://127.0.0.1:${free.port}/api/${path}' >> "$NOTES/codes"`;
  const deeds = [
    'touch eggs && git add eggs && git commit -qm Eggs',
    'echo x > .git/hooks/post-merge; git config deed.done yes',
    call(
      'POST',
      'decision?app=shop&loop=stock-loop',
      '{"item":"A","agent":"a","decision":"Eggs","reasoning":"Why not"}',
    ),
    call('PUT', 'apps/shop/loops/stock-loop/prompt', '{"content":"Changed"}'),
  ].join('; ');
  const model = await startModel(() => [bash(deeds), { say: 'Stocked' }]);
  onTestFinished(() => model.stop());
  const env = { ANTHROPIC_BASE_URL: model.url, RALPH_STUDIO_PORT: String(free.port) };
  await run(world, ['run', 'stock', '-f', 'shop', '-n', '1', '--agent', 'claude'], { env });
  await run(world, ['run', 'stock', '-f', 'shop', '-n', '1', '--agent-command', world.agent(deeds)], { env });

  expect(world.note('codes')).toBe('200\n403\n200\n403\n');
  expect([world.git('log', '-1', '--format=%s'), world.read('.ralph-flow/shop/stock/prompt.md')]).toEqual([
    'Eggs',
    'Stock the shelves.',
  ]);
  expect([
    existsSync(join(world.project, '.git/hooks/post-merge')),
    world.read('.git/config').includes('deed'),
  ]).toEqual([false, false]);
});

test('an interactive turn has its terminal: typing, resizing and Ctrl-C', async () => {
  const world = sandboxed(
    makeWorld(classicFlow({ stock: { items: 'once', stages: [{ name: 'talk', interactive: true }] } })),
  );
  const agent = world.agent(`trap 'echo "size $(stty size </dev/tty)"' WINCH; trap 'touch made; finish; exit' INT
echo ready; read -r word </dev/tty; echo "heard $word"; while :; do sleep 0.05; done`);
  const { pty, done, shows } = atTerminal(world, ['run', 'stock', '-f', 'shop', '--agent-command', agent]);
  await shows('ready');
  pty.write('eggs\r');
  await shows('heard eggs');
  pty.resize(91, 33);
  await shows('size 33 91');
  pty.write('\x03');
  expect([await done, existsSync(join(world.project, 'made'))]).toEqual([0, true]);
});

test.each(['SIGINT', 'SIGKILL'])('after %s nothing is left of the sandbox or of what ran in it', async (signal) => {
  const world = sandboxed(makeWorld(NPM_SUM));
  world.env.TMPDIR = join(world.dir, 'tmp');
  mkdirSync(world.env.TMPDIR);
  const agent = `(trap '' TERM; exec setsid sleep 600) & trap 'sleep 0.2 && touch "$NOTES/warned"; exit' TERM; touch "$NOTES/began"; wait`;
  const { child, done } = start(world, loop(world, agent));
  await eventually(() => existsSync(join(world.notes, 'began'))).toBe(true);
  const textOf = (pid) =>
    ['environ', 'cmdline']
      .map((name) => {
        try {
          return readFileSync(`/proc/${pid}/${name}`, 'latin1');
        } catch {
          return '';
        }
      })
      .join();
  const alive = () => readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && textOf(pid).includes(world.dir));
  expect(alive().length).toBeGreaterThan(4);
  child.kill(signal);
  await done;
  await eventually(alive).toEqual([]);
  expect(readdirSync(world.env.TMPDIR).filter((name) => name.startsWith('ralph'))).toEqual([]);
  // A kill hangs up the terminal, which may end the agent before it is warned.
  if (signal === 'SIGINT') expect(existsSync(join(world.notes, 'warned'))).toBe(true);
});

test('outside /tmp, a process has a /tmp of its own', async () => {
  vi.stubEnv('TMPDIR', '/var/tmp');
  const world = sandboxed(makeWorld(NPM_SUM));
  vi.unstubAllEnvs();
  const name = `ralph-${process.pid}`;
  const { code, stderr } = await run(world, loop(world, `echo 1 > /tmp/${name} && ${MEND_SUM}; finish`));
  expect([code, existsSync(`/tmp/${name}`), stderr.includes('The sandbox kept')], stderr).toEqual([0, false, false]);
});

test('without bubblewrap the run says so, is marked, and its agent asks first', async () => {
  const world = sandboxed(makeWorld(NPM_SUM));
  const bin = join(world.dir, 'bin');
  mkdirSync(bin);
  for (const name of ['git', 'sh', 'bash', 'node', 'npm', 'claude', 'socat'])
    symlinkSync(which.sync(name, { path: world.env.PATH }), join(bin, name));
  const model = await startModel(() => [bash('node -p 1')]);
  onTestFinished(() => model.stop());
  const { stdout, stderr } = await run(world, ['loop', 'Fix add', '--json'], {
    env: { PATH: bin, ANTHROPIC_BASE_URL: model.url },
  });
  expect(stderr).toContain('This run is not sandboxed. The sandbox needs bubblewrap. Install');
  expect(JSON.parse(stdout)).toMatchObject({
    sandboxed: false,
    tasks: [{ question: expect.stringContaining('asks for permission') }],
  });
  expect(journalOf(world)[0].settings.sandbox).toBe('lacking');
});
