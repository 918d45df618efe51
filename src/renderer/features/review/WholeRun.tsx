import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasWorktrees } from '../../../core/run/work';
import { Empty } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { Changes, IN_PLACE, useChanges } from './Changes';
import { sizeWords } from './patch';
import { WHOLE_RUN } from './unsent';

/** One diff of all that the run did. */
export function WholeRun(): ReactNode {
  const { state } = useRunContext();
  const changes = useChanges({});
  if (changes.files?.length === 0) {
    return (
      <Empty icon={FileDiff} title="No changes to show">
        {hasWorktrees(state) ? 'This run has no work that changes a file.' : IN_PLACE}
      </Empty>
    );
  }
  const isUnfinished = state.tasks.every((task) => task.changes.length === 0);
  return (
    <>
      {changes.files && (
        <p className="soft">
          {sizeWords(changes.files)}{' '}
          {isUnfinished ? 'This work is not finished.' : "This is the run's own finished work."}
        </p>
      )}
      <Changes owner={WHOLE_RUN} changes={changes} />
    </>
  );
}
