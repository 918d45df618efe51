import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { classicFlow, introduceClaude } from '../support/classic';
import { journalOf, runFolders } from '../support/cli';
import { bash, claimDone, startModel } from '../support/model';
import { NPM_SUM, type World } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, release, runStatus, screenOf } from './steps';

const LONG_PROMPT = `--version is not a flag here.\n${'Mind "quotes", $HOME and 日本語.\n'.repeat(6000)}Make add() add.`;
const TALK_FLOW = `name: shop
loops:
  talk-loop:
    prompt: prompt.md
    items: once
    stages: [{ name: talk, interactive: true, check: tests, commit: true }]
`;

const castOf = (world: World) => readFileSync(join(runFolders(world)[0], 'sessions', '1', 'terminal.cast'), 'utf8');
const sizesOf = (world: World) =>
  [...castOf(world).matchAll(/"r","(\d+)x(\d+)"/g)].map(([, cols, rows]) => `${rows} ${cols}`);

async function runFlow(page: Page) {
  await openTab(page, 'shop');
  await button(page, 'Run all').click();
}

test('the person talks with Claude Code in its own interface, and the turn ends when its work does', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    ...NPM_SUM,
    '.ralph-flow/shop/ralphflow.yaml': TALK_FLOW,
    '.ralph-flow/shop/prompt.md': LONG_PROMPT,
  });
  introduceClaude(world, { trusted: false });
  const model = await startModel((turn) =>
    turn.prompt.includes('Plus, s’il vous plaît')
      ? [bash(`node -e 0 && ${FIX_SUM}`), claimDone(turn, 'add() now adds')]
      : [{ say: 'Which operator should it use?' }],
  );
  world.env.ANTHROPIC_BASE_URL = model.url;
  try {
    const { page, electron, resize } = await start(world, { folder: world.project });
    await runFlow(page);
    await button(page, 'Allow and run').click();

    await expect(region(page, 'Needs you')).toContainText('to trust this folder');
    await expect(screenOf(page)).toContainText('Yes, I trust this folder');
    await expect(screenOf(page)).toContainText(join(world.data, 'projects'));
    await button(page, 'Go to its terminal').click();
    await expect(page.getByLabel('Type to the agent')).toBeFocused();
    await page.keyboard.press('ArrowDown');
    await expect(screenOf(page)).toContainText('❯ Yes, I trust');
    await page.keyboard.press('Enter');

    await expect(region(page, 'Needs you')).toContainText('waiting for you in its terminal');
    await expect(runStatus(page)).toHaveText('Needs you');
    expect(model.prompts[0].includes(LONG_PROMPT)).toBe(true);

    await resize(1024, 680);
    await page.reload();
    await expect(screenOf(page)).toContainText('Which operator should it use?');
    await expectPresentable(page);
    await screenOf(page).click({ force: true });
    await page.keyboard.type('Plus, ');
    await electron.evaluate(({ clipboard }) => clipboard.writeText('s’il vous plaît'));
    await page.keyboard.press('ControlOrMeta+V');
    await expect(screenOf(page)).toContainText('Plus, s’il vous plaît');
    await page.keyboard.press('Enter');

    await expect(screenOf(page)).toContainText('1. Yes');
    await expect.poll(() => journalOf(world).filter((event) => event.wait === 'answer')).toHaveLength(2);
    await page.keyboard.press('Enter');
    await expect(runStatus(page)).toHaveText('Done and verified');

    const turns = journalOf(world).filter((event) => event.type === 'turn-ended');
    expect(turns).toMatchObject([{ usage: { outputTokens: 200 }, tools: { bash: 1, write: 1 } }]);
    expect(turns[0].usage.costUsd).toBeGreaterThan(0);
    await expect(button(page, 'Finish')).toHaveCount(0);
  } finally {
    await model.stop();
  }
});

test('a command gets one answer to a query, its screen survives a flood and a reload, and Finish ends its turn', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(classicFlow({ stock: { tracker: '- [ ] SHELF-1\n' } }));
  const { page, resize } = await start(world, { folder: world.project });
  const agent = world.agent(String.raw`exec </dev/tty; stty -echo -icanon
    printf '\033[?2004h\033[c\033[2J\033[HHeadline'; await_note go; printf '\033[3;6r\033[3H'
    yes 'A long line of output that goes on and on' | head -n 40000; printf '\033[r\033[7HName?\a'
    IFS= read -r line; printf '%s|%s' "$line" "$(stty size)" > "$NOTES/typed"
    echo '- [x] SHELF-1' > .ralph-flow/shop/stock/tracker.md; echo Thanks; sleep 600`);
  await chooseCommandAgent(page, agent);
  await runFlow(page);
  await expect(screenOf(page)).toContainText('Headline');
  await expect.poll(() => sizesOf(world).length).toBeGreaterThan(0);
  const wide = sizesOf(world).at(-1);
  release(world);
  await expect(runStatus(page)).toHaveText('Needs you');

  await page.reload();
  await expect(screenOf(page)).toContainText(/^Headline.*Name\?/);
  await resize(1024, 680);
  await expect.poll(() => sizesOf(world).at(-1)).not.toBe(wide);
  await screenOf(page).click({ force: true });
  await page.keyboard.type('secret\n');
  await expect(runStatus(page)).toHaveText('Running');
  await expect(screenOf(page)).toContainText('Thanks');
  const [typed, size] = world.note('typed').split('|');
  expect(typed).toBe('\x1b[?1;2csecret');
  expect(sizesOf(world)).toContain(size);
  expect(size).not.toBe(wide);
  expect(castOf(world).includes('secret')).toBe(false);

  await page.keyboard.press('F6');
  await expect(button(page, 'Finish')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(runStatus(page)).toHaveText('Done, not verified');
  expect(world.turns()).toHaveLength(1);
});
