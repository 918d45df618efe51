// The words for what can be chosen about pull requests, wherever it is chosen.
import { GitFork, GitPullRequest } from 'lucide-react';
import { MEND_ROUNDS, type PullPer } from '../../../core/run/pulls/model';
import { countWords } from '../../../core/run/words';
import type { Option } from '../../ui/Choice';

export const PER_LABEL = 'How many pull requests';
export const ROUNDS_LABEL = 'Rounds of mending';

export const PER_OPTIONS: Record<PullPer, Option<PullPer>> = {
  run: {
    value: 'run',
    icon: GitPullRequest,
    title: 'One for the run',
    description: 'All of its tasks are reviewed together.',
  },
  task: {
    value: 'task',
    icon: GitFork,
    title: 'One for each task',
    description: 'Tasks that build on one another share one.',
  },
};

export const PER_CHOICES = Object.values(PER_OPTIONS).map(({ value, title }) => [value, title] as const);
export const USUAL_PER = ['', 'One for the run, or for each issue of a tracker'] as const;

export const MERGES = {
  label: 'Merge when its checks pass',
  hint: 'Only once every task is verified. Otherwise nothing is merged unless you press Merge.',
};

/** The command line can set any number, so the present one is among them. */
export function roundChoices(present?: number): [number, string][] {
  const counts = new Set([0, 1, 2, MEND_ROUNDS.usual, 5, 10, 20, 50, MEND_ROUNDS.most, present ?? 0]);
  return [...counts].sort((a, b) => a - b).map((count) => [count, roundWords(count)]);
}

export function roundWords(count: number): string {
  return count === 0 ? 'No rounds' : `Up to ${countWords(count, 'round')}`;
}
