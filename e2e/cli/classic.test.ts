import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { classicFlow, introduceClaude, PHRASE, PROMISE, trackerOf } from '../support/classic';
import { journalOf, run, runFolders, start } from '../support/cli';
import { bash, startModel } from '../support/model';
import { isFull, sampled } from '../support/sweep';
import type { World } from '../support/world';
import { eventually, hasNote, leaveNote, makeWorld } from './fixtures';
import { atTerminal } from './terminal';

const TRACKER = trackerOf();
const STOCK = ['run', 'stock', '-f', 'shop'];
const stock = (world: World, body: string, ...flags: string[]) => [
  ...STOCK,
  '--agent-command',
  world.agent(body),
  ...flags,
];
const eventsOf = (world: World, type: string) => journalOf(world).filter((event) => event.type === type);
const tick = (shelf: string) => `sed -i.old 's/\\[ \\] ${shelf}.*/[x] ${shelf}/' ${TRACKER}`;

async function withModel(world: World, script) {
  const model = await startModel(script);
  onTestFinished(() => model.stop());
  world.env.ANTHROPIC_BASE_URL = model.url;
  return model;
}

test.each(
  sampled([
    ['the promise in the tracker', `echo 'Done: ${PROMISE}' >> ${TRACKER}`],
    ['the phrase on a line of its own', `printf '  ${PHRASE}\\r\\n' >> ${TRACKER}`],
    ['every box ticked', `printf -- '- [x] SHELF-1\\n- [X] SHELF-2\\n' >> ${TRACKER}`],
    ['the promise as the last words', `echo 'That was the last one. ${PROMISE}'`],
  ]),
)('%s completes a loop, even on its last iteration; talk of completion does not', async (_, complete) => {
  const world = makeWorld(classicFlow({ stock: { prompt: `Stock a shelf. With none left, say:\n\n${PROMISE}\n` } }));
  const agent = `case $RALPH_VISIT in
    1) echo 'We are far from ${PHRASE} so far, so no \`${PROMISE}\`.' >> ${TRACKER} ;;
    2) cat "$NOTES/prompt-agent-1-2" ;;
    3) echo 'Later I will say ${PROMISE}' ;;
    4) ${complete} ;;
  esac`;
  expect((await run(world, stock(world, agent, '-n', '4'))).code).toBe(0);
  expect(world.turns()).toHaveLength(4);
});

test('a loop that never completes ends after 30 iterations, and -n allows that many more', async () => {
  const world = makeWorld(classicFlow({ stock: {} }));
  expect((await run(world, stock(world, 'true'))).code).toBe(1);
  expect(world.turns()).toHaveLength(30);
  expect((await run(world, stock(world, 'true', '-n', '2'))).code).toBe(1);
  expect(world.turns()).toHaveLength(32);
});

test.each(sampled(['', 'exec ']))(
  'kill -INT $PPID is a normal end, whatever the exit code: "%sagent"',
  async (prefix) => {
    const world = makeWorld(classicFlow({ stock: {} }));
    const agent = world.agent(`[ $RALPH_VISIT = 3 ] && echo '${PHRASE}' >> ${TRACKER}; kill -INT $PPID; exit 7`);
    expect((await run(world, [...STOCK, '--agent-command', prefix + agent])).code).toBe(0);
    expect(eventsOf(world, 'turn-ended').map((turn) => turn.result?.status)).toEqual(Array(3).fill('continue'));
  },
);

test('loops run in order with their prompts as written, and a complete one launches no agent', async () => {
  const prompt = '--- {{APP_NAME}}: keep {{THIS}} and $& as they are\r\n';
  const files = classicFlow({
    sell: { order: 2 },
    buy: { order: 0, tracker: `\ufeff${PHRASE}\r\n` },
    stock: { order: 1, prompt },
  });
  const world = makeWorld(files);
  const agent = world.agent(`cp "$NOTES/prompt-agent-1-1" "$NOTES/$RALPHFLOW_LOOP"
    echo "$RALPHFLOW_APP $RALPHFLOW_LOOP $PWD" >> "$NOTES/order"
    echo '${PROMISE}' >> ".ralph-flow/shop/\${RALPHFLOW_LOOP%-loop}/tracker.md"`);
  const e2e = ['e2e', '-f', 'shop', '--agent-command', agent];
  expect((await run(world, e2e)).code).toBe(0);
  expect(world.note('order')).toBe(`shop stock-loop ${world.project}\nshop sell-loop ${world.project}\n`);
  expect(world.note('stock-loop')).toBe(prompt.replace('{{APP_NAME}}', 'shop'));
  expect(world.git('status', '--porcelain')).toBe(` M ${trackerOf('sell')}\n M ${TRACKER}`);

  expect((await run(world, e2e)).code).toBe(0);
  expect(world.turns()).toHaveLength(2);
});

test('agents get their names, no more start than there are tasks, and one with nothing to claim is parked', async () => {
  const world = makeWorld(
    classicFlow({
      stock: {
        prompt: 'You are %WHO%.',
        tracker: '- [ ] SHELF-1 {agent: agent-1, status: in_progress}\n- [ ] SHELF-2 {status: blocked}\n',
        multi_agent: { enabled: true, max_agents: 4, strategy: 'parallel', agent_placeholder: '%WHO%' },
      },
    }),
  );
  const agent = `case $RALPH_ITEM-$RALPH_VISIT in
    agent-1-1) echo '- heartbeat: 1' >> ${TRACKER}; await_note go ;;
    agent-1-2) await_note unblock; sed -i.old 's/blocked/pending/' ${TRACKER}; await_note claimed; ${tick('SHELF-1')} ;;
    agent-2-2) ${tick('SHELF-2')}; touch "$NOTES/claimed" ;;
  esac`;
  const { done } = start(world, stock(world, agent));
  await eventually(
    () => runFolders(world).length && hasNote(world, 'turns') && eventsOf(world, 'turn-ended').length,
  ).toBe(1);
  leaveNote(world, 'go');
  await eventually(() => hasNote(world, 'prompt-agent-1-2')).toBe(true);
  leaveNote(world, 'unblock');

  expect((await done).code).toBe(0);
  const started = eventsOf(world, 'step-started').map((event) => event.item.split('/')[1]);
  expect(started).toEqual(['agent-1', 'agent-2', 'agent-1', 'agent-2']);
  expect(world.note('prompt-agent-2-1')).toBe('You are agent-2.');
});

test('Claude Code gets the model and arguments, ends its turn by kill -INT, and completes by its last message', async () => {
  const claude_args = ['--append-system-prompt', 'Mind the eggs'];
  const world = makeWorld(classicFlow({ stock: { model: 'claude-haiku-4-5', claude_args } }));
  const model = await withModel(world, () =>
    model.prompts.length < 2 ? [bash('kill -INT $PPID')] : [{ say: `Nothing is left.\n\n${PROMISE}` }],
  );
  expect((await run(world, STOCK)).code).toBe(0);
  expect(eventsOf(world, 'turn-ended')).toMatchObject([
    { result: { status: 'continue' }, usage: { inputTokens: 1000 } },
    { result: { status: 'done' } },
  ]);
  expect(model.requests.at(-1)).toMatchObject({ model: 'claude-haiku-4-5' });
  expect(JSON.stringify(model.requests.at(-1))).toContain('Mind the eggs');

  expect((await run(world, [...STOCK, '-m', 'claude-sonnet-4-5'])).code).toBe(0);
  expect(model.requests.at(-1)).toMatchObject({ model: 'claude-sonnet-4-5' });
});

test.runIf(isFull)("a flow's file can give up full permissions, but only the person can grant them", async () => {
  const claude_args = ['--allowedTools', 'Bash', 'Edit', '--permission-mode=dontAsk', '--dangerously-skip-permissions'];
  const world = makeWorld(
    classicFlow({ stock: { skip_permissions: true, claude_args }, sell: { skip_permissions: false } }),
  );
  await withModel(world, () => [bash(`node -e "require('fs').appendFileSync('${TRACKER}', '${PHRASE}')"`)]);

  const refused = await run(world, STOCK);
  expect(refused.code).toBe(3);
  expect(refused.stdout).toContain(
    'skip_permissions, --allowedTools, --permission-mode, --dangerously-skip-permissions',
  );
  expect((await run(world, ['run', 'sell', '-f', 'shop', '--allow-all'])).code).toBe(3);
  expect(world.read(TRACKER)).not.toContain(PHRASE);
  expect((await run(world, [...STOCK, '--allow-all'])).code).toBe(0);
});

test('on a terminal a command takes typing and its size, its limits wait with it, and keys finish and stop', async () => {
  const world = makeWorld(classicFlow({ stock: {} }));
  const agent = `exec </dev/tty; stty -echo; printf 'Turn %s, password?\\a' $RALPH_VISIT; read -r word
    echo "$word $(stty size)" > "$NOTES/typed"; printf 'Thanks\\a'; read -r word`;
  const { pty, done, shows } = atTerminal(world, stock(world, agent, '--idle-timeout', '3s', '--timeout', '3s'));
  await shows('Turn 1, password?');
  pty.resize(70, 20);
  // Outlasting both limits is the point.
  await new Promise((resolve) => setTimeout(resolve, 3500));
  pty.write('sésame\r');
  await shows('Thanks');
  pty.write('\x1d');
  await shows('Turn 2, password?');
  pty.write('\x1c');

  expect(await done).toBe(1);
  expect(world.note('typed')).toBe('sésame 20 70\n');
  expect(eventsOf(world, 'turn-ended')).toMatchObject([{ result: { status: 'continue' } }]);
  const cast = readFileSync(join(runFolders(world)[0], 'sessions', '1', 'terminal.cast'), 'utf8');
  expect(cast).toContain('"r","70x20"');
  expect(cast).not.toContain('sésame');
});

test("on a terminal Claude Code's own interface runs, and a question does not end its turn", async () => {
  const world = makeWorld(classicFlow({ stock: { tracker: '- [ ] SHELF-1\n- [ ] SHELF-2\n' } }));
  introduceClaude(world);
  const model = await withModel(world, ({ prompt }) => {
    if (model.prompts.length === 1) return [bash('kill -INT $PPID')];
    if (model.prompts.length > 2) return [{ say: PROMISE }];
    return [bash(tick('SHELF-1')), { say: prompt.includes('On top') ? 'Put there.' : 'Where do the eggs go?' }];
  });
  const { pty, done, shows } = atTerminal(world, [...STOCK, '--allow-all']);
  await shows('eggs');
  await eventually(() => journalOf(world).at(-1).wait).toBe('answer');
  pty.write('\x1b[200~On top\x1b[201~');
  await shows('On top');
  pty.write('\r');

  expect(await done).toBe(0);
  expect(eventsOf(world, 'turn-ended')).toMatchObject([
    { result: { status: 'continue' }, usage: { inputTokens: 1000 } },
    { result: { status: 'continue' }, usage: { inputTokens: 3000 } },
    { result: { status: 'done' } },
  ]);
  expect(existsSync(join(runFolders(world)[0], 'sessions', '2', 'events'))).toBe(false);
});

test.runIf(isFull)(
  'declining to trust the folder is not asked again, and a refused key falls back along the chain',
  async () => {
    const world = makeWorld(classicFlow({ stock: {} }));
    introduceClaude(world, { trusted: false });
    await withModel(world, () => [{ status: 401 }]);
    const { pty, done, shows } = atTerminal(world, STOCK);
    await shows('confirm');
    await eventually(() => journalOf(world).at(-1).wait).toBe('setup');
    pty.write('\r');
    expect(await done).toBe(3);

    introduceClaude(world);
    world.env.CLAUDE_CODE_MAX_RETRIES = '0';
    expect(await atTerminal(world, stock(world, `echo '${PROMISE}'`, '--agent', 'claude')).done).toBe(0);
    expect(eventsOf(world, 'turn-ended').map((turn) => turn.failure?.kind)).toEqual([
      'missing',
      'signed-out',
      undefined,
    ]);
  },
);

test("finishing a stage's turn stands for the agent's word, and not for its check", async () => {
  const world = makeWorld(
    classicFlow({ stock: { items: 'once', stages: [{ name: 'talk', interactive: true, check: 'test -e made' }] } }),
  );
  const agent = `[ $RALPH_VISIT = 2 ] && touch made; echo "Try $RALPH_VISIT, $RALPH_INTERACTIVE"; sleep 600`;
  const { pty, done, shows } = atTerminal(world, stock(world, agent));
  for (const visit of [1, 2]) {
    await shows(`Try ${visit}, 1`);
    pty.write('\x1d');
  }
  expect(await done).toBe(0);
  expect(eventsOf(world, 'check-ended').map((check) => check.exitCode)).toEqual([1, 1, 0]);
});
