import type { ReactNode } from 'react';
import { Scroller } from './Scroller';
import './Output.css';

/** A program's output or a prompt, as text. */
export function Output({ label, tall, children }: { label: string; tall?: boolean; children: ReactNode }): ReactNode {
  return (
    <Scroller className={tall ? 'output framed tall' : 'output framed'} label={label}>
      <pre className="prose">{children}</pre>
    </Scroller>
  );
}

/** A command line or a file's name, within other text. */
export function Code({ children }: { children: string }): ReactNode {
  return (
    <code className="code" title={children}>
      {children}
    </code>
  );
}
