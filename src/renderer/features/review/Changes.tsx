import { type ReactNode, useMemo } from 'react';
import { queries, useSteadyQuery } from '../../store/queries';
import { Few } from '../../ui/Few';
import { Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { FileDiff } from './FileDiff';
import { filesOf, type PatchedFile } from './patch';

const OPEN_FILES = 10;

export const IN_PLACE = 'The work was done in your folder itself, so its changes cannot be told from yours.';

interface Loaded {
  files?: PatchedFile[];
  error: Error | null;
  refetch: () => void;
}

/** Those of a task or, without one, of the whole run. */
export function useChanges(of: { item?: string; isTakenBack?: boolean }, mayHaveAny = true): Loaded {
  const { state, ref } = useRunContext();
  const input = { project: ref.project, run: ref.run, ...of };
  const dropped = state.tasks.filter(({ takenBack }) => takenBack).length;
  const { data, error, refetch } = useSteadyQuery(
    queries.review.changes.queryOptions({
      input,
      queryKey: ['review-changes', input, state.status, state.tip, dropped],
      enabled: mayHaveAny,
    }),
  );
  const files = useMemo(() => (mayHaveAny ? data && filesOf(data) : []), [data, mayHaveAny]);
  return { files, error, refetch };
}

/** Without an `owner` for its comments, it takes none. */
export function Changes({ owner, changes: { files, error, refetch } }: { owner?: string; changes: Loaded }): ReactNode {
  const { isReadOnly } = useRunContext();
  if (error) return <Failed title="The changes could not be read" message={error.message} onRetry={refetch} />;
  if (!files) return <Loading />;
  return (
    <Few rows={[...files.entries()]} first={OPEN_FILES}>
      {([at, file]) => (
        <FileDiff
          key={`${at} ${file.path}`}
          file={file}
          owner={isReadOnly ? undefined : owner}
          startsOpen={at < OPEN_FILES}
        />
      )}
    </Few>
  );
}
