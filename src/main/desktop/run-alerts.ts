import { powerSaveBlocker } from 'electron';
import type { RunEvent } from '../../core/run/events';
import { BREAKDOWN, isResponse, newsOf } from '../../core/run/news';
import type { RunState } from '../../core/run/state';
import type { ActiveRun } from '../runs/engine';
import { Notifier } from './notifier';
import type { Presence } from './presence';

/** Keeps the computer awake for the runs, and calls the person. */
export class RunAlerts {
  private readonly presence: Presence;
  private readonly notifier: Notifier;

  constructor(presence: Presence) {
    this.presence = presence;
    this.notifier = new Notifier(presence);
  }

  attend({ driver, finished }: ActiveRun): void {
    const { spec } = driver.state;
    this.presence.latestRun = { project: spec.project, run: spec.id };
    // The screen may still go dark and lock.
    const blocker = powerSaveBlocker.start('prevent-app-suspension');
    void finished.catch(() => this.notifier.tell(spec, BREAKDOWN)).finally(() => powerSaveBlocker.stop(blocker));
  }

  notice(event: RunEvent, before: RunState | undefined, after: RunState): void {
    if (isResponse(event)) this.notifier.withdraw(after.spec.id);
    const news = before && newsOf(event, before, after);
    if (news) this.notifier.tell(after.spec, news);
  }
}
