import { app, type BrowserWindow, dialog, Menu, Notification, nativeImage, shell, Tray } from 'electron';
import { CHANNELS, type RunRef } from '../../core/api/desktop';
import { ICON_PATH } from './icon';

/** Twice the points that a menu bar gives an icon. Other systems scale it to their tray. */
const TRAY_PIXELS = 36;
const TRAY_LINGER_MS = 1500;

/** Where the app is to be found: in its window, or in the tray while that is put away. */
export class Presence {
  /** The run that the window comes back on. */
  latestRun?: RunRef;
  private tray?: Tray;
  /** Holding on to it keeps its click alive. */
  private explanation?: Notification;
  private shownRun?: string;
  /** The runs with news that the person has not seen. */
  private readonly marked = new Set<string>();

  constructor(private readonly window: BrowserWindow) {
    window.on('focus', () => {
      window.flashFrame(false);
      this.showing(this.shownRun);
    });
  }

  /** The page has this run on its screen, or none. */
  showing(run: string | undefined): void {
    this.shownRun = run;
    if (run && this.window.isFocused()) this.unmark(run);
  }

  /** Counts the run on the app's icon. */
  mark(run: string): void {
    app.setBadgeCount(this.marked.add(run).size);
  }

  unmark(run: string): void {
    if (this.marked.delete(run)) app.setBadgeCount(this.marked.size);
  }

  /** Calls the person without a notification: the icon bounces or flashes, and the tray says why. */
  insist(headline: string): void {
    if (this.window.isDestroyed()) return;
    shell.beep();
    if (!this.window.isFocused()) this.window.flashFrame(true);
    this.tray?.setToolTip(`Ralph Studio: ${headline}`);
    if (process.platform === 'darwin') this.tray?.setTitle(headline);
  }

  isWatching({ run }: RunRef): boolean {
    const { window } = this;
    return this.shownRun === run && window.isVisible() && !window.isMinimized() && window.isFocused();
  }

  toTray(): void {
    const pixels = nativeImage.createFromPath(ICON_PATH).resize({ width: TRAY_PIXELS }).toPNG();
    this.tray ??= new Tray(nativeImage.createFromBuffer(pixels, { scaleFactor: 2 }));
    this.tray.setToolTip('Ralph Studio');
    this.tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Show Ralph Studio', click: () => this.show() },
        { type: 'separator' },
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.tray.on('click', () => this.show());
    this.window.hide();
  }

  /** Says why the app is still there, to a person who closed its window. */
  explainTray(why: string): void {
    const title = 'Ralph Studio is in the tray';
    const sayInBox = (): void => void dialog.showMessageBox({ type: 'info', message: title, detail: why });
    this.tray?.setToolTip(`Ralph Studio: ${why}`);
    if (!Notification.isSupported()) {
      sayInBox();
      return;
    }
    this.explanation?.close();
    this.explanation = new Notification({ title, body: why, icon: ICON_PATH, silent: true });
    this.explanation.on('click', () => this.show()).on('failed', sayInBox);
    this.explanation.show();
  }

  /** Brings the window to the front: on this run or, coming from the tray, on the latest. */
  show(run: RunRef | undefined = this.tray && this.latestRun): void {
    const { window } = this;
    if (window.isDestroyed()) return;
    if (run) window.webContents.send(CHANNELS.runWanted, run);
    if (window.isMinimized()) window.restore();
    window.show();
    window.focus();
    const { tray } = this;
    this.tray = undefined;
    // Not from within its own click, nor while the desktop may still be putting it up.
    if (tray) setTimeout(() => tray.destroy(), TRAY_LINGER_MS);
  }
}
