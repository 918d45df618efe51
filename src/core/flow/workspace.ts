// Where a loop's agents work.
import type { Flow, Loop } from './flow';
import { sourceOf } from './source';

/** The person's folder itself, or a worktree from which the work has to land. */
export type WorkspaceKind = 'folder' | 'worktree';

/** Unless the whole run is in place. Agents that share a tracker have to share the folder that it is in. */
export function workspaceOf(loop: Loop): WorkspaceKind {
  return sourceOf(loop).kind === 'tracker' ? 'folder' : 'worktree';
}

export function usesWorkspace({ loops }: Flow, kind: WorkspaceKind): boolean {
  return loops.some((loop) => workspaceOf(loop) === kind);
}
