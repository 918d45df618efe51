import type { ReactNode } from 'react';
import { hasSecondOpinion } from '../../../../core/flow/second-opinion';
import { deliveryRefusal } from '../../../../core/run/landing';
import type { Task } from '../../../../core/run/task';
import { api } from '../../../store/api';
import { ConfirmButton } from '../../../ui/Dialog';
import { useRunContext } from '../context';

/** The way on where a copy of the project does not work, if the run can still take it. */
export function InPlaceButton({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  if (state.deliver === 'in-place' || hasSecondOpinion(state.spec.flow) || deliveryRefusal(state, 'in-place'))
    return null;
  return (
    <ConfirmButton
      label="Work in my folder…"
      title="Work in your folder itself?"
      action="Work there"
      onConfirm={() => api.runs.goInPlace({ ...ref, item: task.key })}
    >
      This run goes on without a copy, so it needs no set-up. No history is kept, and it cannot be undone.
    </ConfirmButton>
  );
}
