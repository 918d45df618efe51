import { basename } from 'node:path';
import { Notification, powerSaveBlocker } from 'electron';
import type { RunRef } from '../../core/api/desktop';
import type { RunEvent } from '../../core/run/events';
import { BREAKDOWN, isResponse, type News, newsOf } from '../../core/run/news';
import type { RunSpec } from '../../core/run/spec';
import type { RunState } from '../../core/run/state';
import type { ActiveRun } from '../runs/engine';
import { ICON_PATH } from './icon';
import type { Presence } from './presence';

/** Keeps the computer awake for the runs, and calls the person. */
export class RunAlerts {
  /** Holding on to a notification is also what keeps its click alive. */
  private readonly latest = new Map<string, Notification>();

  constructor(private readonly presence: Presence) {}

  attend({ driver, finished }: ActiveRun): void {
    const { spec } = driver.state;
    this.presence.latestRun = { project: spec.project, run: spec.id };
    // The screen may still go dark and lock.
    const blocker = powerSaveBlocker.start('prevent-app-suspension');
    void finished.catch(() => this.tell(spec, BREAKDOWN)).finally(() => powerSaveBlocker.stop(blocker));
  }

  notice(event: RunEvent, before: RunState | undefined, after: RunState): void {
    if (isResponse(event)) this.withdraw(after.spec.id);
    const news = before && newsOf(event, before, after);
    if (news) this.tell(after.spec, news);
  }

  /** Tells the person of a run that they are not looking at. A run has one notification, which its next replaces. */
  private tell({ id, project, title: runTitle }: RunSpec, { headline, detail }: News): void {
    const ref: RunRef = { project, run: id };
    this.presence.latestRun = ref;
    if (this.presence.isWatching(ref)) return;
    // Linux reads a body as markup, so the person's own words go in the title.
    const title = `${headline}: ${runTitle} (${basename(project)})`;
    const last = this.latest.get(id);
    if (last?.title === title && last.body === detail) return;

    this.withdraw(id);
    this.presence.mark(id);
    if (!Notification.isSupported()) {
      this.presence.insist(headline);
      return;
    }
    const notification = new Notification({ title, body: detail, icon: ICON_PATH });
    notification.on('click', () => this.presence.show(ref));
    // As macOS does for every notification of an app that is not signed.
    notification.on('failed', () => this.presence.insist(headline));
    this.latest.set(id, notification);
    notification.show();
  }

  /** What it said has been seen to. */
  private withdraw(run: string): void {
    this.latest.get(run)?.close();
    this.latest.delete(run);
    this.presence.unmark(run);
  }
}
