import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isMerged } from '../../../../core/run/pulls/pull';
import { isPrivate } from '../../../../core/run/work';
import { api } from '../../../store/api';
import { ConfirmButton } from '../../../ui/Dialog';
import { useRunContext } from '../context';
import { leftOpenWords } from '../places';

export function UndoButton(): ReactNode {
  const { state, ref } = useRunContext();
  return (
    <div className="side-actions wrap">
      <ConfirmButton
        label="Undo this run"
        icon={Undo2}
        title="Undo this run?"
        action="Undo"
        onConfirm={() => api.runs.undo(ref)}
      >
        {isPrivate(state)
          ? 'Everything that this run added to your folder is taken back.'
          : 'Everything that this run added to your project is taken back. The history keeps a record of it.'}{' '}
        Your own changes stay, and the run cannot be resumed afterwards.{leftOpenWords(state)}
        {state.pulls.some(isMerged) && ' What was merged for your team stays there.'}
      </ConfirmButton>
    </div>
  );
}
