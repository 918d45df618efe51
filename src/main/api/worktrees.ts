import { clearWorktrees, readWorktrees, setWorktreeCap } from '../runs/worktrees';
import { api, inProject } from './base';

export const worktrees = {
  read: api.worktrees.read.handler(inProject((studio, { project }) => readWorktrees(studio.home, project))),
  setCap: api.worktrees.setCap.handler(
    inProject(async (studio, { project, capBytes }) => {
      await setWorktreeCap(studio.home, await studio.env, capBytes);
      return readWorktrees(studio.home, project);
    }),
  ),
  clear: api.worktrees.clear.handler(
    inProject(async (studio, { project }) => {
      await clearWorktrees(studio.home, await studio.env);
      return readWorktrees(studio.home, project);
    }),
  ),
};
