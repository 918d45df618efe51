import type { ReactNode } from 'react';
import type { Size } from '../../../core/best/ranking';
import { costOf } from '../../../core/run/agents';
import { isActive, type RunState } from '../../../core/run/state';
import { spendOf } from '../../../core/run/summary';
import { costWords, countWords } from '../../../core/run/words';
import { timerWords } from '../../ui/words';
import { useRunContext } from '../run/context';
import { useNow } from '../run/useNow';

export function ContenderFacts({ size }: { size?: Size }): ReactNode {
  const { state } = useRunContext();
  const now = useNow(state);
  const isGoing = isActive(state.status);
  return (
    <dl className="best-facts">
      <dt>Size</dt>
      <dd>{size && !isGoing ? sizeWords(size) : isGoing ? 'Not known yet' : 'Unknown'}</dd>
      <dt>Cost</dt>
      <dd>{spentWords(state)}</dd>
      <dt>Time</dt>
      <dd>{timerWords(state.elapsedMs + now - state.updatedAt)}</dd>
      <dt>Tries</dt>
      <dd>{state.jobs.filter((job) => job.kind === 'turn').length}</dd>
    </dl>
  );
}

function sizeWords({ files, added, removed }: Size): string {
  return files === 0 ? 'No changes' : `${countWords(files, 'file')}, +${added} −${removed} lines`;
}

function spentWords({ jobs }: RunState): string {
  const spend = spendOf(jobs);
  // An agent that reports no cost is spending from its first moment.
  const partial = spend.partial || jobs.some(({ kind, label }) => kind === 'turn' && costOf(label) === 'unknown');
  return partial && !spend.costUsd ? 'Unknown' : costWords({ ...spend, partial });
}
