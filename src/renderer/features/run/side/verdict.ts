import { needsBudget } from '../../../../core/run/budget';
import { isPushed } from '../../../../core/run/pulls/pull';
import { isDropped } from '../../../../core/run/review';
import type { RunState } from '../../../../core/run/state';
import { proofOfTask, summarise } from '../../../../core/run/summary';
import { isPrivate } from '../../../../core/run/work';
import { leftOpenWords } from '../places';

/** How a halted run ended, in a sentence. */
export function verdictOf(state: RunState): string {
  if (state.undoneBy) {
    return isPrivate(state)
      ? 'Everything that this run added to your folder was taken back.'
      : `Everything that this run added to your project was taken back.${leftOpenWords(state)}`;
  }
  if (state.isCleared && isPushed(state))
    return `What it had not sent to a pull request or added to your project was thrown away.${leftOpenWords(state)}`;
  if (state.isCleared) {
    return state.changes.length > 0
      ? 'The work that was kept apart was thrown away. What had been added to your project stays.'
      : 'Its work was thrown away, and none of it was added to your project.';
  }
  if (state.discarded) return `This run was put away, and cannot be resumed.${leftOpenWords(state)}`;
  if (needsBudget(state)) return 'The budget ran out before the work was finished.';
  switch (state.status) {
    case 'done':
      return doneWords(state);
    case 'failed':
      if (state.tasks.every(({ status, mend }) => status !== 'failed' || mend) && state.isTending)
        return 'Its tasks are finished, but a mend reached a limit before it passed. Resume to allow more tries.';
      return 'A limit was reached before the work passed. Resume to allow more tries.';
    case 'waiting':
      return 'The work so far is kept. It goes on once you have answered.';
    case 'interrupted':
      return 'Ralph Studio ended while this was running. Resume to go on from there.';
    default:
      return 'The work so far is kept. Resume to go on from there.';
  }
}

function doneWords(state: RunState): string {
  const { nothingToVerify, verified, isProven } = summarise(state);
  const levels = new Set(state.tasks.flatMap((task) => proofOfTask(task)?.level ?? []));
  if (state.tasks.some(isDropped) && state.tasks.every((task) => isDropped(task) || task.mark))
    return 'You dropped all of its work.';
  if (state.tasks.some(({ proof }) => proof?.isLapsed))
    return 'Some work was taken back, and what came after it has not been checked without it.';
  if (nothingToVerify) return 'This flow changes no code, so there was nothing to check.';
  if (isProven) return 'Ralph Studio ran the checks itself: something that failed before passes now.';
  if (verified && levels.has('checked')) {
    return levels.has('proven')
      ? 'The checks pass. For some tasks nothing shows that they do what was asked, so look those over.'
      : 'The checks pass, but nothing shows that the work does what was asked, so look it over.';
  }
  if (verified) return 'Ralph Studio ran the checks itself, and they passed.';
  if (levels.has('unchanged') && !levels.has('unchecked'))
    return levels.size > 1
      ? 'The agent changed nothing for some tasks, so those are not verified.'
      : 'The agent changed nothing, so there was nothing to verify.';
  return 'No check has proven all of this work, so look it over yourself.';
}
