import { useQuery } from '@tanstack/react-query';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { queries } from '../../store/queries';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { Patch } from '../run/side/Patch';

/** An exported run holds only the changed lines and those around them, so there are no whole files to compare. */
export function StoredPatch({ taskKey }: { taskKey: string }): ReactNode {
  const { project, run } = useRunContext().ref;
  const { data, error, refetch } = useQuery(queries.runs.diff.queryOptions({ input: { project, run, item: taskKey } }));
  if (error) return <Failed title="The changes could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (!data.patch.trim()) return <Empty icon={FileDiff} title="No changes" />;
  return (
    <div className="changes">
      <div>
        {data.cut && <p className="changed-note faint">This is the first megabyte of a larger change.</p>}
        <div className="changed-text">
          <Patch>{data.patch}</Patch>
        </div>
      </div>
    </div>
  );
}
