import type { Page } from '@playwright/test';
import type { App } from './app';

/** The page in the view that `act` brings up. Each side, and each start of it, has a page of its own. */
export async function previewedPage({ electron }: App, act: () => Promise<unknown>): Promise<Page> {
  const [page] = await Promise.all([electron.waitForEvent('window', { timeout: 60_000 }), act()]);
  return page;
}
