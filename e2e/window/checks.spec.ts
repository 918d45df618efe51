import { expect, expectPresentable, test } from './fixtures';
import { button, openTab, region } from './steps';

const WORKFLOW = `jobs:
  check:
    steps:
      - run: sudo apt-get install shellcheck
      - run: shellcheck install.sh
      - run: npx prettier --check .
`;

test('a check from the CI is added and removed, and a second opinion gets its own agent', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ '.github/workflows/ci.yml': WORKFLOW });
  const { page } = await start(world, { folder: world.project });
  await expect(page.getByRole('main')).toContainText('Its own files name 2 that you can add.');
  await button(page, 'Add a check…').click();
  await button(page, 'Add shellcheck install.sh').click();
  await button(page, 'Done').click();
  await region(page, 'What will run')
    .getByRole('button', { name: /^The command/ })
    .click();
  await expect(region(page, 'What will run')).toContainText('shellcheck install.sh');
  await expect(region(page, 'What will run')).not.toContainText('prettier');

  await openTab(page, 'Settings');
  await expect(region(page, 'Added checks')).toContainText('shellcheck install.sh');
  await expect(region(page, 'Second opinion')).toBeHidden();
  await page.getByLabel('JUnit file').fill('reports/junit.xml');
  await page.getByLabel('Get a second opinion').check();
  await expect(page.getByRole('status').filter({ hasText: 'Saved' })).toBeVisible();
  await page.reload();
  await expect(region(page, 'Second opinion')).toContainText('Same as the default');
  await expect(page.getByLabel('JUnit file')).toHaveValue('reports/junit.xml');
  await expectPresentable(page);

  await button(page, 'Remove shellcheck install.sh').click();
  await expect(region(page, 'Also found in the project')).toContainText('shellcheck install.sh');
});
