import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Task } from '../../../../core/run/task';
import { queries } from '../../../store/queries';
import { Notice } from '../../../ui/Notice';
import { useRunContext } from '../context';
import { Patch } from './Patch';

/** On an approval's card: every line that the task has changed. */
export function WorkToApprove({ task: { key, work } }: { task: Task }): ReactNode {
  const { project, run } = useRunContext().ref;
  const { data, error } = useQuery(
    queries.runs.diff.queryOptions({
      input: { project, run, item: key },
      queryKey: ['work-to-approve', project, run, key, work?.files],
    }),
  );
  if (error) return <Notice tone="attention">The changes could not be read. {error.message}</Notice>;
  if (!data?.patch.trim()) return null;
  return (
    <>
      {data.cut && <p className="faint">This is the first megabyte of a larger change.</p>}
      <div className="diff framed">
        <Patch label="The work to approve">{data.patch}</Patch>
      </div>
    </>
  );
}
