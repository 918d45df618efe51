import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { Confirm } from '../../../ui/Dialog';
import { useRunContext } from '../context';

export function DiscardButton(): ReactNode {
  const { state, ref } = useRunContext();
  const [isAsking, setAsking] = useState(false);
  const discard = useAction(() => api.runs.discard(ref));
  return (
    <>
      <Button icon={Trash2} busy={discard.busy} onClick={() => setAsking(true)}>
        Discard
      </Button>
      {isAsking && (
        <Confirm
          title="Discard this work?"
          action="Discard it"
          onConfirm={discard.run}
          onClose={() => setAsking(false)}
        >
          The work that is not in your project is thrown away, and the run cannot be resumed afterwards.{' '}
          {state.changes.length > 0 ? 'What it has added already stays.' : 'Your project stays as it is.'}
        </Confirm>
      )}
    </>
  );
}
