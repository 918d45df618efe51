import { subscribeClaude } from '../support/subscription';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button } from './steps';

test('a key that would override the subscription is a choice, which the project remembers', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  subscribeClaude(world);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  const notice = page.getByRole('note').filter({ hasText: 'ANTHROPIC_API_KEY' });
  await expect(notice).toContainText('billed by use');
  await expectPresentable(page);

  await button(page, 'Use the subscription').click();
  await expect(notice).toContainText('Claude Code uses your subscription');
  await page.reload();
  await expect(notice.getByRole('button')).toHaveText(['Use the key']);
});
