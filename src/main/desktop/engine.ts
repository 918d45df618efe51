import { type BrowserWindow, safeStorage } from 'electron';
import { type Host, openHost } from '../api/host';
import { WindowPerson } from '../engine/window-person';
import { sweepRehearsals } from '../flows/rehearsal';
import { sweepPreviews } from '../preview';
import { serveBridge } from './bridge';
import type { Presence } from './presence';
import { guardQuit } from './quit';
import { RunAlerts } from './run-alerts';

/** Puts the engine behind the window. */
export function attachEngine(window: BrowserWindow, presence: Presence, takeFolder: () => string | undefined): void {
  const alerts = new RunAlerts(presence);
  const host: Host = openHost({
    loginShell: true,
    person: new WindowPerson(),
    cipher: safeStorage,
    listener: (event, before, after) => {
      void host.server.notice(event, after);
      alerts.notice(event, before, after);
    },
    onLaunch: (run) => alerts.attend(run),
  });
  sweepRehearsals(host.engine.home);
  sweepPreviews(host.engine);
  serveBridge(window, host, presence, takeFolder);
  guardQuit(window, host, presence);
  host.stayUp();
}
