import { clearWorktrees, readWorktrees, setWorktreeCap } from '../runs/worktrees';
import type { Handlers } from './base';

export const worktrees: Handlers<'worktrees'> = {
  read: (engine, { project }) => readWorktrees(engine.home, project),
  setCap: async (engine, { project, capBytes }) => {
    await setWorktreeCap(engine.home, await engine.env, capBytes);
    return readWorktrees(engine.home, project);
  },
  clear: async (engine, { project }) => {
    await clearWorktrees(engine.home, await engine.env);
    return readWorktrees(engine.home, project);
  },
};
