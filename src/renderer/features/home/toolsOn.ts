// The readiness of another computer.
import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Readiness } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { queries, queryClient } from '../../store/queries';

/** A check starts every agent's program there, so a second viewer takes what the first has found. */
export function useToolsOn(computer: Computer | undefined): UseQueryResult<Readiness[]> {
  const input = computer ? { host: computer.host } : skipToken;
  return useQuery(queries.computers.readiness.queryOptions({ input, refetchOnMount: false, gcTime: 1000 }));
}

export async function noteToolsChangedOn({ host }: Computer): Promise<void> {
  const query = queries.computers.readiness.queryOptions({ input: { host }, gcTime: 1000 });
  await queryClient.cancelQueries(query);
  await queryClient.prefetchQuery(query);
}
