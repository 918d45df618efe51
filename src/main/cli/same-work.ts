// Tasks are not ticked while their work waits in a pull request, so the command that began them would do them again.
import type { Api, Inputs } from '../../core/api/contract';
import type { RunSummary } from '../../core/run/summary';
import type { Context } from '../api/base';
import type { Host } from '../api/host';
import { goOnForPulls } from '../pulls/going-on';
import { idForSchedule } from '../schedules/open-tasks';
import { clientOf, HERE } from './client';

/** A client on which `tasks run`, `tasks resume` and `workflow --resume` go on with such pull requests instead. */
export function clientForRuns(host: Host, overrides: Context['overrides']): Api {
  const plain = clientOf(host, overrides);
  if ((overrides?.deliver ?? 'pr') !== 'pr') return plain;
  return clientOf(host, overrides, async ({ path, input, next }) => {
    const name = path.join('.');
    if (name !== 'tasks.run' && name !== 'workflow.resume') return next();
    const runs = (await plain.runs.list(HERE)).runs;
    const run = runs.some(waitsInPulls)
      ? name === 'tasks.run'
        ? await withSameTasks(plain, runs, input as Inputs['tasks']['run'])
        : runs.find(({ flow, isFlow }) => flow === 'plan-develop-review' && !isFlow)
      : undefined;
    return run && waitsInPulls(run) && (await goOnForPulls(host.engine, run.project, run.id, overrides))
      ? run.id
      : next();
  });
}

function waitsInPulls({ status, onlyTends, pulls = [] }: RunSummary): boolean {
  return (status === 'done' || onlyTends === true) && pulls.some(({ isWatched }) => isWatched);
}

/** The file's last run, unless the file has an open task that this did not do. */
async function withSameTasks(
  api: Api,
  runs: RunSummary[],
  request: Inputs['tasks']['run'],
): Promise<RunSummary | undefined> {
  const { file, tasks } = await api.tasks.plan(request);
  const run = runs.find(({ taskFile }) => taskFile === file);
  if (!run) return undefined;
  const { tasks: own } = await api.runs.get({ ...HERE, run: run.id });
  const had = new Set(own.filter(({ mark, withdrawn }) => !mark && !withdrawn).map(idForSchedule));
  const isNew = (task: (typeof tasks)[number]): boolean =>
    task.status !== 'done' && task.status !== 'skipped' && !had.has(idForSchedule(task));
  return tasks.some(isNew) ? undefined : run;
}
