import type { ReactNode } from 'react';
import type { RunSummary } from '../../../core/run/summary';
import { statusWords } from '../../../core/run/words';
import { Badge, StatusBadge } from '../../ui/Status';
import { runStatus, takenBackWord } from './runStatus';

export function RunBadge({ run }: { run: RunSummary }): ReactNode {
  const word = takenBackWord(run);
  return word ? <Badge>{word}</Badge> : <StatusBadge status={runStatus(run)}>{statusWords(run)}</StatusBadge>;
}
