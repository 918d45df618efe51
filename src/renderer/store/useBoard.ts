import type { Board } from '../../core/api/board';
import { api } from './api';
import { useStream } from './useStream';

const watch = (signal: AbortSignal): Promise<AsyncIterable<Board>> => api.board.watch(undefined, { signal });

export function useBoard(): { data?: Board; error?: string } {
  return useStream(watch);
}
