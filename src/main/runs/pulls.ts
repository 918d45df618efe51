// Tells a run what has happened to its pull requests, whether it is going or has halted.

import { Problem } from '../../core/problem';
import { refusalOf } from '../../core/run/commands';
import { effectOf } from '../../core/run/pulls/judging';
import { unheard } from '../../core/run/pulls/limits';
import type { Cause, PullCommand } from '../../core/run/pulls/model';
import { findPull } from '../../core/run/pulls/pull';
import { canWake } from '../../core/run/pulls/tending';
import { interrupt } from '../../core/run/resume';
import { isSettled } from '../../core/run/task';
import type { Journal } from '../engine/journal';
import { maskerOf } from '../engine/masking';
import { isAncestor } from '../system/git/commits';
import { nestedEnvFiles } from '../system/known-secrets';
import { type RunContext, storeCheckout } from '../workspace/places';
import { keepFetched, showPull } from '../workspace/pull-branch';
import { contextOf, withJournal } from './afterwards';
import type { BegunRun, Engine } from './engine';

/** They keep a round within the limit of a prompt. Further causes are left for the next. */
const MOST = { causes: 40, length: 16_000, name: 300 };

/**
 * Records the fact unless it says nothing new, and resumes a run that it gives work to. Each commit that it names has
 * to be in the person's repository. It is refused as a conflict while another process drives the run.
 */
export async function recordPull(
  engine: Engine,
  project: string,
  run: string,
  given: PullCommand,
): Promise<BegunRun | undefined> {
  const context = await contextOf(engine, project, run);
  const command = await readied(context, given);
  const refusal = refusalOf(context.state, command);
  if (refusal) throw new Problem(refusal, 'conflict');
  if (effectOf(context.state, command) === 'none') return engine.going(run);
  await keepFetched(context, commitsIn(command));
  if (command.type === 'pull-moved' && command.holds !== command.commit)
    await showPull(context, command.pull, command.commit);

  const going = engine.going(run);
  if (going?.driver.send(command)) return going;
  let wakes = false;
  const note = async ({ state }: RunContext, journal: Journal): Promise<void> => {
    const effect = effectOf(state, command);
    wakes = effect === 'work' && canWake(state);
    if (wakes || effect === 'none') return;
    const event = journal.append(command);
    engine.announce(event, state, interrupt(journal.state));
    // All that it lacked was a mend, which a pull request that has ended no longer needs.
    const isOver = journal.state.tasks.every((task) => isSettled(task) && !task.question);
    if (isOver && state.status !== 'done' && canWake(state)) journal.append({ type: 'run-halted', status: 'done' });
  };
  await engine.betweenFacts(run, () => withJournal(engine, project, run, note));
  return wakes ? engine.resume(project, run, { command }) : undefined;
}

function commitsIn(command: PullCommand): string[] {
  if (command.type === 'base-found' || command.type === 'pull-moved') return [command.commit];
  if (command.type !== 'mend-requested') return [];
  return command.causes.flatMap((cause) => (cause.kind === 'conflict' ? cause.commit : []));
}

async function readied(context: RunContext, command: PullCommand): Promise<PullCommand> {
  if (command.type === 'pull-moved') {
    // A crash may have come between our push and its record, and somebody has built on that push since.
    for (const { commit } of findPull(context.state, command.pull)?.unpushed.toReversed() ?? [])
      if (await isAncestor(storeCheckout(context), commit, command.commit)) return { ...command, holds: commit };
  }
  if (command.type !== 'mend-requested') return command;
  const masker = maskerOf({ ...context, envFiles: nestedEnvFiles(context.state.spec.project) });
  const pull = findPull(context.state, command.pull);
  const fresh = pull ? unheard(context.state, pull, command.causes) : [];
  const causes = fresh.slice(0, MOST.causes).map((cause) => clipped(cause, (text) => masker.text(text)));
  return { ...command, causes };
}

/** Masked first, since a cut could leave a part of a secret. */
function clipped(cause: Cause, masked: (text: string) => string): Cause {
  if (cause.kind === 'conflict') return cause;
  if (cause.kind === 'ci')
    return { ...cause, name: masked(cause.name).slice(0, MOST.name), log: masked(cause.log).slice(-MOST.length) };
  const hunk = cause.hunk && masked(cause.hunk).slice(-MOST.length);
  return { ...cause, hunk, text: masked(cause.text).slice(0, MOST.length) };
}
