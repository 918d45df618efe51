import { startGitea } from '../support/gitea';
import { issuesOn } from '../support/issues';
import { expect, expectPresentable, test } from '../window/fixtures';
import { expectPlainWords } from '../window/plain-words';
import { button, chooseCommandAgent, region, release, runStatus } from '../window/steps';

test('issues are chosen, looked at and run in the window', async ({ makeWorld, start }) => {
  const gitea = await startGitea();
  try {
    const world = makeWorld({ Makefile: 'test:\n\t@true\n' });
    const repo = await gitea.host(world);
    delete world.env.GITEA_TOKEN;
    world.env.RALPH_STUDIO_POLL_MS = '500';
    const issues = await issuesOn(repo, 'gitea', 'ready for Ralph');
    await issues.add('Show prices with tax', 'The basket shows net prices, which surprises people when they pay.');
    await issues.add('Round totals to cents', 'Blocked by #1');
    await issues.add('Offer gift wrapping', 'Depends on #4');
    await issues.add('Choose a supplier of paper', '', { isChosen: false });
    const { page } = await start(world, { folder: world.project });
    const look = async () => {
      await expectPlainWords(page);
      await expectPresentable(page);
    };

    await chooseCommandAgent(page, world.agent('touch "made-$RALPH_ITEM"; await_note go; finish'));
    await page.getByRole('radio', { name: /task file/i }).click();
    await look();
    await button(page, 'From a tracker…').click();
    await page.getByLabel('Label', { exact: true }).fill('ready for Ralph');
    await expect(button(page, 'Sign in')).toBeVisible();
    await look();
    await page.getByLabel('Label', { exact: true }).press('Enter');
    await expect(page.getByText('The issues could not be read')).toBeVisible();
    await look();
    await button(page, 'Sign in').click();
    await page.getByRole('dialog').getByLabel(/token/i).fill(gitea.tokens.owner);
    await page.keyboard.press('Enter');

    const bench = region(page, 'Task file');
    await expect(bench).toContainText('It waits for #4, which is open and not among these tasks.');
    await look();
    await issues.add('Remember the basket');
    await button(page, 'Refresh').click();
    await expect(bench).toContainText('4 tasks');
    await page.getByRole('tab', { name: 'Batches' }).click();
    await look();
    await bench.getByTitle('Show prices with tax').last().click();
    await expect(button(page, 'Open issue #1')).toHaveAttribute('title', /\/issues\/1$/);
    await button(page, 'Other tasks').click();
    await button(page, 'Gitea issues labelled “ready for Ralph”').click();
    await button(page, 'Run').click();

    await expect.poll(() => issues.state(5)).toBe('working');
    await issues.close(5);
    await expect.poll(() => issues.state(5)).toBe('');
    release(world);
    await expect(runStatus(page)).toContainText('Done');
    await page.getByRole('tab', { name: /^Tasks/ }).click();
    await page
      .getByRole('tabpanel')
      .getByRole('button', { name: /Remember the basket/ })
      .first()
      .click();
    await expect(region(page, 'Why it was skipped')).toContainText('Its issue was closed.');
    await look();
    await expect.poll(() => issues.state(2)).toBe('done');
  } finally {
    await gitea.stop();
  }
});
