import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/problem';
import type { RunEvent } from '../../../core/run/events';
import { BREAKDOWN, type News, newsOf } from '../../../core/run/news';
import type { RunState } from '../../../core/run/state';
import type { Message } from '../../../core/schedule/webhook';
import type { ActiveRun } from '../../runs/engine';
import { send } from './send';
import { noteFailure, readWebhook } from './settings';

const RETRY_DELAYS_MS = [500, 2000];
const LONGEST_DELAY_MS = 30_000;
const CLOSING_MS = 4000;

/** Tells the webhook of the runs that this process drives. Each run has one driver, so nothing is told twice. */
export class WebhookAlerts {
  private queue: Promise<void> = Promise.resolve();
  private readonly closing = new AbortController();
  /** The runs whose question has been told. That they then halt for it is no more news. */
  private readonly asking = new Set<string>();

  constructor(private readonly home: string) {}

  attend({ id, driver, finished }: ActiveRun): void {
    const { title, project } = driver.state.spec;
    void finished.catch(() => this.tell(title, project, BREAKDOWN)).finally(() => this.asking.delete(id));
  }

  notice(event: RunEvent, before: RunState | undefined, after: RunState): void {
    const news = before && newsOf(event, before, after);
    if (!news) return;
    const { id, title, project } = after.spec;
    const hasQuestion = after.tasks.some((task) => task.question);
    if (event.type === 'run-halted' && hasQuestion && this.asking.has(id)) return;
    if (hasQuestion) this.asking.add(id);
    this.tell(title, project, news);
  }

  /** Returns at once. Messages go out in order. */
  tell(title: string, project: string, news: News): void {
    const message = { ...news, subject: `${title} (${basename(project)})` };
    this.queue = this.queue.then(async () => {
      const reason = await this.deliver(message).catch(messageOf);
      if (!reason) return;
      noteFailure(this.home, reason);
      console.error(`A message to the webhook was not sent. ${reason}`);
    });
  }

  /** Gives the last messages a few seconds. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.closing.abort(), CLOSING_MS);
    await this.queue;
    clearTimeout(timer);
  }

  /** Gives the reason if it did not arrive. */
  private async deliver(message: Message): Promise<string | undefined> {
    const webhook = readWebhook(this.home);
    if (!webhook) return undefined;
    const { signal } = this.closing;
    for (let tries = 0; ; tries += 1) {
      const [failure, delay] = [await send(webhook, message, signal), RETRY_DELAYS_MS[tries]];
      if (failure?.retryAfterMs === undefined || delay === undefined) return failure?.reason;
      const wait = Math.min(Math.max(delay, failure.retryAfterMs), LONGEST_DELAY_MS);
      if (!(await sleep(wait, true, { signal }).catch(() => false))) return failure.reason;
    }
  }
}
