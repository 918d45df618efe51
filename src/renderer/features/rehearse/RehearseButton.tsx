import { Clapperboard, Play, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { showProblem, useBuilder } from '../../store/builder';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toasts';
import { FlowGraph } from '../graph/FlowGraph';
import { Performance } from './Performance';
import { Script } from './Script';
import { useRehearsal } from './useRehearsal';
import './Rehearse.css';

export function RehearseButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (): void => {
    const error = useBuilder.getState().problems.find(({ severity }) => severity === 'error');
    if (!error) {
      setOpen(true);
      return;
    }
    toast(`It cannot be rehearsed yet. ${error.message}`);
    showProblem(error);
  };
  return (
    <>
      <Button icon={Clapperboard} title="Try the flow with a stand-in agent, at no cost" onClick={open}>
        Rehearse
      </Button>
      {isOpen && <RehearsalDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function RehearsalDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { draft, outline } = useBuilder();
  const rehearsal = useRehearsal(draft);
  const { ref, error, fast, isStarting } = rehearsal;
  const controls = (
    <>
      <Checkbox label="Fast" checked={fast} disabled={isStarting} onChange={rehearsal.setFast} />
      <Button variant="primary" icon={ref ? RotateCcw : Play} onClick={rehearsal.start}>
        {ref ? 'Start again' : isStarting ? 'Starting…' : 'Start'}
      </Button>
    </>
  );
  return (
    <Dialog title={`Rehearse ${draft.name}`} full extra={controls} onClose={onClose}>
      <div className="rehearsal">
        <Script flow={outline.flow} rehearsal={rehearsal} />
        {ref ? (
          <Performance key={ref.project} {...ref} />
        ) : (
          <section className="performance-graph card headed" aria-label="Graph">
            <Notice tone={error ? 'bad' : 'info'}>
              {error ??
                'A stand-in plays every agent, check and approval in a scratch folder. It costs nothing, runs none of your commands and leaves your project alone. Make a stage fail, now or on the way, to see where that leads.'}
            </Notice>
            <FlowGraph flow={outline.flow} />
          </section>
        )}
      </div>
    </Dialog>
  );
}
