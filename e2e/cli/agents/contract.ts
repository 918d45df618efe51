// What every agent has to do, tried with its real CLI against the scripted model.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { adapterOf } from '../../../src/main/agents/registry';
import { firstTurn, journalOf, run, runFolders } from '../../support/cli';
import { type Move, startModel, type Turn } from '../../support/model';
import { sandboxed } from '../../support/sandbox';
import { NPM_SUM, type World } from '../../support/world';
import { connect } from '../connect';
import { MEND_SUM, makeWorld } from '../fixtures';

export interface Cli {
  /** As it is written in a chain. */
  agent: string;
  /** Points it at the model server, through the world's environment and home folder. */
  connect(world: World, url: string): void;
  /** Takes away the credentials that `connect` gave. */
  signOut(world: World): void;
  shell(command: string): Move;
  /** Creates or replaces a file, as its model would. The path is absolute, or starts from where it works. */
  write(path: string, content: string): Move;
  /** The tool counts for two `write`s of new files and one `shell`. */
  tools: object;
  /** Whether its cost is its own figure, or comes from the table of prices. */
  reportsCost: boolean;
  /** How its provider says that the money has run out. */
  noCredit?: Move;
  /** Its command line, if it is driven through the Agent Client Protocol. */
  command?: string;
  /** It passes on the `Retry-After` of a 429. */
  reportsReset: boolean;
  /** What becomes of a command that is no check and writes outside the project, without `--allow-all`. */
  otherCommands: 'asked' | 'refused' | 'run';
}

const HOUR = 3600;
const ALARM = '429 rate limit exceeded; 401 Unauthorized';
const NO_CREDIT = {
  status: 400,
  error: { type: 'invalid_request_error', message: 'Your credit balance is too low to access the Anthropic API.' },
};
const LOOP = ['loop', 'Fix add', '--max-iterations', '1', '--json'];
const FLOW = {
  '.ralph-flow/mend/ralphflow.yaml': `name: mend
loops:
  fix-loop:
    prompt: prompt.md
    items: bugs.md
    multi_agent: { enabled: true, max_agents: 2 }
    stages: [{ name: fix, resume: true, check: tests, commit: true }]
`,
  '.ralph-flow/mend/prompt.md': 'Mend this.\n',
  '.ralph-flow/mend/bugs.md': '- [ ] 1: Fix add\n',
  'test.js': `console.log('${ALARM} in', process.cwd());\n${NPM_SUM['test.js']}`,
};

export const turnsOf = (world: World) => journalOf(world).filter((event) => event.type === 'turn-ended');

/** Its runs are in the sandbox, unless they are given `--no-sandbox`. */
export async function connected(cli: Cli, script: (turn: Turn) => Move[], files = {}) {
  const world = sandboxed(makeWorld({ ...NPM_SUM, ...files }));
  const model = await startModel(script);
  onTestFinished(() => model.stop());
  cli.connect(world, model.url);
  return { world, model };
}

/** What the terminal of the last run's first turn showed. */
export function storyOf(world: World) {
  const cast = readFileSync(
    join(runFolders(world).at(-1), 'sessions', String(firstTurn(world)), 'terminal.cast'),
    'utf8',
  );
  const frames = cast.trim().split('\n').slice(1);
  return stripVTControlCharacters(frames.map((frame) => JSON.parse(frame)[2]).join(''));
}

function filesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => join(file.parentPath, file.name)).map((path) => [path, readFileSync(path, 'utf8')]);
}

export function testContract(cli: Cli) {
  const agent = ['--agent', cli.agent, ...(cli.command ? ['--agent-command', cli.command] : [])];
  const claimDone = (turn: Turn) => cli.write(turn.resultPath, '{"status":"done","summary":"Mended"}');
  const expectReadiness = async (world: World, status: string) => {
    if (!cli.command) expect((await adapterOf(cli.agent).readiness(world.env)).status).toBe(status);
  };

  test('in a worktree, in the sandbox, it edits, runs the checks, resumes, and is charged once', async () => {
    const { world, model } = await connected(
      cli,
      (turn) => [
        turn.prompt.includes('should be 5')
          ? cli.write('sum.js', 'exports.add = (a, b) => a + b;\n')
          : cli.write('idea.txt', 'Perhaps the operator\n'),
        { ...cli.shell('npm test'), say: 'Now for the tests.' },
        claimDone(turn),
        { say: `API Error: ${ALARM}` },
      ],
      FLOW,
    );
    // CCS fills in its own config whenever it starts.
    const settings = filesIn(world.env.HOME).filter(([path]) => !path.endsWith('.ccs/config.yaml'));
    const { code, output } = await run(world, ['run', 'fix', '-f', 'mend', ...agent]);
    expect(code, output).toBe(0);
    for (const [path, text] of settings) expect(readFileSync(path, 'utf8'), path).toBe(text);
    expect(world.git('show', 'HEAD:sum.js')).toContain('a + b');

    const turns = turnsOf(world);
    expect(turns.map((turn) => turn.failure)).toEqual([undefined, undefined]);
    expect(JSON.stringify(model.requests.at(-1))).toContain('Perhaps the operator');
    for (const { usage } of turns) expect(usage).toMatchObject({ inputTokens: 4000, outputTokens: 200 });
    const [first, second] = turns.map((turn) => turn.usage.costUsd);
    expect(second / first).toBeCloseTo(1);
    expect(output.includes('(estimate)')).toBe(!cli.reportsCost);
    expect(turns[0].tools).toEqual(cli.tools);

    expect(output).not.toContain('The sandbox kept');
    const story = storyOf(world);
    expect(story).toMatch(/idea\.txt.*Now for the tests\..*npm test.*401 Unauthorized in \/.*API Error/s);
    expect(story).not.toContain(`Unauthorized in ${world.project}\r`);
    expect(story).not.toContain('"type"');
  });

  test('at a limit, the next agent takes over at once, and no try is used', async () => {
    const { world, model } = await connected(cli, () => [{ status: 429, retryAfter: HOUR }]);
    const commandAgents = { next: world.agent(`${MEND_SUM}; finish`) };
    await connect(world).projects.configure({ project: world.project, settings: { commandAgents } });
    const { code, output } = await run(world, [...LOOP, ...agent, '--agent', `${cli.agent},command/next`]);
    expect(code, output).toBe(0);
    const [{ failure, at }, ...rest] = turnsOf(world);
    expect([failure.kind, rest.length]).toEqual(['limited', 1]);
    if (cli.reportsReset) expect((failure.resetsAt - at) / 1000 / HOUR).toBeCloseTo(1, 1);
    expect(model.requests.length).toBeLessThan(5);
  });

  test('with a refused key, or none, the person is asked at once', async () => {
    const { world, model } = await connected(cli, () => [{ status: 401 }]);
    await expectReadiness(world, 'ready');
    expect((await run(world, [...LOOP, ...agent])).code).toBe(3);
    expect(model.requests.length).toBeLessThan(5);

    cli.signOut(world);
    await expectReadiness(world, 'signed-out');
    const { code, output } = await run(world, ['resume', '--answer', 'Try again']);
    expect(code, output).toBe(3);
    expect(turnsOf(world).map((turn) => turn.failure.kind)).toEqual(['signed-out', 'signed-out']);
  });

  test('with no credit, the person is asked at once, and nothing is waited for', async () => {
    const { world, model } = await connected(cli, () => [cli.noCredit ?? NO_CREDIT]);
    const { code, stdout } = await run(world, [...LOOP, ...agent]);
    expect([code, turnsOf(world).map((turn) => turn.failure.kind)], stdout).toEqual([3, ['unpaid']]);
    expect(JSON.parse(stdout).tasks[0].question).toContain('no credit left');
    expect(model.requests.length).toBeLessThan(3);
  });

  test("the prompt arrives as written, and with no sandbox the project's tools run with any arguments", async () => {
    const task = 'Fix add for a@sum.js: see @sum.js,@test and "@types/node" !{touch no} @{sum.js}';
    const { world, model } = await connected(
      cli,
      (turn) => [cli.shell('node --test --test-name-pattern=mends mend.js'), claimDone(turn)],
      { 'mend.js': "require('fs').writeFileSync('sum.js', 'exports.add = (a, b) => a + b;');\n" },
    );
    const { code, output } = await run(world, ['loop', task, '--max-iterations', '1', '--no-sandbox', ...agent]);
    expect(code, output).toBe(0);
    expect(JSON.stringify(model.requests[0].messages)).toContain(JSON.stringify(task).slice(1, -1));
    expect(JSON.stringify(model.requests[0].messages)).not.toContain('referenced files');
  });

  test(`with no sandbox another command is ${cli.otherCommands} by default, and runs with --allow-all`, async () => {
    const command = `node -e "require('fs').appendFileSync(process.env.HOME + '/ran', [1, 2].join())" && ${MEND_SUM}`;
    const { world } = await connected(cli, (turn) =>
      isTrusted || turn.prompt.includes('Allowed now') ? [cli.shell(command), claimDone(turn)] : [cli.shell(command)],
    );
    world.env.RALPH_STUDIO_SANDBOX = 'off';
    const ran = join(world.env.HOME, 'ran');
    let isTrusted = cli.otherCommands !== 'asked';
    const { code, stdout } = await run(world, [...LOOP, ...agent]);
    expect([code, existsSync(ran)], stdout).toEqual(
      { asked: [3, false], refused: [1, false], run: [0, true] }[cli.otherCommands],
    );
    if (cli.otherCommands === 'asked') {
      expect(JSON.parse(stdout).tasks[0].question).toMatch(/asks for permission to use .*appendFileSync/);
      expect((await run(world, ['resume', '--answer', 'Go ahead'])).code).toBe(0);
    }

    isTrusted = true;
    world.git('reset', '-q', '--hard', world.git('rev-list', '--max-parents=0', 'HEAD'));
    expect((await run(world, [...LOOP, ...agent, '--allow-all'])).code).toBe(0);
    expect(readFileSync(ran, 'utf8')).toBe(cli.otherCommands === 'refused' ? '1,2' : '1,21,2');
  });

  test("a run's budget is overshot by one request at most, and the cost rises as they are made", async () => {
    const { world, model } = await connected(cli, () =>
      Array.from({ length: 60 }, (_, at) => cli.shell(`sleep 0.2; echo ${at}`)),
    );
    const { code, stdout } = await run(world, [...LOOP, ...agent, '--allow-all', '--run-budget', '0.012']);
    expect(code, stdout).toBe(1);
    const [{ failure, usage }, ...others] = turnsOf(world);
    expect([failure.kind, others, usage.inputTokens]).toEqual(['over-budget', [], 1000 * model.requests.length]);
    const each = usage.costUsd / model.requests.length;
    expect(model.requests.length).toBe(Math.ceil(0.012 / each));
    const costs = journalOf(world).flatMap((event) => (event.type === 'turn-metered' ? event.usage.costUsd : []));
    expect(costs[0]).toBeCloseTo(each, 6);
  });
}
