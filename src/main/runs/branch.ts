import { constants, cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Inputs } from '../../core/api/contract';
import { Problem } from '../../core/problem';
import { fold } from '../../core/run/apply';
import { branchRefusal } from '../../core/run/branching';
import type { RunEvent } from '../../core/run/events';
import { findPull } from '../../core/run/pulls/pull';
import { jobIdOf, taskOf } from '../../core/run/state';
import { queueTip } from '../../core/run/work';
import { jobFolder } from '../engine/context';
import { JournalReader } from '../engine/journal';
import { existing, isAncestor, publish } from '../system/git/commits';
import { updateRefs } from '../system/git/refs';
import { projectCheckout, storeCheckout, storeFolder } from '../workspace/places';
import { runBranchName } from '../workspace/run-branch';
import { workAtBoundary } from '../workspace/version-1';
import type { BegunRun, Engine } from './engine';
import { startRun } from './start';
import { RunStore } from './store';

/** A new run that shares the original's past up to a try, and goes on from the code as it was then. */
export async function branchRun(
  engine: Engine,
  { project, run, session, prompt, agent }: Inputs['stepIn']['branch'],
): Promise<BegunRun> {
  const runs = engine.runs(project);
  const events = new JournalReader(runs.locate(run)).next();
  const whole = fold(events);
  const agentTry = whole.jobs[session - 1];
  const refusal = branchRefusal(whole, agentTry);
  if (refusal || !agentTry) throw new Problem(refusal ?? '');

  const id = RunStore.newId();
  const past = events
    .slice(
      0,
      events.findIndex((event) => event.type === 'step-started' && jobIdOf(event.step) === session),
    )
    .map((event): RunEvent => (event.type === 'run-started' ? { ...event, spec: { ...event.spec, id } } : event));
  const state = fold(past);
  const [original, runFolder] = [runs.folderOf(run), runs.folderOf(id)];
  const context = { state, runFolder, env: await engine.env, task: taskOf(state, agentTry.item) };
  const branch = await runBranchName(projectCheckout(context), `branch-${id}`);
  try {
    const shared = [storeFolder(''), 'left-out', ...state.jobs.map((each) => jobFolder('', each.id))];
    for (const path of shared.filter((each) => existsSync(join(original, each))))
      cpSync(join(original, path), join(runFolder, path), { recursive: true, mode: constants.COPYFILE_FICLONE });

    // A try that this run shares with one that it was branched from was kept under that run's name.
    const owner =
      events.flatMap((event) =>
        event.type === 'run-branched' && event.from.session > session ? event.from.run : [],
      )[0] ?? run;
    const work = agentTry.before
      ? context.task.work
      : await workAtBoundary(context, `refs/ralph/${owner}/before-${session}`);
    const store = storeCheckout(context);
    if (!work || (await existing(store, [work.base, work.files])).length < 2)
      throw new Problem('The files as they were then are no longer in the project’s history.', 'not-found');
    // Other work may have landed since the task began.
    const landed = findPull(state, context.task.pull)?.tip ?? queueTip(state) ?? state.changes.at(-1)?.after;
    const isNewer = landed && !(await isAncestor(store, landed, work.base));
    await publish(store, [isNewer ? landed : work.base], `refs/heads/${branch}`);

    const branching = {
      type: 'run-branched' as const,
      from: { run, session },
      branch,
      item: agentTry.item,
      work,
      prompt,
    };
    return await startRun(engine, { past, branching, overrides: agent ? { agents: [agent] } : {} });
  } catch (error) {
    rmSync(runFolder, { recursive: true, force: true });
    await updateRefs(projectCheckout(context), [[`refs/heads/${branch}`]]);
    throw error;
  }
}
