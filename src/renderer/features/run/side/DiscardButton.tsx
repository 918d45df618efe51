import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isPushed } from '../../../../core/run/pulls/pull';
import { api } from '../../../store/api';
import type { ButtonProps } from '../../../ui/Button';
import { ConfirmButton } from '../../../ui/Dialog';
import { useRunContext } from '../context';
import { leftOpenWords } from '../places';

export function DiscardButton(look: Pick<ButtonProps, 'variant' | 'size'> & { label?: string }): ReactNode {
  const { state, ref } = useRunContext();
  return (
    <ConfirmButton
      label="Discard"
      {...look}
      icon={Trash2}
      title="Discard this work?"
      action="Discard it"
      onConfirm={() => api.runs.discard(ref)}
    >
      The work that is not in your project{isPushed(state) && ' or in a pull request'} is thrown away, and the run
      cannot be resumed afterwards.{' '}
      {state.changes.length > 0 ? 'What it has added already stays.' : 'Your project stays as it is.'}
      {leftOpenWords(state)}
    </ConfirmButton>
  );
}
