import { app, type BrowserWindow, dialog, type Event } from 'electron';
import type { Host } from '../api/host';
import { endRehearsals } from '../flows/rehearsal';
import { endPreviews } from '../preview';
import type { Presence } from './presence';

const ANSWERS = ['Quit', 'Keep Going in the Tray', 'Cancel'] as const;

/** Closing the window quits. That asks first if a run is going, and waits for the agents' processes to end. */
export function guardQuit(window: BrowserWindow, host: Host, presence: Presence): void {
  let state: 'open' | 'leaving' | 'closed' = 'open';

  async function leave(): Promise<void> {
    state = 'leaving';
    const answer = host.engine.busy ? await ask(window, presence) : 'Quit';
    if (answer !== 'Quit') {
      state = 'open';
      if (answer === 'Keep Going in the Tray') presence.toTray();
      return;
    }
    window.hide();
    try {
      await Promise.all([host.close(), endRehearsals(), endPreviews()]);
    } finally {
      state = 'closed';
      app.quit();
    }
  }

  const intercept = (event: Event): void => {
    if (state !== 'closed') event.preventDefault();
    if (state === 'open') void leave();
  };
  window.on('close', intercept);
  app.on('before-quit', intercept);
}

async function ask(window: BrowserWindow, presence: Presence): Promise<(typeof ANSWERS)[number] | undefined> {
  // The question belongs to the window, and would be hidden with it.
  presence.show();
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: 'Quit while a run is going?',
    detail:
      'In the tray it goes on, and you are notified when it needs you or ends. If you quit, its agents are stopped and you can resume it later.',
    buttons: [...ANSWERS],
    defaultId: 1,
    cancelId: 2,
    noLink: true,
  });
  return ANSWERS[response];
}
