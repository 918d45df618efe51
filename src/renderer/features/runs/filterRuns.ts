import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { takenBackWord } from './runStatus';

export const OUTCOMES: Record<string, (run: RunSummary) => boolean> = {
  Running: ({ status }) => isActive(status),
  'Needs you': ({ needsYou }) => needsYou > 0,
  'Kept apart': ({ awaitsAdding }) => awaitsAdding,
  'In a pull request': ({ pulls }) => pulls !== undefined,
  Done: (run) => run.status === 'done' && !takenBackWord(run),
  'Done and verified': (run) => run.verified && !takenBackWord(run),
  'Not done': ({ status, discarded }) => status === 'failed' && !discarded,
  'Paused or stopped': ({ status, discarded }) => ['paused', 'stopped', 'interrupted'].includes(status) && !discarded,
  Undone: ({ undone }) => undone,
  Discarded: ({ discarded }) => discarded,
};

/** The runs with this outcome, if one is named, that have every word of `text`. */
export function filterRuns(runs: RunSummary[], text: string, outcome: string): RunSummary[] {
  const words = text.toLowerCase().split(/\s+/);
  return runs.filter((run) => {
    const about = [
      run.title,
      run.flow,
      run.taskFile,
      run.id,
      run.branchedFrom && 'branched',
      run.contender && 'best of several',
      ...(run.pulls ?? []).map(({ number = '' }) => `pull request #${number}`),
    ]
      .join(' ')
      .toLowerCase();
    return (OUTCOMES[outcome]?.(run) ?? true) && words.every((word) => about.includes(word));
  });
}
