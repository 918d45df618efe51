import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ForgeKind, ProjectForge } from '../../../core/forge/types';
import { queries, queryClient } from '../../store/queries';

export const FORGE_NAMES: Record<ForgeKind, string> = { github: 'GitHub', gitea: 'Gitea or Forgejo' };

/** Which forge the project is on, and who is signed in to it. */
export function useForge(project: string): UseQueryResult<ProjectForge> {
  return useQuery(queries.forges.project.queryOptions({ input: { project } }));
}

/** Resolves once all that is shown about forges has been asked for again. */
export async function noteForgesChanged(): Promise<void> {
  const filter = { queryKey: queries.forges.key() };
  await queryClient.cancelQueries(filter);
  await queryClient.invalidateQueries(filter);
}
