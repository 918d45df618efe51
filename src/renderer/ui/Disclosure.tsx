import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import './Disclosure.css';

interface DisclosureProps {
  line: ReactNode;
  startsOpen?: boolean;
  /** Drawn only while it is open. Without any, the line does not open. */
  children?: ReactNode;
}

/** A line that opens to more. */
export function Disclosure({ line, startsOpen = false, children }: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  if (!children) return <div className="disclosure-line">{line}</div>;
  return (
    <div className="disclosure">
      <button
        type="button"
        className="disclosure-line pressable-flush"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {line}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <div className="disclosure-body stack">{children}</div>}
    </div>
  );
}
