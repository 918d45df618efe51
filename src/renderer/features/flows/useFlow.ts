import { useState } from 'react';
import type { FlowDetail, LoopStatus } from '../../../core/api/flows';
import { useFlowChanges, useLiveQuery } from '../../store/flowChanges';
import { type Queried, queries } from '../../store/queries';

/** A run can start, halt or ask without touching any of the flow's files. */
const REFRESH_MS = 2000;

/** What each part of a flow's page is given. */
export interface FlowProps {
  project: string;
  detail: FlowDetail;
}

/** A flow as it is on disk now. Trackers change too often to load it for each: see `useLoopStatus`. */
export function useFlow(project: string, flow: string): Queried<FlowDetail> {
  const loaded: Queried<FlowDetail> = useLiveQuery(
    queries.flows.get.queryOptions({
      input: { project, flow },
      refetchOnWindowFocus: true,
      refetchInterval: REFRESH_MS,
    }),
    (change) =>
      change.type === 'file' &&
      change.flow === flow &&
      !loaded.data?.files.some(({ path, kind }) => kind === 'tracker' && path === change.path),
  );
  return loaded;
}

/** A loop's status as it was last pushed, until a newer `loaded` takes its place. */
export function useLoopStatus(flow: string, loaded: LoopStatus): LoopStatus {
  const [pushed, setPushed] = useState<{ status: LoopStatus; over: LoopStatus }>();
  useFlowChanges((change) => {
    const isOwn = change.type === 'status' && change.flow === flow && change.status.key === loaded.key;
    if (isOwn) setPushed({ status: change.status, over: loaded });
  });
  return pushed?.over === loaded ? pushed.status : loaded;
}
