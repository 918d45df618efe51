import { loopOf } from '../../../core/flow/flow';
import { itemLabel } from '../../../core/run/activity';
import { agentTitle } from '../../../core/run/agents';
import { findItem, type RunState, type Session } from '../../../core/run/state';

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
  const item = findItem(state, session.item);
  if (!item) return {};
  const { taskFile, stages } = loopOf(state.spec.flow, item.loop);
  return { task: taskFile && itemLabel(item), stage: stages.length > 1 ? session.stage : undefined };
}

/** What a session worked on, saying only what tells it apart: "04 Search API · green · try 2". */
export function sessionSubject(state: RunState, session: Session): string {
  const { task, stage } = sessionPlace(state, session);
  return [task, stage, (!task || session.visit > 1) && `try ${session.visit}`].filter(Boolean).join(' · ');
}
