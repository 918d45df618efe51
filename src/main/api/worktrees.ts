import { clearWorktrees, readWorktrees, setWorktreeCap } from '../runs/worktrees';
import { api, inProject } from './base';

export const worktrees = {
  read: api.worktrees.read.handler(inProject((engine, { project }) => readWorktrees(engine.home, project))),
  setCap: api.worktrees.setCap.handler(
    inProject(async (engine, { project, capBytes }) => {
      await setWorktreeCap(engine.home, await engine.env, capBytes);
      return readWorktrees(engine.home, project);
    }),
  ),
  clear: api.worktrees.clear.handler(
    inProject(async (engine, { project }) => {
      await clearWorktrees(engine.home, await engine.env);
      return readWorktrees(engine.home, project);
    }),
  ),
};
