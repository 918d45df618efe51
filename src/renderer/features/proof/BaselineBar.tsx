import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { countWords } from '../../../core/run/words';
import { StatusIcon } from '../../ui/Status';
import { useRunContext } from '../run/context';
import { BaselineDialog } from './BaselineDialog';
import './Proof.css';

/** What failed before any agent worked. It asks nothing of the person, since mending that is often the task. */
export function BaselineBar(): ReactNode {
  const { baseline, excused } = useRunContext().state;
  const [isOpen, setOpen] = useState(false);
  if (!baseline || baseline.failing.length + baseline.failedChecks.length === 0) return null;
  const { failing, failedChecks } = baseline;
  const title = `${failing.length ? countWords(failing.length, 'test') : countWords(failedChecks.length, 'check')} failed before the work`;
  return (
    <>
      <button
        type="button"
        className="baseline-bar card row pressable"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <StatusIcon status="compared" />
        <span className="grow truncate">{title}</span>
        {excused.length > 0 && <span className="faint">{excused.length} allowed</span>}
        <ChevronRight className="faint" />
      </button>
      {isOpen && <BaselineDialog title={title} baseline={baseline} onClose={() => setOpen(false)} />}
    </>
  );
}
