import type { RunState, Session } from '../../../core/run/state';
import { sessionName, sessionSubject } from '../run/sessionWords';

export function sessionTitle(state: RunState, session: Session): string {
  return `${sessionSubject(state, session)} · ${sessionName(session)}`;
}
