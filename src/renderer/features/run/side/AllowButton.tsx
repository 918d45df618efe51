import { ShieldPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isAmong, type Permit, permitWords } from '../../../../core/run/permits';
import { permitsOf } from '../../../../core/run/sandbox';
import { api } from '../../../store/api';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';

/** Under a line that says what the sandbox blocked. */
export function AllowButton({ permit }: { permit: Permit }): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const [isAllowed, setAllowed] = useState(false);
  if (isReadOnly) return null;
  return (
    <div className="activity-detail">
      {isAllowed || isAmong(permitsOf(state), permit) ? (
        <span className="faint">Allowed for this project</span>
      ) : (
        <Button
          size="small"
          icon={ShieldPlus}
          title={`Allow ${permitWords(permit)}`}
          act={() => api.runs.permit({ ...ref, permit }).then(() => setAllowed(true))}
        >
          Allow for this project
        </Button>
      )}
      {permit.kind === 'write' && <p className="faint prose">That is for {permit.what}, from the next try on.</p>}
    </div>
  );
}
