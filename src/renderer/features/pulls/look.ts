import {
  CloudOff,
  EyeOff,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
  Wrench,
} from 'lucide-react';
import type { PullStanding } from '../../../core/run/pulls/standing';
import { STATUSES, type Tone } from '../../ui/Status';

const NEEDS_YOU = STATUSES.waiting;

export const PULL_LOOKS: Record<PullStanding, { icon: LucideIcon; tone: Tone }> = {
  working: STATUSES.todo,
  unopened: { icon: Hourglass, tone: 'info' },
  sending: { icon: Hourglass, tone: 'info' },
  mending: { icon: Wrench, tone: 'info' },
  'mend-halted': STATUSES.paused,
  'mend-failed': STATUSES.failed,
  'out-of-rounds': NEEDS_YOU,
  'out-of-budget': NEEDS_YOU,
  conflict: { icon: TriangleAlert, tone: 'attention' },
  'ci-failed': STATUSES.failed,
  'ci-pending': { icon: Hourglass, tone: 'info' },
  draft: { icon: GitPullRequestDraft, tone: 'neutral' },
  passed: STATUSES.passed,
  open: { icon: GitPullRequest, tone: 'info' },
  merged: { icon: GitMerge, tone: 'fair' },
  closed: { icon: GitPullRequestClosed, tone: 'neutral' },
  unwatched: { icon: EyeOff, tone: 'neutral' },
  offline: { icon: CloudOff, tone: 'attention' },
  'rate-limit': { icon: Hourglass, tone: 'attention' },
  token: NEEDS_YOU,
  protected: NEEDS_YOU,
  missing: NEEDS_YOU,
  refused: NEEDS_YOU,
};
