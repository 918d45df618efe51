import { loopOf } from '../../../core/flow/flow';
import type { Trial } from '../../../core/proof/proof';
import { taskLabel } from '../../../core/run/activity';
import { agentTitle } from '../../../core/run/agents';
import { runCheckWords, setUpWords } from '../../../core/run/command-words';
import { findTask, type Job, type RunState } from '../../../core/run/state';
import { stageTitle } from '../graph/steps';

/** What a trial ran on, short enough to stand in place of "try 2". */
export const TRIAL_NAMES: Record<Trial, string> = {
  before: 'before the work',
  'earlier-tests': 'earlier tests',
  'new-tests': 'earlier code',
  'with-edits': 'with your changes',
  'with-extras': 'with your files',
  spoiled: 'on broken code',
  opinion: 'second opinion',
};

/** Who or what ran in a job. */
export function jobName(state: RunState, { kind, label }: Job): string {
  switch (kind) {
    case 'turn':
      return agentTitle(label);
    case 'check':
      return runCheckWords(state, label);
    case 'setup':
      return setUpWords(label);
    case 'commit':
      return 'Saving';
  }
}

/** A job's task and stage, each only where its loop can have several. */
export function jobPlace(state: RunState, job: Job): { task?: string; stage?: string } {
  const task = findTask(state, job.item);
  if (!task) return {};
  const { taskFile, stages } = loopOf(state.spec.flow, task.loop);
  const stage = stages.find(({ name }) => name === job.stage);
  const isNamed = !job.trial && (stage?.isOpinion || stages.filter(({ isOpinion }) => !isOpinion).length > 1);
  return { task: taskFile && taskLabel(task), stage: isNamed && stage ? stageTitle(stage) : undefined };
}

/** What a job worked on, saying only what tells it apart: "04 Search API · green · try 2". */
export function jobSubject(state: RunState, job: Job): string {
  const { task, stage } = jobPlace(state, job);
  const step = job.trial ? TRIAL_NAMES[job.trial] : (!task || job.tryNumber > 1) && `try ${job.tryNumber}`;
  return [task, stage, step].filter(Boolean).join(' · ');
}

export function jobTitle(state: RunState, job: Job): string {
  return `${jobSubject(state, job)} · ${jobName(state, job)}`;
}
