import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Commit } from '../../../../core/run/events';
import { isPrivate } from '../../../../core/run/work';
import { useRunContext } from '../context';

export function CommitLine({ commit, onOpen }: { commit: Commit; onOpen: () => void }): ReactNode {
  const isNamed = !isPrivate(useRunContext().state);
  const title = isNamed ? `${commit.subject} (${commit.id.slice(0, 7)})` : commit.subject;
  return (
    <button type="button" className="side-line row pressable-flush" title={title} onClick={onOpen}>
      <FileDiff className="soft" />
      <span className="grow truncate">{commit.subject}</span>
    </button>
  );
}
