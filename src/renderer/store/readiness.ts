import { queryOptions, useQuery } from '@tanstack/react-query';
import type { Readiness } from '../../core/api/models';
import { api } from './api';
import { type Queried, queries, refresh } from './queries';

/** A check starts every agent's program. It takes no signal, so that it outlasts the screen that asked. */
const CHECK = queryOptions({
  queryKey: queries.app.readiness.key(),
  queryFn: () => api.app.readiness(),
  gcTime: Number.POSITIVE_INFINITY,
});

/** Starts a check or joins the one under way, and has nothing to show until that ends. */
export function useReadiness(): Queried<Readiness[]> & { isFetching: boolean } {
  const { data, error, isFetchedAfterMount, isFetching, refetch } = useQuery(CHECK);
  return isFetchedAfterMount
    ? { data, error, isFetching, refetch }
    : { data: undefined, error: null, isFetching, refetch };
}

/** What the latest check found, for screens that should not start one of their own. */
export function useLastReadiness(): Readiness[] {
  return useQuery({ ...CHECK, enabled: false }).data ?? [];
}

/** Something was installed, signed in to or chosen. If that was git, the project may be able to run now. */
export function noteToolsChanged(): void {
  refresh(CHECK.queryKey);
  refresh(queries.projects.open.key());
}
