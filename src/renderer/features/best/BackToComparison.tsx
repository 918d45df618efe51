import type { ReactNode } from 'react';
import { contenderOf } from '../../../core/best/contender';
import { showComparison } from '../../store/navigation';
import { useRunContext } from '../run/context';
import { WayBack } from '../run/WayBack';

/** Before the title of a run that is one of several. */
export function BackToComparison(): ReactNode {
  const { state, ref, isFromElsewhere } = useRunContext();
  const contender = contenderOf(state);
  if (!contender || isFromElsewhere) return null;
  return (
    <WayBack to="Comparison" spoken="the comparison" onClick={() => showComparison(ref.project, contender.group)} />
  );
}
