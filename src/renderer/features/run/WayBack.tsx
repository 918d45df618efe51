import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button';

/** Goes before a screen's title. `spoken` is the place's name in "Back to …". */
export function WayBack({ to, spoken = to, onClick }: { to: string; spoken?: string; onClick: () => void }): ReactNode {
  return (
    <>
      <Button
        variant="ghost"
        className="run-back"
        icon={ChevronLeft}
        aria-label={`Back to ${spoken}`}
        onClick={onClick}
      >
        <span className="truncate">{to}</span>
      </Button>
      <span className="faint">/</span>
    </>
  );
}
