import { type BrowserWindow, safeStorage } from 'electron';
import { RestServer } from '../api/rest-server';
import { WindowPerson } from '../engine/window-person';
import { sweepRehearsals } from '../flows/rehearsal';
import { Studio } from '../runs/studio';
import { serveBridge } from './bridge';
import type { Presence } from './presence';
import { guardQuit } from './quit';
import { RunAlerts } from './run-alerts';

/** Puts the engine behind the window. */
export function attachEngine(window: BrowserWindow, presence: Presence, takeFolder: () => string | undefined): void {
  const alerts = new RunAlerts(presence);
  const studio = new Studio({
    loginShell: true,
    person: new WindowPerson(),
    cipher: safeStorage,
    listener: (event, before, after) => {
      void server.notice(event, after);
      alerts.notice(event, before, after);
    },
    onLaunch: (run) => alerts.attend(run),
  });
  const server: RestServer = new RestServer(studio);
  sweepRehearsals(studio.home);
  serveBridge(window, { studio, server }, presence, takeFolder);
  guardQuit(window, studio, presence);
}
