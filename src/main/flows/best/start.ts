import type { Inputs } from '../../../core/api/contract';
import { contenderNames } from '../../../core/best/contender';
import { inPlaceRefusal } from '../../../core/best/refusal';
import { Problem } from '../../../core/problem';
import { readProject } from '../../projects/project';
import type { BegunRun, Engine } from '../../runs/engine';
import { draftRun, type RunRequest, startRun } from '../../runs/start';
import { RunStore } from '../../runs/store';
import { deleteRun } from '../../runs/trash';
import { type LoopRequest, runRequestOf } from '../verified-task';
import { discardAll } from './pick';

/** Starts a run of the task for each agent, or none. Answers with the group's id. */
export async function startBest(
  engine: Engine,
  { agents, ...request }: Inputs['best']['start'] & LoopRequest,
): Promise<string> {
  const env = await engine.env;
  const { lack, settings } = await readProject(engine.home, request.project, env);
  const refusal = inPlaceRefusal(lack, request.overrides?.deliver ?? settings.deliver);
  if (refusal) throw new Problem(refusal);

  // Made once, so that all are given the same context.
  const shared = await runRequestOf(engine, request);
  const group = RunStore.newId();
  const requests = contenderNames(agents).map(
    (name, place): RunRequest => ({
      ...shared,
      title: `${shared.title} · ${name}`,
      contender: { group, title: shared.title, name, place, of: agents.length },
      overrides: { ...shared.overrides, agents: agents.slice(place, place + 1), deliver: 'branch' },
    }),
  );
  // Whatever would refuse one of them is met before any has spent anything.
  await Promise.all(requests.map((each) => draftRun(engine, each, (spec) => engine.dispatcher.settle(spec))));

  const started: BegunRun[] = [];
  try {
    for (const each of requests) started.push(await startRun(engine, each));
  } catch (error) {
    await takeBack(engine, request.project, started).catch(() => undefined);
    throw error;
  }
  return group;
}

async function takeBack(engine: Engine, project: string, started: BegunRun[]): Promise<void> {
  await discardAll(engine, project, started);
  for (const { id } of started) await deleteRun(engine, project, id);
}
