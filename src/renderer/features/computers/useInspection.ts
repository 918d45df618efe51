import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Inspection } from '../../../core/computers/types';
import { queries } from '../../store/queries';

/** A computer's card and the dialog share one, so that what is mended in the dialog shows on the card. */
export function useInspection(host: string): UseQueryResult<Inspection> {
  return useQuery(queries.computers.check.queryOptions({ input: { host } }));
}
