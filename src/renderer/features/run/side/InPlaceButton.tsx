import { type ReactNode, useState } from 'react';
import { hasSecondOpinion } from '../../../../core/flow/second-opinion';
import { deliveryRefusal } from '../../../../core/run/landing';
import type { Task } from '../../../../core/run/state';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Confirm } from '../../../ui/Dialog';
import { useRunContext } from '../context';

/** The way on where a copy of the project does not work, if the run can still take it. */
export function InPlaceButton({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const [isAsking, setAsking] = useState(false);
  const goInPlace = useAction(() => api.runs.goInPlace({ ...ref, item: task.key }));
  if (state.deliver === 'in-place' || hasSecondOpinion(state.spec.flow) || deliveryRefusal(state, 'in-place'))
    return null;
  return (
    <>
      <Button busy={goInPlace.busy} onClick={() => setAsking(true)}>
        Work in my folder…
      </Button>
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
