// The level at which a task ends, and the one question about all those in which nothing was changed.
import { loopOf } from '../flow/flow';
import { blankProof } from '../proof/proof';
import type { Resolution } from './events';
import type { RunState } from './state';
import { type DoneTask, inWorktree, type Question, type Task } from './task';
import { restarted } from './task-list';
import { choice } from './transitions';
import { hasChosen, resolvedAs } from './work';

/** `commit` is what has landed. */
export function withFinalProof(state: RunState, task: Task, commit?: string): Task {
  const loop = loopOf(state.spec.flow, task.loop);
  const tried = loop.stages.filter(({ name, isOpinion }) => task.tries[name] && !isOpinion);
  const last = tried.at(-1);
  // One that ends in a report is there to look, and commits only what it has had to mend.
  const wasToChange =
    !(last?.document || last?.findings || last?.proposesChecks) &&
    tried.some((stage) => stage.commit) &&
    tried.some(
      ({ agent, readOnly, document, findings, produces }) => agent && !(readOnly || document || findings || produces),
    );
  // In place, only the checks look at the files.
  const isIdle = inWorktree(task) ? !task.hasCommitted && task.commits.length === 0 : task.hasCommitted === false;
  // An answer in words is a whole mend, with nothing to prove or to ask about.
  if (task.mend && task.commits.length === 0) return { ...task, proof: undefined, checks: [] };
  if (isIdle && wasToChange) {
    const level = resolvedAs(task, 'copy').length ? 'unchecked' : 'unchanged';
    return { ...task, proof: { ...blankProof(level), flaky: task.flaky } };
  }
  const proof = task.proof ?? (wasToChange || task.commits.length ? blankProof('unchecked') : undefined);
  return { ...task, proof: proof && { ...proof, commit } };
}

/** It is finished with nothing changed, and the person has not said that this is right. */
export function isUnconfirmed(task: Task): boolean {
  return task.status === 'done' && task.proof?.level === 'unchanged' && !hasChosen(task, 'tick');
}

export function awaitsWord(task: Task): boolean {
  return isUnconfirmed(task) && !hasChosen(task, 'leave-open');
}

export function unchangedQuestion({ tasks }: RunState): Question {
  const idle = tasks.filter(awaitsWord);
  const [what, them] = idle.length === 1 ? [`"${idle[0]?.title}"`, 'it'] : [`${idle.length} tasks`, 'them'];
  return {
    kind: 'unchanged',
    text: `The agent changed nothing for ${what}, so nothing is verified. Was there nothing to do?`,
    output: idle.map(({ title, summary }) => `${title}${summary ? `: ${summary}` : ''}`).join('\n'),
    options: [
      choice('Nothing had to be done', `Count ${them} as finished.`, { choice: 'tick' }),
      choice('Try again', `Give ${them} to the agent again.`, { choice: 'send-back' }),
      choice(`Leave ${them} open`, 'End the run, with no box ticked.', { choice: 'leave-open' }),
    ],
  };
}

export function withWord(state: RunState, resolution: Resolution, text: string): RunState {
  const remark =
    `An earlier try at this task changed nothing, and the person says that there is work to do. ${text}`.trim();
  const answered = (task: DoneTask): Task =>
    resolution.choice === 'send-back'
      ? { ...restarted(state, task), remarks: [...task.remarks, remark] }
      : { ...task, question: undefined, resolutions: [...task.resolutions, resolution] };
  return {
    ...state,
    tasks: state.tasks.map((task) => (task.status === 'done' && awaitsWord(task) ? answered(task) : task)),
  };
}
