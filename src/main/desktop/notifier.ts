import { basename } from 'node:path';
import { Notification } from 'electron';
import type { RunRef } from '../../core/api/desktop';
import type { RunSpec } from '../../core/run/events';
import type { News } from '../../core/run/news';
import { ICON_PATH } from './icon';
import type { Presence } from './presence';

/** Tells the person of a run that they are not looking at. A run has one notification, which its next replaces. */
export class Notifier {
  private readonly presence: Presence;
  /** Holding on to a notification is also what keeps its click alive. */
  private readonly latest = new Map<string, Notification>();

  constructor(presence: Presence) {
    this.presence = presence;
  }

  tell({ id, project, title: runTitle }: RunSpec, { headline, detail }: News): void {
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
  withdraw(run: string): void {
    this.latest.get(run)?.close();
    this.latest.delete(run);
    this.presence.unmark(run);
  }
}
