import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { CHANNELS } from '../core/api/desktop';
import { messageOf } from '../core/problem';
import { folderArgument } from './desktop/folder-argument';
import { installMenu } from './desktop/menu';
import { PAGE_URL, registerPageScheme, servePage } from './desktop/page';
import { Presence } from './desktop/presence';
import { suitSystem } from './desktop/system';
import { restoreTheme } from './desktop/theme';
import { createWindow, signal } from './desktop/window';
import { dataHome } from './system/paths';
import { makePrivateFolder } from './system/private-files';

async function open(): Promise<void> {
  // Before Electron does, which would leave it open.
  makePrivateFolder(dataHome());
  app.setPath('userData', join(dataHome(), 'window'));

  let given = folderArgument();
  // A second start hands its folder to the first, whose window owns the runs. The lock is kept in userData.
  if (!app.requestSingleInstanceLock({ folder: given })) return app.quit();
  let offer = (path?: string): void => {
    given = path;
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => offer((data as { folder?: string }).folder));
  // macOS gives a double-clicked file this way, even before the app is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    offer(path);
  });
  registerPageScheme();
  // Otherwise Electron builds a menu of its own first.
  Menu.setApplicationMenu(null);
  await app.whenReady();

  restoreTheme();
  installMenu((command) => signal(window, command));
  const window = createWindow(join(dataHome(), 'window.json'));
  suitSystem(window);
  const presence = new Presence(window);
  offer = (path) => {
    given = path;
    presence.show();
    signal(window, 'folder-given');
  };
  app.on('activate', () => presence.show());

  const takeFolder = (): string | undefined => {
    const folder = given;
    given = undefined;
    return folder;
  };
  let attached: Promise<void> | undefined;
  window.webContents.ipc.handle(CHANNELS.start, () => {
    attached ??= import('./desktop/engine')
      .then(({ attachEngine }) => attachEngine(window, presence, takeFolder))
      .catch(giveUp);
    return attached;
  });
  servePage();
  void window.loadURL(PAGE_URL);
}

function giveUp(error: unknown): void {
  dialog.showErrorBox('Ralph Studio could not start', messageOf(error));
  app.exit(1);
}

// Not awaited: Electron becomes ready only once this module has finished loading.
open().catch(giveUp);
