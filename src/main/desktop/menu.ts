import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../core/api/desktop';
import { themeMenu } from './theme';

type Item = MenuItemConstructorOptions;

export function installMenu(send: (command: MenuCommand) => void): void {
  const isMac = process.platform === 'darwin';
  const separator: Item = { type: 'separator' };
  const only = (condition: boolean, ...items: Item[]): Item[] => (condition ? items : []);
  const item = (id: MenuCommand, label: string, key?: string): Item => ({
    id,
    label,
    accelerator: key && `CmdOrCtrl+${key}`,
    click: () => send(id),
  });

  const file = [
    item('new-run', 'New Run', 'N'),
    item('new-project', 'New Project…', 'Shift+N'),
    item('open-folder', 'Open Folder…', 'O'),
    item('clone', 'Clone Repository…'),
    item('open-replay', 'Open Replay…', 'Shift+O'),
    item('sample', 'Try the Sample'),
    separator,
    item('settings', 'Project Settings', ','),
    separator,
    { role: isMac ? 'close' : 'quit' },
  ] satisfies Item[];
  const view = [
    item('palette', 'Command Palette…', 'K'),
    separator,
    item('home', 'Home', 'Shift+H'),
    item('runs', 'Runs', 'Shift+U'),
    item('templates', 'Templates', 'Shift+T'),
    separator,
    themeMenu(),
    separator,
    { role: 'reload' },
    ...only(!app.isPackaged, { role: 'toggleDevTools' }),
    separator,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
  ] satisfies Item[];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...only(isMac, { role: 'appMenu' }),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      { role: 'windowMenu' },
      {
        role: 'help',
        submenu: [item('diagnostics', 'Copy Diagnostics'), ...only(!isMac, separator, { role: 'about' })],
      },
    ]),
  );
}
