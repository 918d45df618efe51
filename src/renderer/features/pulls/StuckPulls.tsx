import type { ReactNode } from 'react';
import { pullSummariesOf } from '../../../core/run/pulls/standing';
import { countWords } from '../../../core/run/words';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { useRunContext } from '../run/context';

/** For where the cards are out of sight. */
export function StuckPulls({ onShow }: { onShow: () => void }): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const count = pullSummariesOf(state).filter(({ needsYou }) => needsYou).length;
  if (count === 0 || isReadOnly) return null;
  return (
    <Notice tone="attention" action={<Button onClick={onShow}>Show</Button>}>
      {countWords(count, 'pull request needs', 'pull requests need')} you.
    </Notice>
  );
}
