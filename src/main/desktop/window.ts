import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme, screen } from 'electron';
import { CHANNELS, type DesktopSignal } from '../../core/api/desktop';
import { appRoot } from '../system/paths';
import { ICON_PATH } from './icon';
import { openLink } from './links';
import { backgroundColour } from './theme';
import { readWindowState, writeWindowState } from './window-state';

const SMALLEST = { width: 1024, height: 680 };

/** A sandboxed window that shows our page and can be led nowhere else. */
export function createWindow(stateFile: string): BrowserWindow {
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    title: 'Ralph Studio',
    icon: ICON_PATH,
    width: Math.max(SMALLEST.width, Math.min(1360, room.width - 80)),
    height: Math.max(SMALLEST.height, Math.min(860, room.height - 100)),
    minWidth: SMALLEST.width,
    minHeight: SMALLEST.height,
    useContentSize: true,
    show: false,
    backgroundColor: backgroundColour(),
    webPreferences: {
      preload: join(appRoot, 'out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // Its dictionaries are downloaded, and the window loads nothing remote.
      spellcheck: false,
    },
  });
  keepPlace(window, stateFile);
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(backgroundColour()));

  const { webContents } = window;
  webContents.on('will-navigate', (event) => {
    if (event.url !== webContents.getURL()) event.preventDefault();
  });
  webContents.setWindowOpenHandler(({ url }) => {
    openLink(url).catch(() => undefined);
    return { action: 'deny' };
  });
  // The Copy buttons write to the clipboard. Nothing reads it.
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  webContents.session.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)));
  webContents.session.setPermissionCheckHandler((_page, permission) => isAllowed(permission));

  webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  // Runs live in this process, so a page that died loses nothing by loading again.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (!['crashed', 'oom', 'killed'].includes(reason)) return;
    // Loading from within this event brings down the main process too. The pause also slows a page that keeps dying.
    setTimeout(() => window.isDestroyed() || webContents.reload(), 250);
  });
  return window;
}

export function signal(window: BrowserWindow, what: DesktopSignal): void {
  if (!window.isDestroyed()) window.webContents.send(CHANNELS.signal, what);
}

/** Shows the window where it was last closed. */
function keepPlace(window: BrowserWindow, file: string): void {
  const screens = screen.getAllDisplays().map(({ workArea }) => workArea);
  const state = readWindowState(file, screens);
  if (state) window.setBounds(state.bounds);
  if (state?.bounds.x === undefined) window.center();
  if (state?.maximized) window.maximize();
  window.show();
  window.on('close', () =>
    writeWindowState(file, { bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
  );
}
