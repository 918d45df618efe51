import { createTanstackQueryUtils, type RouterUtils } from '@orpc/tanstack-query';
import {
  type DataTag,
  focusManager,
  notifyManager,
  QueryClient,
  type QueryKey,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import { useRef } from 'react';
import type { Api } from '../../core/api/contract';
import { api } from './api';

export const queries: RouterUtils<Api> = createTanstackQueryUtils(api);

// The engine is on this computer: it needs no network, and asking again would only delay a refusal.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: false,
      // Files change behind the window's back, so an answer is kept only while it is shown.
      gcTime: 0,
      refetchOnWindowFocus: false,
      refetchIntervalInBackground: true,
      // A new answer has to be told from the last one even if it is equal: see `useLoopStatus`.
      structuralSharing: false,
    },
    mutations: { networkMode: 'always' },
  },
});

// The window often stays visible beside the editor in which the person changes files.
focusManager.setEventListener((onFocus) => {
  const listener = (): void => onFocus();
  window.addEventListener('focus', listener);
  return () => window.removeEventListener('focus', listener);
});

// With the default timer, a form that closes after a save would show the old value for a frame.
notifyManager.setScheduler(queueMicrotask);

export type Queried<Value> = Pick<UseQueryResult<Value>, 'data' | 'error' | 'refetch'>;

/**
 * For a query that polls or whose input changes, where `useQuery` would flicker: the last data stays while the next
 * loads and when that fails, and the last error stays until the next answer. Another subject needs another React `key`.
 */
export function useSteadyQuery<Value, Key extends QueryKey>(
  options: UseQueryOptions<Value, Error, Value, Key>,
): Queried<Value> {
  const { data, error, isPending, refetch } = useQuery(options);
  const last = useRef({ data, error });
  if (!isPending) last.current = { data: data ?? last.current.data, error };
  return { ...last.current, refetch };
}

/** Asks again. Unlike `refetch`, it also drops a first answer that is still on its way. */
export function refresh(queryKey: QueryKey): void {
  void queryClient.cancelQueries({ queryKey });
  void queryClient.invalidateQueries({ queryKey });
}

/** Takes an answer that came some other way, such as from a save, and drops an older one that is on its way. */
export function overwrite<Value>(queryKey: DataTag<QueryKey, Value, Error>, data: NoInfer<Value>): void {
  void queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData<Value>(queryKey as QueryKey, data);
}
