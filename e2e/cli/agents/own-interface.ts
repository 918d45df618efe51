import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { classicFlow, firstWorktree } from '../../support/classic';
import { firstTurn, journalOf } from '../../support/cli';
import type { Move } from '../../support/model';
import type { World } from '../../support/world';
import { connect } from '../connect';
import { eventually } from '../fixtures';
import { atTerminal } from '../terminal';
import { type Cli, connected, turnsOf } from './contract';

interface Screens {
  /** A call of this command for which it asks permission. */
  guarded(command: string): Move;
  /** Words on the screen that asks. Enter accepts. */
  permission: string;
  /** The same for its first-run screen, if it has one. */
  setup?: string;
  /** Answers first-run screens that cannot be passed offline. */
  introduce?(world: World): void;
  /** Nothing tells us its tools or failures there. */
  isMute?: boolean;
}

export function testOwnInterface(cli: Cli, { guarded, permission, setup, introduce, isMute }: Screens) {
  test('a turn that is taken over shows its conversation there, and goes on in it when handed back', async () => {
    let phase = 'alone';
    const { world, model } = await connected(
      cli,
      (turn) => {
        // Twice, because the result of the tool that was cut off may be counted as a move.
        if (phase === 'back') return Array(2).fill(cli.write(turn.resultPath, '{"status":"done"}'));
        return phase === 'alone'
          ? [{ ...cli.shell('node wait.js'), say: 'Counting eggs' }]
          : Array(3).fill({ say: 'Yours' });
      },
      { 'wait.js': "require('fs').writeFileSync('waiting', ''); setInterval(() => {}, 1000);", 'package.json': '{}' },
    );
    introduce?.(world);
    const { projects, runs, sessions, stepIn } = connect(world);
    const { project } = world;
    await projects.configure({
      project,
      settings: { agents: [cli.agent], checks: { tests: 'test -e waiting', lint: '', build: '' }, allowAll: true },
    });
    const ref = { project, run: await runs.start({ project, task: 'Count the eggs' }) };
    await eventually(() => existsSync(join(firstWorktree(world), 'waiting'))).toBe(true);

    const session = firstTurn(world) + 1;
    phase = 'taken';
    await stepIn.takeOver({ ...ref, item: 'task-loop/task' });
    await eventually(() => journalOf(world).some((event) => event.type === 'turn-attended')).toBe(true);
    const screen = async () =>
      stripVTControlCharacters((await sessions.read({ ...ref, session, offset: 0 })).text).replace(/\s/g, '');
    if (setup) await eventually(screen).toMatch(new RegExp(`${setup.replace(/\W/g, '')}|wait.js`));
    await eventually(async () => {
      // Again and again, because Codex drops a key that comes as its first screen appears.
      if (setup) await sessions.type({ ...ref, session, keys: '\r' });
      return screen();
    }).toMatch(/Counttheeggs|wait\.js/);

    phase = 'back';
    await sessions.finish({ ...ref, session });
    await eventually(() => journalOf(world).at(-1).status).toBe('done');
    expect(JSON.stringify(model.requests.at(-1).messages).match(/Count the eggs/g).length).toBeGreaterThan(1);
  });

  test('in the sandbox its own interface runs a command unasked, and takes an answer', async () => {
    const { world } = await connected(
      cli,
      ({ prompt, resultPath }) => [
        cli.shell('touch made'),
        prompt.includes('On top') ? cli.write(resultPath, '{"status":"done"}') : { say: 'Where do eggs go?' },
      ],
      classicFlow({ stock: { items: 'once', stages: [{ name: 'talk', interactive: true, check: 'test -e made' }] } }),
    );
    introduce?.(world);
    const { pty, done, shows } = atTerminal(world, ['run', 'stock', '-f', 'shop', '--agent', cli.agent]);
    await shows('Where do eggs go?');
    pty.write('\x1b[200~On top\x1b[201~');
    await shows('On top');
    await eventually(() => pty.write('\r') ?? turnsOf(world).length, 300).toBe(1);
    expect(await done).toBe(0);
  });

  test('with no sandbox its own interface calls the person, takes their answers, and ends with the result or a refused key', async () => {
    let isRefused = false;
    const { world, model } = await connected(
      cli,
      ({ prompt, resultPath }) =>
        isRefused
          ? [{ status: 401 }]
          : [
              guarded('touch made'),
              prompt.includes('On top') ? cli.write(resultPath, '{"status":"done"}') : { say: 'Where do eggs go?' },
            ],
      classicFlow({
        stock: {
          prompt: '--Stock "$HOME" `shelves`',
          items: 'once',
          stages: [{ name: 'talk', interactive: true, check: 'test -e made' }],
        },
      }),
    );
    introduce?.(world);
    world.env.RALPH_STUDIO_SANDBOX = 'off';
    const args = ['run', 'stock', '-f', 'shop', '--agent', cli.agent];
    const { pty, done, shows } = atTerminal(world, args);
    const waitsAt = async (words: string, wait: string) => {
      await shows(words);
      await eventually(() => journalOf(world).findLast(({ type }) => type === 'turn-attended')?.wait).toBe(wait);
    };
    if (setup) {
      await waitsAt(setup, 'setup');
      pty.write('\r');
    }
    await waitsAt(permission, 'answer');
    expect(model.prompts[0]).toContain('--Stock "$HOME" `shelves`');
    expect(existsSync(join(world.project, 'made'))).toBe(false);
    pty.write('\r');
    await waitsAt('Where do eggs go?', 'answer');
    pty.write('\x1b[200~On top\x1b[201~');
    await shows('On top');
    // Some take an Enter that comes right after a paste for a part of it.
    await eventually(() => pty.write('\r') ?? model.requests.length, 300).toBeGreaterThan(2);

    expect(await done).toBe(0);
    expect(turnsOf(world)).toMatchObject([{ usage: { inputTokens: 4000, costUsd: expect.any(Number) } }]);
    if (isMute) return;
    expect(turnsOf(world)).toMatchObject([{ tools: { bash: 1, write: 1 } }]);

    isRefused = true;
    world.write({ '.ralph-flow/shop/stock/prompt.md': 'A long prompt. '.repeat(10_000) });
    expect(await atTerminal(world, args).done).toBe(3);
    expect(turnsOf(world)).toMatchObject([{ failure: { kind: 'signed-out' } }]);
    const copy = model.prompts.at(-1).match(/in the file (\S+\.md)/)?.[1];
    expect((copy ? readFileSync(copy, 'utf8') : model.prompts.at(-1)).length).toBeGreaterThan(150_000);
  });
}
