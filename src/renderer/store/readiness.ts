import { queryOptions, useQuery } from '@tanstack/react-query';
import type { Readiness } from '../../core/api/models';
import type { ToolChange } from '../../core/api/welcome';
import { dismissFailures, toast } from '../ui/Toasts';
import { api } from './api';
import { type Queried, queries, queryClient, refresh } from './queries';
import { follow } from './useStream';

const RANKS: Record<Readiness['status'], number> = { missing: 0, unavailable: 0, 'signed-out': 1, ready: 2 };
const mendListeners = new Set<() => void>();

/** A check starts every agent's program. It takes no signal, so that it outlasts the screen that asked. */
const CHECK = queryOptions({
  queryKey: queries.app.readiness.key(),
  queryFn: check,
  gcTime: Number.POSITIVE_INFINITY,
});

function lastFound(): Readiness[] {
  return queryClient.getQueryData<Readiness[]>(queries.app.readiness.key()) ?? [];
}

async function check(): Promise<Readiness[]> {
  const tools = await api.app.readiness();
  const isMended = lastFound().some((was) =>
    tools.some(({ id, status }) => id === was.id && RANKS[status] > RANKS[was.status]),
  );
  if (isMended) noteMended();
  return tools;
}

/** A tool or a sign-in that was lacking is there now, so refusals that are still shown may no longer hold. */
export function noteMended(): void {
  for (const listener of mendListeners) listener();
}

/** For whatever still says that a tool is missing. Returns the way to stop listening. */
export function onToolMended(listener: () => void): () => void {
  mendListeners.add(listener);
  return () => mendListeners.delete(listener);
}

/** Starts a check or joins the one under way, and has nothing to show until that ends. */
export function useReadiness(): Queried<Readiness[]> & { isFetching: boolean } {
  const { data, error, isFetchedAfterMount, isFetching, refetch } = useQuery(CHECK);
  return isFetchedAfterMount
    ? { data, error, isFetching, refetch }
    : { data: undefined, error: null, isFetching, refetch };
}

/** What the latest check found, for screens that start one of their own only when they have cause. */
export function useLastReadiness(hasCause = false): Readiness[] {
  return useQuery({ ...CHECK, enabled: hasCause }).data ?? [];
}

export function useIsChecking(): boolean {
  return useQuery({ ...CHECK, enabled: false }).isFetching;
}

/** Something was installed, signed in to or chosen. If that was git, the project may be able to run now. */
export async function noteToolsChanged(): Promise<void> {
  refresh(queries.projects.open.key());
  // Unlike `refresh`, this also serves the screens that only show the latest check.
  await queryClient.cancelQueries(CHECK);
  await queryClient.prefetchQuery(CHECK);
}

async function respondTo(change: ToolChange): Promise<void> {
  if (change.kind === 'programs') return noteToolsChanged();
  // A check that is under way may have looked too early.
  if (queryClient.isFetching(CHECK)) await queryClient.prefetchQuery(CHECK);
  // An agent that is at work writes to those files all the time.
  if (lastFound().some(({ id, status }) => id === change.tool && status === 'signed-out')) await noteToolsChanged();
}

/** Keeps every screen up with installs and sign-ins that are made outside the window. Returns the way to stop. */
export function followTools(): () => void {
  // A sign-in that is kept in the system's keychain changes no file.
  const onFocus = (): void => {
    if (lastFound().some(({ status }) => status === 'signed-out')) void queryClient.prefetchQuery(CHECK);
  };
  window.addEventListener('focus', onFocus);
  const stops = [
    follow<ToolChange>(
      (signal) => api.setup.watch(undefined, { signal }),
      (change) => void respondTo(change),
      (message) => toast(message, 'bad'),
    ),
    onToolMended(dismissFailures),
    () => window.removeEventListener('focus', onFocus),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
