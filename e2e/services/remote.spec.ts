import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { introduceClaude } from '../support/classic';
import { bash, claimDone, startModel, write } from '../support/model';
import { startSshd } from '../support/sshd';
import { NPM_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { button, region, runStatus, runTask, screenOf } from '../window/steps';

const SLOWLY = { timeout: 90_000 };

test('a run on another computer is taken over, outlasts a cut, is answered and is added here', async ({
  makeWorld,
  start,
}) => {
  test.setTimeout(300_000);
  const hang = `require('node:fs').writeFileSync(process.env.NOTES + '/hung', ''); setInterval(() => {}, 1000);`;
  const world = makeWorld({ ...NPM_SUM, 'test.js': `if (process.argv[2]) { ${hang} } else ${NPM_SUM['test.js']}` });
  let phase = 'alone';
  const model = await startModel((turn) => {
    if (phase === 'alone') return [bash('npm test -- hang')];
    if (phase === 'taken')
      return Array(3).fill({ say: turn.prompt.includes('Use a plus') ? 'A plus it is.' : 'I was waiting.' });
    if (phase === 'asking') return [write(turn.resultPath, '{"status":"question","question":"Which sign?"}')];
    return [bash(`echo 'exports.add = (a, b) => a + b;' > sum.js`), claimDone(turn, 'Mended')];
  });
  const server = await startSshd(world, { env: { ANTHROPIC_BASE_URL: model.url } });
  try {
    introduceClaude(server.there);
    world.write(
      { 'computers.json': JSON.stringify({ version: 1, computers: [{ name: 'Attic', host: server.alias }] }) },
      world.data,
    );
    const { page } = await start(world, { folder: world.project });
    await page.getByLabel('Run on').selectOption('Attic');
    await expectPresentable(page, BOTH_THEMES);
    await runTask(page);
    await expect(screenOf(page)).toContainText('npm test -- hang', SLOWLY);
    await expect(page.getByRole('list', { name: 'Progress' })).toContainText('Attic');

    server.cut();
    await expect(page.getByText('Attic has been out of reach since')).toBeVisible(SLOWLY);
    await expect(runStatus(page)).toContainText('Running');
    await expectPresentable(page, BOTH_THEMES);
    server.restore();
    await expect(page.getByText('Attic has been out of reach since')).toBeHidden(SLOWLY);

    await expect.poll(() => existsSync(join(server.there.notes, 'hung'))).toBe(true);
    phase = 'taken';
    await button(page, 'Take over').click();
    await expect(screenOf(page)).toContainText('Yes, I trust', SLOWLY);
    await button(page, 'Go to its terminal').click();
    await page.keyboard.press('ArrowDown');
    await expect(screenOf(page)).toContainText('❯ Yes, I trust');
    await page.keyboard.press('Enter');
    await expect(screenOf(page)).toContainText('I was waiting.', SLOWLY);
    await button(page, 'Go to its terminal').click();
    await page.keyboard.type('Use a plus');
    await expect(screenOf(page)).toContainText('Use a plus');
    await page.keyboard.press('Enter');
    await expect(screenOf(page)).toContainText('A plus it is.');

    phase = 'asking';
    await button(page, 'Hand back').click();
    await expect(region(page, 'Needs you')).toContainText('Which sign?', SLOWLY);
    phase = 'answered';
    await page.getByLabel('Your answer').fill('Plus');
    await button(page, 'Answer').click();
    await expect.poll(() => world.read('sum.js'), SLOWLY).toContain('a + b');
    await expect(runStatus(page)).toContainText('Done and verified', SLOWLY);
  } finally {
    await server.stop();
    await model.stop();
  }
});

test('a schedule is saved on another computer, and is paused from here', async ({ makeWorld, start }) => {
  test.setTimeout(180_000);
  const world = makeWorld(NPM_SUM);
  const server = await startSshd(world);
  try {
    const computers = [{ name: 'Attic', host: server.alias }];
    world.write({ 'computers.json': JSON.stringify({ version: 1, computers }) }, world.data);
    const { page } = await start(world, { folder: world.project });
    await page.getByRole('textbox', { name: 'What should be done?' }).fill('Update the dependencies');
    await button(page, 'Schedule…').click();
    await page.getByRole('dialog').getByLabel('Run on').selectOption('Attic');
    await expectPresentable(page, BOTH_THEMES);
    await button(page, 'Save the schedule').click();
    const card = page.getByRole('article', { name: 'Update the dependencies' });
    await expect(card).toContainText('It lives on Attic. Its runs start from “Start” on main', SLOWLY);
    await card.getByRole('button', { name: 'Pause' }).click();
    await expect(card).toContainText('Paused', SLOWLY);
    expect(existsSync(join(server.there.data, 'schedules'))).toBe(true);
  } finally {
    await server.stop();
  }
});
