import { Columns3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/Button';
import { BestDialog, type BestRequest } from './BestDialog';

export function BestButton({ disabled, ...request }: BestRequest & { disabled: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="ghost"
        icon={Columns3}
        title="Give this task to several agents or models at once, and pick one result"
        disabled={disabled}
        onClick={() => setOpen(true)}
      >
        Best of several
      </Button>
      {isOpen && <BestDialog {...request} onClose={() => setOpen(false)} />}
    </>
  );
}
