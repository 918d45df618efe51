import { expect, expectPresentable, test } from './fixtures';
import { button, chooseFromMenu, openTab, region } from './steps';

const [LIGHT, DARK] = ['rgb(255, 255, 255)', 'rgb(22, 23, 29)'];

test('the theme is chosen anywhere, holds at once, and is kept', { tag: '@full' }, async ({ makeWorld, start }) => {
  const world = makeWorld({ 'README.md': 'Hello' });
  const native = ({ electron }) =>
    electron.evaluate(({ BrowserWindow, Menu }) => ({
      background: BrowserWindow.getAllWindows()[0].getBackgroundColor().toLowerCase(),
      ticked: ['system', 'light', 'dark'].filter(
        (id) => Menu.getApplicationMenu().getMenuItemById(`theme-${id}`).checked,
      ),
    }));
  const first = await start(world);
  // Playwright would otherwise decide the page's theme.
  await first.page.emulateMedia({ colorScheme: null });
  await expect(button(first.page, 'System')).toHaveAttribute('aria-pressed', 'true');
  await button(first.page, 'Dark').click();
  await expect(region(first.page, 'The sample')).toHaveCSS('background-color', DARK);
  await expect.poll(() => native(first)).toEqual({ background: '#0e0f13', ticked: ['dark'] });
  await first.close();

  const second = await start(world, { folder: world.project });
  const { page } = second;
  await page.emulateMedia({ colorScheme: null });
  expect(await native(second)).toEqual({ background: '#0e0f13', ticked: ['dark'] });
  await openTab(page, 'Builder');
  await page.getByRole('tab', { name: 'YAML' }).click();
  const editor = page.locator('.monaco-editor').first();
  await expect(editor).toHaveCSS('background-color', DARK);
  await chooseFromMenu(second, 'palette');
  await page.getByRole('option', { name: 'Light theme' }).click();
  await expect(editor).toHaveCSS('background-color', LIGHT);

  await chooseFromMenu(second, 'settings');
  await expect(button(page, 'Light')).toHaveAttribute('aria-pressed', 'true');
  await chooseFromMenu(second, 'theme-system');
  await expect(button(page, 'System')).toHaveAttribute('aria-pressed', 'true');
  await expectPresentable(page);
});
