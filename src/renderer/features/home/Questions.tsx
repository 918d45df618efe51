import type { ReactNode } from 'react';
import { showRun } from '../../store/navigation';
import { useRun } from '../../store/useRun';
import { Notice } from '../../ui/Notice';
import { RunContext, type RunContextValue } from '../run/context';
import { NeedsYou } from '../run/side/NeedsYou';

/** A run's own cards, away from its screen. Whatever needs that screen leads there. */
export function Questions(ref: RunContextValue['ref']): ReactNode {
  const { view, error } = useRun(ref.project, ref.run);
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (!view) return null;
  const open = (): void => showRun(ref.project, ref.run);
  return (
    <RunContext
      value={{ state: view.state, ref, openJob: open, openTask: open, isReadOnly: false, isFromElsewhere: false }}
    >
      <NeedsYou />
    </RunContext>
  );
}
