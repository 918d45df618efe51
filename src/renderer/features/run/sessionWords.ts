import { loopOf } from '../../../core/flow/flow';
import type { Trial } from '../../../core/proof/proof';
import { taskLabel } from '../../../core/run/activity';
import { agentTitle } from '../../../core/run/agents';
import { findTask, type RunState, type Session } from '../../../core/run/state';
import { stageTitle } from '../graph/steps';

/** What a trial ran on, short enough to stand in place of "try 2". */
export const TRIAL_NAMES: Record<Trial, string> = {
  before: 'before the work',
  'earlier-tests': 'earlier tests',
  'new-tests': 'earlier code',
  'with-edits': 'with your changes',
  'with-extras': 'with your files',
  opinion: 'second opinion',
};

/** Who or what ran in a session. */
export function sessionName({ kind, label }: Session): string {
  switch (kind) {
    case 'turn':
      return agentTitle(label);
    case 'check':
      return label;
    case 'setup':
      return `Set-up · ${label}`;
    case 'commit':
      return 'Git hooks';
  }
}

/** A session's task and stage, each only where its loop can have several. */
export function sessionPlace(state: RunState, session: Session): { task?: string; stage?: string } {
  const task = findTask(state, session.item);
  if (!task) return {};
  const { taskFile, stages } = loopOf(state.spec.flow, task.loop);
  const stage = stages.find(({ name }) => name === session.stage);
  const isNamed = !session.trial && (stage?.isOpinion || stages.filter(({ isOpinion }) => !isOpinion).length > 1);
  return { task: taskFile && taskLabel(task), stage: isNamed && stage ? stageTitle(stage) : undefined };
}

/** What a session worked on, saying only what tells it apart: "04 Search API · green · try 2". */
export function sessionSubject(state: RunState, session: Session): string {
  const { task, stage } = sessionPlace(state, session);
  const step = session.trial ? TRIAL_NAMES[session.trial] : (!task || session.visit > 1) && `try ${session.visit}`;
  return [task, stage, step].filter(Boolean).join(' · ');
}

export function sessionTitle(state: RunState, session: Session): string {
  return `${sessionSubject(state, session)} · ${sessionName(session)}`;
}
