import type { QueryKey, UseQueryOptions } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import type { FlowChange } from '../../core/api/flows';
import { toast } from '../ui/Toasts';
import { api } from './api';
import { type Queried, queryClient, useSteadyQuery } from './queries';
import { follow } from './useStream';

const listeners = new Set<(change: FlowChange) => void>();

/** Feeds the hooks below from one stream. Returns the way to stop. */
export function watchFlows(project: string): () => void {
  return follow<FlowChange>(
    (signal) => api.flows.watch({ project }, { signal }),
    (change) => {
      for (const listener of listeners) listener(change);
    },
    (message) => toast(`Changes to the flows' files will not show by themselves. ${message}`, 'bad'),
  );
}

export function useFlowChanges(listener: (change: FlowChange) => void): void {
  const onChange = useEffectEvent(listener);
  useEffect(() => {
    const own = (change: FlowChange): void => onChange(change);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}

/** Asks again whenever the library changes or a change `concerns` it. */
export function useLiveQuery<Value, Key extends QueryKey>(
  options: UseQueryOptions<Value, Error, Value, Key>,
  concerns?: (change: Exclude<FlowChange, { type: 'library' }>) => boolean,
): Queried<Value> {
  useFlowChanges(async (change) => {
    if (change.type !== 'library' && !concerns?.(change)) return;
    const own = { queryKey: options.queryKey, exact: true };
    // An answer on its way may be older than the change. It is waited for, or steady writes would drop every one.
    await queryClient.refetchQueries({ ...own, fetchStatus: 'fetching' }, { cancelRefetch: false });
    await queryClient.invalidateQueries(own, { cancelRefetch: false });
  });
  return useSteadyQuery(options);
}
