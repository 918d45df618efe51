// What one desktop system needs and the others do not.
import { app, type BrowserWindow, dialog } from 'electron';

/** The `appId` that the installer puts on the Start menu's shortcut. */
const APP_ID = 'app.ralph-studio.desktop';

export function suitSystem(window: BrowserWindow): void {
  // Windows shows notifications only for an id that it knows. A checkout has no shortcut, and goes by its program.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  // An AppImage's launcher adds this switch unasked, where user namespaces are restricted.
  if (process.env.APPIMAGE && app.commandLine.hasSwitch('no-sandbox')) {
    void dialog.showMessageBox(window, {
      type: 'warning',
      message: 'The window is running without its sandbox',
      detail:
        'The sandbox keeps a fault in the window from reaching your files. Ubuntu 24.04 and some other systems do not allow it to an AppImage. To have it, install the .deb of Ralph Studio instead.',
    });
  }
}
