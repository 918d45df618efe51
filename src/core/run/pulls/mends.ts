// One round of mending is one more task on the pull request.
import { type Loop, loopOf } from '../../flow/flow';
import { loopFor, unusedId } from '../follow-up';
import { type RunState, taskOf, withTask } from '../state';
import { isSettled, taskKey } from '../task';
import { listTasks } from '../task-list';
import { mendLimitOf, openMendOf, unheard } from './limits';
import { mendTextOf } from './mend-text';
import type { PullFact } from './model';
import { amendPull, isEnded, isLetGo, pullOf, tasksOfPull } from './pull';

/** Causes that come during a round, or past a limit, stay unheard, and are to be given again. */
export function withMend(before: RunState, request: PullFact<'mend-requested'>): RunState {
  const pull = pullOf(before, request.pull);
  const causes = unheard(before, pull, request.causes);
  // Whatever lacked a round has passed, as when a job is run again.
  if (request.causes.length === 0) return amendPull(before, pull.branch, { lacksMend: undefined });
  if (causes.length === 0 || isEnded(pull) || isLetGo(before, pull) || openMendOf(before, pull)) return before;
  if (mendLimitOf(before, pull)) return amendPull(before, pull.branch, { lacksMend: true });

  const subjects = tasksOfPull(before, pull).filter((task) => !task.mend && task.commits.length > 0);
  const [loop, id] = [loopFor(before, subjects), unusedId(before, 'pull-request-mend')];
  const stage = mendingStageOf(loopOf(before.spec.flow, loop));
  const base = causes.findLast((cause) => cause.kind === 'conflict')?.commit;
  const listed = listTasks(before, loop, [{ id, needs: [], ...mendTextOf(causes, subjects) }], []);
  const state = withTask(listed, {
    ...taskOf(listed, taskKey(loop, id)),
    stage,
    pull: pull.branch,
    about: subjects.map(({ key }) => key),
    mend: { causes: causes.map(({ id, kind }) => ({ id, kind })), stage, base },
  });
  const isFollowingUp = before.isFollowingUp || before.tasks.every(isSettled) || undefined;
  return amendPull({ ...state, isFollowingUp }, pull.branch, { lacksMend: undefined });
}

/** The stage that writes the code. Planning, a failing test and an approval are behind a pull request. */
function mendingStageOf({ stages }: Loop): string {
  const writers = stages.filter(
    (stage) => stage.agent && !stage.readOnly && !stage.isOpinion && stage.check?.expect !== 'fail',
  );
  const plain = writers.filter(
    ({ document, findings, produces, choose, proposesChecks }) =>
      !(document || findings || produces || choose || proposesChecks),
  );
  return (plain.find(({ check }) => check) ?? plain[0] ?? writers[0] ?? stages[0])?.name ?? '';
}
