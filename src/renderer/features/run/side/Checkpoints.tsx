import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { checkpointsOf, checkpointWords } from '../../../../core/run/checkpoints';
import { QuietButton } from '../../../ui/Button';
import { clockWords } from '../../../ui/words';
import { useRunContext } from '../context';
import './Checkpoints.css';

/** Each opens the try that reached it. */
export function Checkpoints(): ReactNode {
  const { state, openJob } = useRunContext();
  const checkpoints = checkpointsOf(state);
  if (checkpoints.length === 0) return null;
  return (
    <section className="checkpoints card" aria-label="Checkpoints">
      {checkpoints.map(({ name, at, session }) => (
        <QuietButton
          key={session}
          icon={Flag}
          title={`Checkpoint at ${clockWords(at)}`}
          onClick={() => openJob(session)}
        >
          {checkpointWords(name)}
        </QuietButton>
      ))}
    </section>
  );
}
