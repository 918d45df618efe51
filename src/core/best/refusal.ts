import type { Project } from '../api/models';
import type { Deliver } from '../run/spec';

/** Several agents need a copy of the project each. */
export function inPlaceRefusal(lack: Project['lack'], deliver: Deliver): string | undefined {
  if (lack === 'git')
    return 'Each agent needs its own copy of the project, and those are made with Git. Install Git first.';
  return deliver === 'in-place'
    ? 'This project is set to work in your folder itself, where several agents would write over each other. Each needs its own copy of the project.'
    : undefined;
}
