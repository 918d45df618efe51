import { FolderInput, FolderPen, GitPullRequest, Inbox } from 'lucide-react';
import type { Delivery, Project } from '../../../core/api/models';
import type { Deliver } from '../../../core/run/spec';
import type { Option } from '../../ui/Choice';

export const DELIVERY_LABEL = 'Where the work goes';
export const WITHOUT_GIT = 'Without Git, this is the only way.';

export const DELIVERY_OPTIONS: Record<Deliver, Option<Deliver>> = {
  merge: {
    value: 'merge',
    icon: FolderInput,
    title: 'Add each task to my project as it is finished',
    description: 'Agents work in a copy, so you can go on with your own work. It can be undone.',
  },
  branch: {
    value: 'branch',
    icon: Inbox,
    title: 'Keep it apart until I have looked',
    description: 'Agents work in a copy. At the end you add their work or discard it.',
  },
  pr: {
    value: 'pr',
    icon: GitPullRequest,
    title: 'Open a pull request',
    description: 'Agents start from what your team has shared. Your folder is left as it is.',
  },
  'in-place': {
    value: 'in-place',
    icon: FolderPen,
    title: 'Work in my folder itself; no history is kept',
    description: 'For a project that cannot work in a copy. One agent at a time, and no undo.',
  },
};

/** Where a new run's work would go. */
export function deliveryOf({ lack, settings }: Project, own?: Delivery): Deliver {
  return lack === 'git' ? 'in-place' : (own?.deliver ?? settings.deliver);
}
