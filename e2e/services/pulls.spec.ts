import type { Page } from '@playwright/test';
import * as cli from '../support/cli';
import { startGitea } from '../support/gitea';
import { BROKEN_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { expectPlainWords } from '../window/plain-words';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, release, runStatus, runTask } from '../window/steps';

const AGENT = `case "$RALPH_ITEM" in
  task) ${FIX_SUM}; finish 'add() adds its two numbers' ;;
  *-1) await_note mend; echo '// Adds two numbers.' >> sum.js; finish 'Added the comment that the linter asks for' ;;
  *) echo '// Either may be negative.' >> sum.js; finish 'Said that negative numbers work too' ;;
esac`;

const TASKS = `tasks:
  - { id: greet, title: Greet the customer by name }
  - { id: notes, title: Describe the greeting, depends_on: [greet] }
  - { id: basket, title: Show the number of things in the basket }
`;

let gitea: Awaited<ReturnType<typeof startGitea>>;
test.beforeEach(async () => {
  gitea = await startGitea();
});
test.afterEach(() => gitea?.stop());

async function expectReadable(page: Page) {
  await expectPlainWords(page);
  await expectPresentable(page, BOTH_THEMES);
}

test('a finished run becomes a pull request, which is mended, held up and merged', async ({ makeWorld, start }) => {
  test.setTimeout(300_000);
  const world = makeWorld(BROKEN_SUM);
  const repo = await gitea.host(world);
  const { page, desktop } = await start(world, { folder: world.project, env: { GITEA_TOKEN: '' } });
  const card = page.getByRole('article', { name: 'Pull request: Make add() add' });
  const standing = card.getByRole('status', { name: 'Where it stands' });
  const lookUntil = (words: string) =>
    expect(async () => {
      // The button goes once the pull request is merged.
      await card
        .getByRole('button', { name: 'Look now' })
        .click({ timeout: 2000 })
        .catch(() => undefined);
      await expect(standing).toHaveText(words, { timeout: 2000 });
    }).toPass({ timeout: 45_000 });
  const report = async (state: string, description = '') => {
    // Gitea's own word for the newest commit follows a push a moment late.
    const commit = repo.git('rev-parse', (await repo.api('GET', '/pulls/1')).head.ref);
    await repo.api('POST', `/statuses/${commit}`, { context: 'lint', state, description });
  };

  await chooseCommandAgent(page, world.agent(AGENT));
  const delivery = page.getByRole('combobox', { name: 'Where the work goes' });
  await delivery.selectOption('Open a pull request');
  await expect(region(page, 'What will run')).toContainText('You are not signed in there');
  await runTask(page);
  await expect(page.getByRole('alert')).toContainText(/sign(ed)? in/i);
  await expect(button(page, 'Sign in')).toBeVisible();
  await expectReadable(page);
  await openTab(page, 'Settings');
  await page.getByLabel('Rounds of mending').selectOption('Up to 1 round');
  await expectReadable(page);
  await openTab(page, 'Flows');
  await button(page, 'Schedule…').click();
  await expect(page.getByRole('dialog').getByLabel('Merge when its checks pass')).not.toBeChecked();
  await expectReadable(page);
  await button(page, 'Cancel').click();
  await button(page, 'Options').click();
  await expectReadable(page);
  await page.getByRole('dialog').getByLabel('Where the work goes').selectOption('Keep it apart until I have looked');
  await button(page, 'Done').click();
  await expect(region(page, 'What will run')).toContainText('For this task only');
  await runTask(page);
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(region(page, 'Kept apart')).toBeVisible();

  await button(page, 'Review').click();
  await button(page, 'Open a pull request').click();
  await expect(page.getByRole('dialog')).toContainText(`To owner/${repo.name}`);
  await expect(button(page, 'Open it')).toBeDisabled();
  await expect(page.getByLabel('Merge when its checks pass')).not.toBeChecked();
  await expectReadable(page);
  await button(page, 'Sign in').click();
  await page.getByLabel('Token', { exact: true }).fill(gitea.tokens.owner);
  await page.keyboard.press('Enter');
  await button(page, 'Open it').click();
  await card.getByRole('button', { name: 'Pull request #1' }).click();
  await expect.poll(desktop.openedLinks).toEqual([`${gitea.url}/owner/${repo.name}/pulls/1`]);
  await expect(card).toContainText('Proven: the checks pass');
  const task = page.getByRole('article', { name: 'Make add() add', exact: true });
  await expect(task.getByRole('button', { name: 'Pull request #1' })).toBeVisible();
  await expect(task).toContainText('The work is in a pull request.');
  expect(world.read('sum.js')).toBe(BROKEN_SUM['sum.js']);
  await expectReadable(page);

  await task.getByRole('button', { name: 'Comment on this task' }).click();
  await page.getByLabel('Your comment on this task').fill('Not sent yet');
  await report('failure', 'sum.js: <b>add</b> has no comment');
  await lookUntil('Being mended');
  await region(page, 'Round 1').getByRole('button', { name: 'The check “lint” failed' }).click();
  await expect(region(page, 'Round 1')).toContainText('<b>add</b> has no comment');
  await expectReadable(page);
  await button(page, 'Terminals').click();
  await expect(standing).toHaveText('Being mended');
  await expectReadable(page);
  await button(page, 'Review').click();
  release(world, 'mend');
  await expect(region(page, 'Round 1')).toContainText(/, sent.*Added the comment that the linter asks for/);
  await expect(page.getByLabel('Your comment on this task')).toHaveValue('Not sent yet');

  const comments = [{ path: 'sum.js', new_position: 2, body: 'Does it take negative numbers? Please say so here.' }];
  await repo.api('POST', '/pulls/1/reviews', { event: 'COMMENT', comments }, 'writer');
  await lookUntil('Out of rounds for mending');
  await expect(card).toContainText('Nothing is lost.');
  await expectReadable(page);
  await button(page, 'Allow 1 more round').click();
  await expect(region(page, 'Round 2')).toContainText(/, sent.*writer commented on line 2 of sum.js:Does it take/);
  await expect(card).toContainText('2 of 2 rounds used');

  await report('pending');
  await lookUntil('Its checks are running');
  await button(page, 'Merge').click();
  await expectReadable(page);
  await button(page, 'Merge it').click();
  await button(page, 'Do not merge').click();
  await expect(button(page, 'Merge')).toBeVisible();
  await report('success');
  await lookUntil('Open, and its checks pass');
  await button(page, 'Stop watching').click();
  await expect(standing).toHaveText('No longer watched');
  await button(page, 'Watch it again').click();

  await repo.api('POST', '/branch_protections', { rule_name: 'main', required_approvals: 1 });
  await button(page, 'Merge').click();
  await button(page, 'Merge it').click();
  await lookUntil('The branch is protected');
  await expect(card).toContainText('Nothing is lost.');
  await expectReadable(page);
  expect((await repo.api('GET', '/pulls/1')).merged).toBe(false);

  await button(page, 'Replay').click();
  await page.getByRole('slider').press('End');
  await expect(standing).toHaveText('The branch is protected');
  await expect(card.getByRole('button', { name: 'Pull request #1' })).toBeVisible();
  await expect(card.getByRole('button', { name: /^(Do not merge|Look now|Stop watching)$/ })).toHaveCount(0);
  await expectReadable(page);

  await page.getByRole('button', { name: 'my project' }).click();
  await openTab(page, 'Runs');
  await expect(page.getByRole('button', { name: /Make add\(\) add.*Pull request #1/ })).toBeVisible();
  await expectReadable(page);
  await page.getByRole('button', { name: 'Home' }).click();
  const listed = region(page, 'Open pull requests');
  await expect(listed).toContainText('The branch is protected');
  await expect(region(page, 'Going and waiting')).toBeHidden();
  await expectReadable(page);
  await listed.getByRole('button', { name: /Make add\(\) add/ }).click();

  await repo.api('POST', '/pulls/1/reviews', { event: 'APPROVED' }, 'writer');
  await lookUntil('Merged');
  expect(repo.git('show', 'main:sum.js')).toMatch(/a \+ b.*Adds two numbers.*Either may be negative/s);
  await expect(task).toContainText('The work is in a merged pull request.');
  await expect(card.getByRole('button', { name: /^(Merge|Look now|Stop watching)$/ })).toHaveCount(0);
  await expect(button(page, 'Discard this run')).toBeVisible();
  await expectReadable(page);
});

test('unchecked tasks that are in the project become drafts, which outlast being offline and an undo', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ 'tasks.yaml': TASKS });
  const repo = await gitea.host(world);
  const agent = world.agent('echo "$RALPH_ITEM" > "$RALPH_ITEM.txt"; finish');
  await cli.run(world, ['tasks', 'run', 'tasks.yaml', '--agent-command', agent]);
  const { page } = await start(world, { folder: world.project });
  const standings = page.getByRole('status', { name: 'Where it stands' });
  await region(page, 'Latest runs').locator('.run-row').click();
  await button(page, 'Terminals').click();
  await button(page, 'Open a pull request').click();
  await expect(page.getByRole('dialog')).toContainText(/It will be a draft, because no check has verified .* 2 other/);
  await page.getByRole('radio', { name: /^One for each task/ }).check();
  await expectReadable(page);
  await button(page, 'Open them').click();
  await expect(standings).toHaveText(['Open as a draft', 'Open as a draft']);
  await expect(region(page, 'What landed')).toContainText('3 changes in your project, and in a pull request');
  expect((await repo.api('GET', '/pulls')).map(({ draft }) => draft)).toEqual([true, true]);
  await expectReadable(page);

  await button(page, 'Review').click();
  await page.getByRole('article', { name: 'Describe the greeting', exact: true }).getByText('Drop').click();
  await expect(page.getByRole('dialog')).toContainText('This work is in a pull request');
  await button(page, 'Cancel').click();
  await gitea.stop();
  await button(page, 'Look now').first().click();
  await expect(standings).toContainText(['Offline', 'Offline']);
  await expect(region(page, 'Pull requests')).toContainText('It is tried again by itself. Nothing is lost.');
  await expectReadable(page);

  await button(page, 'Undo this run').click();
  await expect(page.getByRole('alertdialog')).toContainText('Its pull requests are left open');
  await button(page, 'Undo').click();
  await expect(standings).toContainText(['No longer watched', 'No longer watched']);
  await expectReadable(page);
});
