import { useQuery } from '@tanstack/react-query';
import type { Computer } from '../../core/computers/types';
import { useDraft } from './drafts';
import { queries } from './queries';

export interface RunOn {
  computers: Computer[];
  /** The one that is chosen for the project, unless that is this one. */
  computer?: Computer;
  /** For a request. Until a computer has been added there is no choice to tell of. */
  host?: string;
  choose(name: string): void;
}

export function useRunOn(project: string): RunOn {
  const { data: computers = [] } = useQuery(
    queries.computers.list.queryOptions({ gcTime: Infinity, refetchOnWindowFocus: true }),
  );
  const [chosen, choose] = useDraft(`run-on:${project}`, '');
  const computer = computers.find(({ name }) => name === chosen);
  return { computers, computer, host: computers.length ? (computer?.name ?? '') : undefined, choose };
}
