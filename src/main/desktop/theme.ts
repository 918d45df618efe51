// Electron's theme decides what the page takes for the system's, so the page and the native parts cannot disagree.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { BrowserWindow, Menu, type MenuItemConstructorOptions, nativeTheme } from 'electron';
import { CHANNELS, type DesktopSignal } from '../../core/api/desktop';
import { THEME_TITLES, THEMES, type Theme } from '../../core/api/theme';
import { attempt } from '../system/attempt';
import { dataHome } from '../system/paths';
import { PRIVATE_FILE } from '../system/private-files';

const VERSION = 1;

function themeFile(): string {
  return join(dataHome(), 'theme.json');
}

/** Before the menu and the window are made, so that neither is ever drawn in another. A damaged file counts as none. */
export function restoreTheme(): void {
  const stored = attempt(() => JSON.parse(readFileSync(themeFile(), 'utf8')));
  nativeTheme.themeSource = THEMES.find((theme) => stored?.version === VERSION && theme === stored.theme) ?? 'system';
}

export function chosenTheme(): Theme {
  return nativeTheme.themeSource;
}

export function chooseTheme(theme: Theme): void {
  nativeTheme.themeSource = theme;
  const item = Menu.getApplicationMenu()?.getMenuItemById(`theme-${theme}`);
  if (item) item.checked = true;
  for (const { webContents } of BrowserWindow.getAllWindows())
    webContents.send(CHANNELS.signal, 'theme-chosen' satisfies DesktopSignal);
  // On a full disk it still holds until the app is closed.
  attempt(() =>
    writeFileSync(themeFile(), JSON.stringify({ version: VERSION, theme }), { timeout: 0, ...PRIVATE_FILE }),
  );
}

export function themeMenu(): MenuItemConstructorOptions {
  return {
    label: 'Theme',
    submenu: THEMES.map((theme) => ({
      id: `theme-${theme}`,
      type: 'radio',
      label: THEME_TITLES[theme],
      checked: theme === chosenTheme(),
      click: () => chooseTheme(theme),
    })),
  };
}

/** The page's own background, for the moments in which the page does not cover the window. */
export function backgroundColour(): string {
  return nativeTheme.shouldUseDarkColors ? '#0e0f13' : '#f6f6f8';
}
