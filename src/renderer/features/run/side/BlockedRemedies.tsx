import { type ReactNode, useState } from 'react';
import { deliveryRefusal } from '../../../../core/run/landing';
import type { Item } from '../../../../core/run/state';
import { api } from '../../../store/api';
import { showProject, showSettings } from '../../../store/navigation';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Confirm } from '../../../ui/Dialog';
import { useRunContext } from '../context';

/** The ways past something that is in an item's way, besides trying again. */
export function BlockedRemedies({ item }: { item: Item }): ReactNode {
  const { state, ref } = useRunContext();
  const [isAsking, setAsking] = useState(false);
  const goInPlace = useAction(() => api.runs.goInPlace({ ...ref, item: item.key }));
  const last = state.sessions.findLast((session) => session.item === item.key);
  if (last?.kind !== 'setup' || last.status !== 'failed')
    return <Button onClick={() => showProject(ref.project, 'settings')}>Open Settings</Button>;
  return (
    <>
      <Button onClick={() => showSettings(ref.project, 'copies')}>Change the set-up</Button>
      {!deliveryRefusal(state, 'in-place') && (
        <Button busy={goInPlace.busy} onClick={() => setAsking(true)}>
          Work in my folder…
        </Button>
      )}
      {isAsking && (
        <Confirm
          title="Work in your folder itself?"
          action="Work there"
          onConfirm={goInPlace.run}
          onClose={() => setAsking(false)}
        >
          This run goes on without a copy, so it needs no set-up. Nothing is committed, and it cannot be undone.
        </Confirm>
      )}
    </>
  );
}
