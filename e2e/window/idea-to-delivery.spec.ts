import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { emptyAccount } from '../support/empty-account';
import { bash, claimDone, startModel, write } from '../support/model';
import { expect, test } from './fixtures';
import { expectPlainWords } from './plain-words';
import { previewedPage } from './previewed';
import { button, region, runStatus, taskBox } from './steps';

const REQUEST = 'A page for my tea shop, with what we sell and when we are open';
const PLAN = [
  { title: 'Make the front page', text: 'Greet the customers.', needs: [] },
  { title: 'Make the menu', text: 'List each tea.', needs: [] },
];
const PAGE = '<h1>Hello</h1>\n<a href="menu.html">Menu</a>\n';
const COMMENT = 'Say Welcome instead';

/** Neither ends until the other has begun. */
const meet = (own, other) => bash(`touch "$NOTES/${own}"; until [ -e "$NOTES/${other}" ]; do sleep 0.1; done`);

function script(turn) {
  const { prompt, resultPath } = turn;
  if (prompt.includes(COMMENT))
    return [bash('sed -i s/Hello/Welcome/ index.html'), claimDone(turn, 'The page says Welcome now.')];
  if (prompt.includes(PLAN[0].text))
    return [meet('front', 'menu'), write('index.html', PAGE), claimDone(turn, 'The front page greets people.')];
  if (prompt.includes(PLAN[1].text))
    return [meet('menu', 'front'), write('menu.html', '<p>Oolong</p>\n'), claimDone(turn, 'The menu lists the teas.')];
  return [write(resultPath, JSON.stringify({ status: 'done', items: PLAN }))];
}

test('from an empty account to delivered work, by mouse and in plain words', async ({ makeWorld, start }) => {
  test.slow();
  const world = makeWorld({}, { git: false });
  const model = await startModel(script);
  const env = { PATH: emptyAccount(world), ANTHROPIC_BASE_URL: model.url, RALPH_STUDIO_SANDBOX: 'on' };
  const app = await start(world, { env });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const project = join(world.env.HOME, 'Projects', 'Tea shop');
  /** Reads the screen, and then clicks. */
  const press = async (name: string) => {
    await expect(button(page, name)).toBeEnabled({ timeout: 90_000 });
    await expectPlainWords(page);
    await button(page, name).click();
  };
  /** The keyboard is only for the person's own words. */
  const say = async (field, text: string) => {
    await field.click();
    await page.keyboard.insertText(text);
  };

  await press('New project');
  await say(dialog.getByLabel('Name'), 'Tea shop');
  await press('Create project');
  await expect(taskBox(page)).toBeVisible();
  await press('Install');
  await press('Install now');
  await expect(dialog).toContainText('Claude Code is installed.');
  await press('Done');

  await say(taskBox(page), REQUEST);
  await press('Plan it for me');
  await expect(region(page, 'Graph')).toContainText(/front page.*menu/s, { timeout: 90_000 });
  await page.getByLabel('Where the work goes').selectOption('branch');
  await press('Run');
  await expect(page.getByRole('heading', { name: REQUEST, level: 1 })).toBeVisible();
  await expect(region(page, 'Terminal of agent-2')).toBeVisible();
  await expectPlainWords(page);
  await expect(runStatus(page)).toContainText('Done', { timeout: 90_000 });

  await press('Review');
  await expect(page.getByRole('article', { name: /front page/ })).toContainText(/Greet the customers.*greets people/s);
  const first = await previewedPage(app, () => press('Preview'));
  await expect(first.getByRole('heading')).toHaveText('Hello');
  await first.getByRole('link', { name: 'Menu' }).click();
  await expect(first.locator('body')).toHaveText('Oolong');

  await press('Comment on index.html, line 1');
  await say(page.getByRole('textbox', { name: 'Your comment on index.html, line 1' }), COMMENT);
  await press('Ask for changes');
  await press('Send to the agent');
  await expect(page.getByRole('list', { name: 'Progress' })).toContainText('3/3 tasks', { timeout: 90_000 });
  expect(first.isClosed()).toBe(true);
  expect(model.prompts.at(-1)).toContain(PLAN[0].text);

  await press('Review');
  const second = await previewedPage(app, () => press('Preview'));
  await expect(second.getByRole('heading')).toHaveText('Welcome');
  expect(existsSync(join(project, 'index.html'))).toBe(false);

  await press('Add to my project');
  await expect(button(page, 'Undo this run')).toBeVisible({ timeout: 90_000 });
  await expectPlainWords(page);
  expect(readFileSync(join(project, 'index.html'), 'utf8')).toBe(PAGE.replace('Hello', 'Welcome'));
  expect(world.git('-C', project, 'ls-files')).toBe('README.md\nindex.html\nmenu.html');
  expect(world.git('-C', project, 'status', '--porcelain')).toBe('');
  await model.stop();
});
