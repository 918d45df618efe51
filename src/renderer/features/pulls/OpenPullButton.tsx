import { GitPullRequest } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isActive } from '../../../core/run/state';
import { Button } from '../../ui/Button';
import { useRunContext } from '../run/context';
import { OpenPullDialog } from './OpenPullDialog';
import { workOf } from './opening';

/** For a halted run with finished work. If that cannot be a pull request, the dialog says why. */
export function OpenPullButton(): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const [isOpen, setOpen] = useState(false);
  const isHalted = !isActive(state.status) && state.status !== 'waiting';
  const isOffered = isHalted && !isReadOnly && !state.discarded && state.deliver !== 'pr' && workOf(state).length > 0;
  return (
    <>
      {isOffered && (
        <Button className="pull-opener" icon={GitPullRequest} onClick={() => setOpen(true)}>
          Open a pull request
        </Button>
      )}
      {isOpen && <OpenPullDialog onClose={() => setOpen(false)} />}
    </>
  );
}
