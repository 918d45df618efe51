import { MessageSquareText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { screenshotsIn, withoutScreenshots } from '../../../core/formats/screenshots';
import { QuietButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Output } from '../../ui/Output';
import { Thumbnails } from '../screenshots/Thumbnails';

/** The paragraph from which the tasks were planned. */
export function PlanRequest({ project, request }: { project: string; request: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <QuietButton icon={MessageSquareText} onClick={() => setOpen(true)}>
        What you asked
      </QuietButton>
      {isOpen && (
        <Dialog title="What you asked" wide onClose={() => setOpen(false)}>
          <p className="soft">The agent of every task gets this too.</p>
          <Output tall label="Your request">
            {withoutScreenshots(request)}
          </Output>
          <Thumbnails project={project} names={screenshotsIn(request)} />
        </Dialog>
      )}
    </>
  );
}
