import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../../store/api';
import { ConfirmButton } from '../../../ui/Dialog';
import { useRunContext } from '../context';

export function DiscardButton(): ReactNode {
  const { state, ref } = useRunContext();
  return (
    <ConfirmButton
      label="Discard"
      icon={Trash2}
      title="Discard this work?"
      action="Discard it"
      onConfirm={() => api.runs.discard(ref)}
    >
      The work that is not in your project is thrown away, and the run cannot be resumed afterwards.{' '}
      {state.changes.length > 0 ? 'What it has added already stays.' : 'Your project stays as it is.'}
    </ConfirmButton>
  );
}
