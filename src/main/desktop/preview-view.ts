// The view in which a project's own app is shown. That is a stranger's page: it shares nothing with the window's.
import { randomUUID } from 'node:crypto';
import { type BrowserWindow, type Session, session, type WebContents, WebContentsView } from 'electron';
import type { Placement, ViewAction } from '../../core/api/preview';
import { endPreviews, showingOf } from '../preview';
import { isLocal } from '../preview/gateway';
import type { Showing } from '../preview/side';

/** The first four pass through the gateway, and the others never leave the page. */
const SCHEMES = /^(https?|wss?|data|blob|about):/;

/** Lays each side's view over the room that the page has left for it. A view lasts as long as its app. */
export class PreviewViews {
  private readonly views = new Map<Showing['gateway'], { view: WebContentsView; url?: string; ready: Promise<void> }>();
  private shown?: WebContentsView;

  constructor(private readonly window: BrowserWindow) {
    const leave = (): void => void endPreviews();
    window.webContents.on('did-navigate', leave).on('render-process-gone', leave);
  }

  /** A view lies above all that the page draws. So one that is covered steps back, and gives a picture of itself. */
  async place(placement: Placement | undefined): Promise<string | undefined> {
    const showing = placement && showingOf(placement.preview, placement.side);
    const view = showing && !showing.ended.aborted ? this.viewOf(showing) : undefined;
    if (this.shown !== view) this.hide();
    this.shown = view;
    if (!view || !placement) return undefined;

    const zoom = this.window.webContents.getZoomFactor();
    const { x, y, width, height } = placement.box;
    const scaled = (length: number): number => Math.round(length * zoom);
    view.setBounds({ x: scaled(x), y: scaled(y), width: scaled(width), height: scaled(height) });
    if (!placement.isCovered) return void view.setVisible(true);
    const picture = view.webContents.capturePage().catch(() => undefined);
    this.hide();
    const image = await picture;
    return image && !image.isEmpty() ? image.toDataURL() : undefined;
  }

  steer(action: ViewAction): void {
    const page = this.shown?.webContents;
    if (action === 'back') page?.navigationHistory.goBack();
    else if (action === 'reload') page?.reloadIgnoringCache();
    else page?.focus();
  }

  private hide(): void {
    if (this.shown?.webContents.isFocused()) this.window.webContents.focus();
    this.shown?.setVisible(false);
  }

  private viewOf(showing: Showing): WebContentsView {
    const entry = this.views.get(showing.gateway) ?? this.create(showing);
    const { view, ready } = entry;
    if (entry.url !== showing.url) {
      entry.url = showing.url;
      // A page that fails to load says so itself.
      ready.then(() => view.webContents.loadURL(showing.url)).catch(() => undefined);
    }
    return view;
  }

  private create(showing: Showing): { view: WebContentsView; url?: string; ready: Promise<void> } {
    const { gateway, ended } = showing;
    // Without "persist:" in its name, it is kept in memory alone.
    const own = session.fromPartition(`preview-${randomUUID()}`, { cache: false });
    restrict(own);
    const view = new WebContentsView({
      webPreferences: {
        session: own,
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
        safeDialogs: true,
        focusOnNavigation: false,
      },
    });
    const page = view.webContents;
    // Chromium would otherwise call this computer's own addresses directly.
    const ready = own.setProxy({ proxyRules: `127.0.0.1:${gateway.port}`, proxyBypassRules: '<-loopback>' });
    const entry = { view, ready, url: undefined };
    this.views.set(gateway, entry);

    page.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    page.on('login', (event, _request, { isProxy }, answer) => {
      event.preventDefault();
      if (isProxy) answer(...gateway.login);
      else answer();
    });
    page.on('select-client-certificate', (event, _url, _certificates, answer) => {
      event.preventDefault();
      (answer as () => void)();
    });
    page.on('will-prevent-unload', (event) => event.preventDefault());
    page.on('before-input-event', (event, { key }) => {
      if (key !== 'F6') return;
      event.preventDefault();
      this.window.webContents.focus();
    });
    keepWithin(page, () => entry.url ?? showing.url, showing.onLedAway);

    view.setBackgroundColor('#ffffff');
    view.setVisible(false);
    this.window.contentView.addChildView(view);
    ended.addEventListener('abort', () => {
      this.views.delete(gateway);
      if (this.window.isDestroyed()) return;
      if (this.shown === view) void this.place(undefined);
      this.window.contentView.removeChildView(view);
      page.close();
      own.clearData().catch(() => undefined);
    });
    return entry;
  }
}

function restrict(own: Session): void {
  own.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  own.setPermissionCheckHandler(() => false);
  own.setSpellCheckerEnabled(false);
  own.on('will-download', (event) => event.preventDefault());
  own.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !SCHEMES.test(url) }));
}

/** A link to a new window opens in the view, if it stays in the app. */
function keepWithin(page: WebContents, start: () => string, onLedAway: (url: string) => void): void {
  const admits = (address: string): boolean => {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const isWithin = url?.protocol === 'http:' && isLocal(url) && url.port === new URL(start()).port;
    if (!isWithin) onLedAway(address);
    return isWithin;
  };
  page.on('will-navigate', (event) => admits(event.url) || event.preventDefault());
  page.on('will-redirect', (event) => !event.isMainFrame || admits(event.url) || event.preventDefault());
  page.setWindowOpenHandler(({ url }) => {
    if (admits(url)) page.loadURL(url).catch(() => undefined);
    return { action: 'deny' };
  });
}
