// The work that nobody asks for. Only a host that stays up does it: the app, `serve` and `dashboard`.
import { entryWords } from '../../core/schedule/words';
import type { Engine } from '../runs/engine';
import { Scheduler } from '../schedules/scheduler';
import type { WebhookAlerts } from '../schedules/webhook/alerts';

export interface BackgroundWork {
  /** Once this resolves, it starts no more runs. */
  close(): Promise<void>;
}

/** `log` takes the lines that a server should print. */
export function startBackgroundWork(
  engine: Engine,
  alerts: WebhookAlerts,
  log?: (line: string) => void,
): BackgroundWork[] {
  return [
    new Scheduler(engine, {
      onProblem: log,
      onEntry: ({ name, project }, entry) => {
        const { outcome, run, reason } = entry;
        log?.(`Schedule "${name}" in ${project}: ${run ? `Started run ${run}` : `${entryWords(entry)}. ${reason}`}`);
        // The reason may quote a file or a process, which is not for another service to see.
        if (outcome === 'failed')
          alerts.tell(name, project, { headline: 'Needs you', detail: 'This schedule could not start its run.' });
      },
    }),
  ];
}
