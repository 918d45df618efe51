// The person's pick, and what becomes of the others.
import { contenderOf } from '../../../core/best/contender';
import { type ContenderRun, contendersOf, groupsAmong, pickOf } from '../../../core/best/group';
import { Problem } from '../../../core/problem';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { discardRun, stopHalted } from '../../runs/afterwards';
import type { ActiveRun, Engine } from '../../runs/engine';
import { withGroup } from '../../runs/one-pick';

type Named = { id: string };

/** The tidying that each engine has under way. */
const tidying = new WeakMap<Engine, Promise<unknown>>();

export function contendersIn(engine: Engine, project: string, group: string): [ContenderRun, ...ContenderRun[]] {
  const [first, ...rest] = contendersOf(engine.runs(project).list().runs, group);
  if (!first) throw new Problem('The runs of this comparison are no longer in this project.', 'not-found');
  return [first, ...rest];
}

export async function pick(engine: Engine, project: string, run: string): Promise<void> {
  const runs = engine.runs(project);
  if (!contenderOf(runs.load(run))) throw new Problem('This run is not one of several to pick from.');
  try {
    await engine.resume(project, run, { command: { type: 'delivery-chosen', deliver: 'merge' } });
  } catch (error) {
    const state = runs.load(run);
    const { pick } = contenderOf(state) ?? {};
    const isRepeat = pick === 'added' || (pick === 'adding' && isActive(state.status));
    if (!isRepeat) throw error;
  }
}

export function pickNone(engine: Engine, project: string, group: string): Promise<void> {
  return withGroup(engine.runs(project), group, async () => {
    const requireNoneAdded = (): ContenderRun[] => {
      const contenders = contendersIn(engine, project, group);
      const { name, pick } = pickOf(contenders)?.contender ?? {};
      if (pick !== 'added') return contenders.filter((run) => !run.discarded);
      throw new Problem(`The work of ${name} is in your project already. Undo its run to take it back.`, 'conflict');
    };
    await stopAll(engine, project, requireNoneAdded());
    // A delivery that had begun is seen through by stopping its run, even after a crash.
    const picked = pickOf(requireNoneAdded());
    if (picked) await stopHalted(engine, project, picked.id);
    await discardAll(engine, project, requireNoneAdded());
  });
}

export async function discardAll(engine: Engine, project: string, runs: Named[]): Promise<void> {
  await stopAll(engine, project, runs);
  const failures: unknown[] = [];
  for (const { id } of runs) await discardRun(engine, project, id).catch((error) => failures.push(error));
  if (failures.length) throw failures[0];
}

async function stopAll(engine: Engine, project: string, runs: Named[]): Promise<void> {
  const going = runs.flatMap(({ id }) => engine.going(id) ?? []);
  for (const { driver } of going) driver.send({ type: 'halt-requested', how: 'stop' });
  const away = runs.filter(({ id }) => engine.runs(project).isAway(id));
  await Promise.allSettled([
    ...going.map(({ finished }) => finished),
    ...away.map(({ id }) => engine.dispatcher.courier?.stop({ project, run: id })),
  ]);
}

/** For each run that starts or resumes, so that it does not matter by which button or command one was picked. */
export function attendContender(engine: Engine, { id, driver, finished }: ActiveRun): void {
  const contender = contenderOf(driver.state);
  if (!contender) return;
  const { project } = driver.state.spec;
  const group = (): ContenderRun[] => contendersOf(engine.runs(project).list().runs, contender.group);
  if (contender.pick && driver.state.status === 'running') {
    const others = group().filter((run) => run.id !== id);
    stopAll(engine, project, others).catch(() => undefined);
  }
  finished.then(({ status }) => isActive(status) || tidyGroups(engine, group())).catch(() => undefined);
}

/**
 * Discards the others, in each group among these runs whose pick has arrived. It also makes up for a crash in between.
 * What cannot be discarded now is kept until the next time.
 */
export function tidyGroups(engine: Engine, runs: RunSummary[]): void {
  for (const [loser] of groupsAmong(runs).map(losersAmong)) {
    if (!loser) continue;
    const { project, contender } = loser;
    const tidy = (): Promise<void> =>
      withGroup(engine.runs(project), contender.group, async () =>
        discardAll(engine, project, losersAmong(contendersIn(engine, project, contender.group))),
      );
    tidying.set(
      engine,
      Promise.resolve(tidying.get(engine))
        .then(tidy)
        .catch(() => undefined),
    );
  }
}

export async function whenTidied(engine: Engine): Promise<void> {
  const awaited = tidying.get(engine);
  await awaited;
  if (tidying.get(engine) !== awaited) await whenTidied(engine);
}

function losersAmong(contenders: ContenderRun[]): ContenderRun[] {
  const winner = pickOf(contenders);
  return winner?.contender.pick === 'added' ? contenders.filter((run) => run !== winner && !run.discarded) : [];
}
