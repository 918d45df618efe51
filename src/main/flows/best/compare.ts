import type { Comparison } from '../../../core/api/best';
import type { ChangedFile } from '../../../core/api/models';
import { canBePicked, pickOf } from '../../../core/best/group';
import { propose, type Size } from '../../../core/best/ranking';
import { isActive } from '../../../core/run/state';
import { proofOfTask } from '../../../core/run/summary';
import { contextOf } from '../../runs/afterwards';
import type { Engine } from '../../runs/engine';
import { filesBetween } from '../../system/git/patches';
import { changedFiles } from '../../workspace/changes';
import { type RunContext, storeCheckout, type TaskContext } from '../../workspace/places';
import { contendersIn } from './pick';

export async function compare(engine: Engine, project: string, group: string): Promise<Comparison> {
  const runs = contendersIn(engine, project, group);
  const read = await Promise.all(
    runs.map(async (run) => {
      const context = await contextOf(engine, project, run.id);
      const size = isActive(run.status) ? undefined : await sizeOf(context).catch(() => undefined);
      return { run, size, tasks: context.state.tasks };
    }),
  );
  const results = read
    .filter(({ run }) => canBePicked(run))
    .map(({ run: { id, spend, elapsedMs }, size, tasks }) => {
      return { run: id, proofs: tasks.flatMap((task) => proofOfTask(task) ?? []), size, spend, elapsedMs };
    });
  return {
    title: runs[0].contender.title,
    task: read[0]?.tasks[0]?.text ?? '',
    contenders: read.map(({ run, size }) => ({ ...run, size })),
    proposal: pickOf(runs) ? undefined : propose(results),
  };
}

async function sizeOf(context: RunContext): Promise<Size> {
  const files = (await Promise.all(context.state.tasks.map((task) => filesOf({ ...context, task })))).flat();
  return {
    files: new Set(files.map(({ path }) => path)).size,
    added: files.reduce((sum, { lines }) => sum + (lines?.added ?? 0), 0),
    removed: files.reduce((sum, { lines }) => sum + (lines?.removed ?? 0), 0),
  };
}

/** Commits that follow one another are measured as one, since a file that two of them change has no count otherwise. */
function filesOf(context: TaskContext): Promise<ChangedFile[]> {
  const { changes, status } = context.task;
  const [first, last] = [changes[0], changes.at(-1)];
  const isUnbroken = changes.slice(1).every(({ before }, at) => before === changes[at]?.after);
  return first && last && status === 'done' && isUnbroken
    ? filesBetween(storeCheckout(context), first.before, last.after)
    : changedFiles(context);
}
