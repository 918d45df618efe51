import { createStore, type StoreApi } from 'zustand';

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];

interface PlayheadState {
  /** Moves with every frame. The terminals and the bar follow it. */
  at: number;
  /** Follows `at` a few times a second while playing, for all that takes longer to draw. Absent outside a replay. */
  settledAt?: number;
  isPlaying: boolean;
  speed: number;
  skipsIdle: boolean;
}

export type Playhead = StoreApi<PlayheadState>;

export function createPlayhead(settledAt: number | undefined): Playhead {
  return createStore<PlayheadState>(() => ({
    at: settledAt ?? 0,
    settledAt,
    isPlaying: false,
    speed: 1,
    skipsIdle: true,
  }));
}
