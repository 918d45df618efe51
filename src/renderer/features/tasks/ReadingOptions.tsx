import type { ReactNode } from 'react';
import type { TaskPreview } from '../../../core/api/models';
import { Checkbox } from '../../ui/Field';
import { Badge } from '../../ui/Status';
import type { OpenTaskFile } from './useTaskPlan';

/** The choices that change how the file is read, each offered only where it has an effect. */
export function ReadingOptions({ plan, open }: { plan?: TaskPreview; open: OpenTaskFile }): ReactNode {
  const { flip = false, independent = false } = open.request;
  // Flipped arrows may be why the file cannot be read, so there has to be a way back.
  const offersFlip = plan ? plan.hasArrows : flip;
  const offersIndependent = plan !== undefined && !plan.statesOrder && plan.tasks.length > 1;
  if (!offersFlip && !offersIndependent && !plan?.readOnly) return null;
  return (
    <div className="workbench-reading">
      {plan?.readOnly && <p className="soft">{plan.readOnly}</p>}
      {offersFlip && (
        <div className="row">
          <Checkbox label="Flip the arrows" checked={flip} onChange={() => open.read({ flip: !flip })} />
          <span className="faint">1 → 2 is read as “{flip ? '2' : '1'} finishes first”.</span>
          {plan?.looksReversed && !flip && <Badge tone="attention">They look reversed</Badge>}
        </div>
      )}
      {offersIndependent && (
        <div className="row">
          <Checkbox
            label="These tasks are independent"
            checked={independent}
            onChange={() => open.read({ independent: !independent })}
          />
          <span className="faint">
            {independent ? 'They run side by side.' : 'Unless you say so, they run one at a time.'}
          </span>
        </div>
      )}
    </div>
  );
}
