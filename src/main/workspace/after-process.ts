// What a process can leave that would lead git elsewhere, in the places that no sandbox can close.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { inWorktree } from '../../core/run/task';
import { gitFolderOf } from '../system/git/refs';
import { statsOf } from '../system/git/trees';
import { REDIRECTIONS } from './disarm';
import { projectCheckout, seatOf, type TaskContext } from './places';

/** To be called before a process starts. Gives what to call once it has ended. */
export function tidyingAfter(context: TaskContext): () => void {
  if (inWorktree(context.task)) {
    const { root } = seatOf(context);
    return () => {
      if (statsOf(root)?.isDirectory() === false) rmSync(root);
    };
  }
  const folder = context.state.spec.repository && gitFolderOf(projectCheckout(context));
  const absent = folder ? REDIRECTIONS.map((name) => join(folder, name)).filter((path) => !statsOf(path)) : [];
  return () => {
    for (const path of absent.filter(statsOf)) rmSync(path, { recursive: true, force: true });
  };
}
