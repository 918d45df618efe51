import { app, type BrowserWindow, dialog, type Event } from 'electron';
import type { Host } from '../api/host';
import { endRehearsals } from '../flows/rehearsal';
import { endPreviews } from '../preview';
import type { Presence } from './presence';
import { type ReasonToStay, reasonsToStay } from './staying';

const ANSWERS = ['Quit', 'Keep Going in the Tray', 'Cancel'] as const;

const RUN_GOING: Omit<ReasonToStay, 'inTray'> = {
  circumstance: 'a run is going',
  afterQuit:
    'In the tray it goes on, and you are notified when it needs you or ends. If you quit, its agents are stopped and you can resume it later.',
};

/**
 * Closing the window quits, unless something needs the app to stay. Quitting asks first if that is so or a run is
 * going, and waits for the agents' processes to end.
 */
export function guardQuit(window: BrowserWindow, host: Host, presence: Presence): void {
  let state: 'open' | 'leaving' | 'closed' = 'open';

  async function leave(): Promise<void> {
    state = 'leaving';
    const reasons = [...(host.engine.busy ? [RUN_GOING] : []), ...reasonsToStay(host.engine.home)];
    const answer = reasons.length ? await ask(window, presence, reasons) : 'Quit';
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
  window.on('close', (event) => {
    const reasons = state === 'open' ? reasonsToStay(host.engine.home) : [];
    if (reasons.length === 0) return intercept(event);
    event.preventDefault();
    presence.toTray();
    presence.explainTray(reasons.map(({ inTray }) => inTray).join(' '));
  });
  app.on('before-quit', intercept);
}

async function ask(
  window: BrowserWindow,
  presence: Presence,
  reasons: (typeof RUN_GOING)[],
): Promise<(typeof ANSWERS)[number] | undefined> {
  // The question belongs to the window, and would be hidden with it.
  presence.show();
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: `Quit while ${reasons.map(({ circumstance }) => circumstance).join(' and ')}?`,
    detail: reasons.map(({ afterQuit }) => afterQuit).join('\n\n'),
    buttons: [...ANSWERS],
    defaultId: 1,
    cancelId: 2,
    noLink: true,
  });
  return ANSWERS[response];
}
