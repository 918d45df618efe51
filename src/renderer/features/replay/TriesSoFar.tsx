import { useQueries } from '@tanstack/react-query';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job, RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { queries } from '../../store/queries';
import { Empty, Loading } from '../../ui/Placeholder';
import { type Replay, useRunContext } from '../run/context';
import { Patch } from '../run/side/Patch';

function triesOf({ jobs }: RunState, { key }: Task): Job[] {
  return jobs.filter(({ kind, item }) => kind === 'turn' && item === key);
}

function endedTries(state: RunState, task: Task): Job[] {
  return triesOf(state, task).filter(({ status }) => status !== 'running');
}

/** By the playhead, the task's agents had done all that they ever did. */
export function hasAllTries(state: RunState, { events, whole }: Replay, task: Task): boolean {
  return events === undefined || endedTries(state, task).length === triesOf(whole, task).length;
}

/** What each try that had ended by the playhead changed, one after the other. */
export function TriesSoFar({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const { project, run } = ref;
  const diffs = useQueries({
    queries: endedTries(state, task).map(({ id }) =>
      queries.replay.diff.queryOptions({ input: { project, run, session: id } }),
    ),
  });
  if (diffs.some(({ isPending }) => isPending)) return <Loading />;
  const patch = diffs.map(({ data }) => data?.patch ?? '').join('');
  const isPartial = diffs.some(({ data }) => !data || data.cut);
  if (!patch.trim())
    return <Empty icon={FileDiff} title={isPartial ? 'These changes were not kept' : 'No changes yet'} />;
  return (
    <div className="headed">
      <p className="changed-note faint">
        What each try had changed by then, in order.{isPartial && ' Some of it was not kept.'}
      </p>
      <Patch>{patch}</Patch>
    </div>
  );
}
