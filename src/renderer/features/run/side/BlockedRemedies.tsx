import type { ReactNode } from 'react';
import type { Item } from '../../../../core/run/state';
import { showProject, showSettings } from '../../../store/navigation';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';
import { InPlaceButton } from './InPlaceButton';

/** The ways past something that is in an item's way, besides trying again. */
export function BlockedRemedies({ item }: { item: Item }): ReactNode {
  const { state, ref } = useRunContext();
  const last = state.sessions.findLast((session) => session.item === item.key);
  if (last?.kind !== 'setup' || last.status !== 'failed')
    return <Button onClick={() => showProject(ref.project, 'settings')}>Open Settings</Button>;
  return (
    <>
      <Button onClick={() => showSettings(ref.project, 'copies')}>Change the set-up</Button>
      <InPlaceButton item={item} />
    </>
  );
}
