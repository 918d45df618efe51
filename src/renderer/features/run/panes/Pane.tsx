import { Maximize2, Minimize2 } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { IconButton } from '../../../ui/Button';
import type { Sizing } from './usePanes';
import './Pane.css';

interface PaneProps {
  label: string;
  heading: ReactNode;
  /** A second line for the header. */
  facts?: ReactNode;
  sizing: Sizing;
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}

export function Pane({ label, heading, facts, sizing, ref, children }: PaneProps): ReactNode {
  return (
    <section ref={ref} className="card headed" aria-label={label}>
      <div className="pane-header">
        <div className="pane-heading row">
          {heading}
          <IconButton
            label={sizing.isMaximised ? 'Restore' : 'Maximise'}
            icon={sizing.isMaximised ? Minimize2 : Maximize2}
            onClick={sizing.toggle}
          />
        </div>
        {facts}
      </div>
      <div className="pane-body">{children}</div>
    </section>
  );
}
