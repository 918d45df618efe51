import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Draft } from '../../core/builder/draft';
import type { RunSummary } from '../../core/run/summary';

export type ProjectTab = 'flows' | 'runs' | 'schedules' | 'needs-you' | 'posts' | 'templates' | 'settings';

/** The groups of Settings to which other screens lead. */
export type SettingsGroup = 'copies';

/** What the builder opens. A new template has no `name`. */
export interface BuilderTarget {
  project: string;
  kind: Draft['kind'];
  name?: string;
}

export type Place =
  | { screen: 'home' }
  | { screen: 'project'; project: string; tab: ProjectTab; flow?: string; group?: SettingsGroup }
  | { screen: 'run'; project: string; run: string; isFromElsewhere?: boolean; isWatched?: boolean }
  | { screen: 'comparison'; project: string; group: string }
  | ({ screen: 'builder' } & BuilderTarget);

/** Kept in session storage: a reload returns to the same place, and a new start begins at Home. */
export const useNavigation = create<{ place: Place }>()(
  persist((): { place: Place } => ({ place: { screen: 'home' } }), {
    name: 'navigation',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function showHome(): void {
  useNavigation.setState({ place: { screen: 'home' } });
}

export function showProject(project: string, tab: ProjectTab = 'flows'): void {
  useNavigation.setState({ place: { screen: 'project', project, tab } });
}

export function showSettings(project: string, group: SettingsGroup): void {
  useNavigation.setState({ place: { screen: 'project', project, tab: 'settings', group } });
}

export function showFlow(project: string, flow: string): void {
  useNavigation.setState({ place: { screen: 'project', project, tab: 'flows', flow } });
}

export function showRun(project: string, run: string): void {
  useNavigation.setState({ place: { screen: 'run', project, run } });
}

/** Shows a run's terminals, even if it has finished by the time that they appear. */
export function watchRun(project: string, run: string): void {
  useNavigation.setState({ place: { screen: 'run', project, run, isWatched: true } });
}

export function isWatched(): boolean {
  const { place } = useNavigation.getState();
  return place.screen === 'run' && place.isWatched === true;
}

export function setWatched(isWatched: boolean): void {
  useNavigation.setState(({ place }) => (place.screen === 'run' ? { place: { ...place, isWatched } } : {}));
}

export function showComparison(project: string, group: string): void {
  useNavigation.setState({ place: { screen: 'comparison', project, group } });
}

/** A run that is one of several is shown beside the others. */
export function showRunOrGroup({ project, id, contender }: RunSummary): void {
  if (contender) showComparison(project, contender.group);
  else showRun(project, id);
}

export function showBuilder(target: BuilderTarget): void {
  useNavigation.setState({ place: { screen: 'builder', ...target } });
}

export function showReplay(project: string, run: string): void {
  useNavigation.setState({ place: { screen: 'run', project, run, isFromElsewhere: true } });
}

export function currentProject(): string | undefined {
  const { place } = useNavigation.getState();
  return place.screen === 'home' || (place.screen === 'run' && place.isFromElsewhere) ? undefined : place.project;
}
