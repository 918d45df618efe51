import type { ReactNode } from 'react';
import { Separator, type SeparatorProps } from 'react-resizable-panels';
import './Split.css';

export { Group as Split, Panel as SplitPanel, usePanelRef } from 'react-resizable-panels';

export function SplitHandle({ label, ...rest }: SeparatorProps & { label: string }): ReactNode {
  return <Separator className="split-handle" aria-label={label} {...rest} />;
}
