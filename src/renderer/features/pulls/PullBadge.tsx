import { GitMerge, GitPullRequest, GitPullRequestClosed } from 'lucide-react';
import type { ReactNode } from 'react';
import { PULL_WORDS, type PullStanding, type PullSummary } from '../../../core/run/pulls/standing';
import { Badge } from '../../ui/Status';
import { PULL_LOOKS } from './look';

export function PullBadge({ standing }: { standing: PullStanding }): ReactNode {
  const { icon: Icon, tone } = PULL_LOOKS[standing];
  return (
    <Badge tone={tone}>
      <Icon />
      {PULL_WORDS[standing]}
    </Badge>
  );
}

/** All of a run's pull requests, for its line in a list. */
export function PullsBadge({ pulls }: { pulls: PullSummary[] }): ReactNode {
  const end = (['merged', 'closed'] as const).find((each) => pulls.every(({ standing }) => standing === each));
  const Icon = end === 'merged' ? GitMerge : end ? GitPullRequestClosed : GitPullRequest;
  const number = pulls[0]?.number;
  const name = pulls.length > 1 ? `${pulls.length} pull requests` : `Pull request${number ? ` #${number}` : ''}`;
  const isWatched = pulls.some((pull) => pull.isWatched);
  return (
    <Badge tone={end ? PULL_LOOKS[end].tone : isWatched ? 'info' : 'neutral'}>
      <Icon />
      <span title={[...new Set(pulls.map(({ standing }) => PULL_WORDS[standing]))].join('\n')}>
        {name} {end}
      </span>
    </Badge>
  );
}
