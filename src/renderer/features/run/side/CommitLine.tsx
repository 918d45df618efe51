import { FileDiff, GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Commit } from '../../../../core/run/events';
import { isPrivate } from '../../../../core/run/work';
import { useRunContext } from '../context';

export function CommitLine({ commit, onOpen }: { commit: Commit; onOpen: () => void }): ReactNode {
  const isNamed = !isPrivate(useRunContext().state);
  const Icon = isNamed ? GitCommitHorizontal : FileDiff;
  return (
    <button type="button" className="side-line row pressable-flush" title={commit.subject} onClick={onOpen}>
      <Icon className="soft" />
      <span className="grow truncate">{commit.subject}</span>
      {isNamed && <span className="faint mono">{commit.id.slice(0, 7)}</span>}
    </button>
  );
}
