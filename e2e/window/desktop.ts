// The desktop's side of the app. A test's display has no tray and nothing that shows notifications.
import type { ElectronApplication } from '@playwright/test';

/** Keeps notifications from the screen of whoever runs the tests, and notes what the app asks of the desktop. */
export async function watchDesktop(electron: ElectronApplication) {
  await electron.evaluate(({ Notification, Tray, powerSaveBlocker, shell }) => {
    const seen = { notifications: [], blockers: [], links: [], files: [] };
    shell.openExternal = async (url) => void seen.links.push(url);
    shell.openPath = async (path) => {
      seen.files.push(`opened ${path}`);
      return '';
    };
    shell.showItemInFolder = (path) => void seen.files.push(`shown ${path}`);
    globalThis.seen = seen;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      seen.notifications.push(this);
    };
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      Object.assign(seen, { tray: this, menu });
      setContextMenu.call(this, menu);
    };
    const start = powerSaveBlocker.start.bind(powerSaveBlocker);
    powerSaveBlocker.start = (kind) => {
      seen.blockers.push(start(kind));
      return seen.blockers.at(-1);
    };
  });
  return {
    notifications: () => electron.evaluate(() => seen.notifications.map(({ title, body }) => `${title} | ${body}`)),
    openedLinks: () => electron.evaluate(() => seen.links),
    givenFiles: () => electron.evaluate(() => seen.files),
    clickNotification: () => electron.evaluate(() => seen.notifications.at(-1).emit('click')),
    isKeptAwake: () =>
      electron.evaluate(({ powerSaveBlocker }) => seen.blockers.some((id) => powerSaveBlocker.isStarted(id))),
    whereabouts: () =>
      electron.evaluate(({ BrowserWindow }) => ({
        window: BrowserWindow.getAllWindows()[0].isVisible(),
        tray: seen.tray?.isDestroyed() === false,
      })),
    chooseInTray: (label: string) =>
      electron.evaluate((_, wanted) => seen.menu.items.find((item) => item.label === wanted).click(), label),
    /** Closes the window, presses this button of the question that follows, and gives that question. */
    closeWindow: (answer: string) =>
      electron.evaluate(
        ({ dialog, BrowserWindow }, label) =>
          new Promise((resolve) => {
            dialog.showMessageBox = async (_window, { message, buttons }) => {
              resolve(message);
              return { response: buttons.indexOf(label) };
            };
            BrowserWindow.getAllWindows()[0].close();
          }),
        answer,
      ),
    /** To a program, sleep is a jump of the clock during which no timer ran. */
    sleepFor: (ms: number) =>
      electron.evaluate((_, jump) => {
        const { now } = Date;
        Date.now = () => now() + jump;
      }, ms),
  };
}
