import { type ReactNode, useMemo } from 'react';
import { VirtualList } from '../../../ui/VirtualList';
import { FileActions } from '../../files/FileActions';
import { diffLines } from './diffLines';
import './Patch.css';

/** Fills its parent's height. */
export function Patch({ label = 'Changes', children }: { label?: string; children: string }): ReactNode {
  const lines = useMemo(() => diffLines(children), [children]);
  return (
    <VirtualList label={label} rows={lines} rowHeight={20}>
      {({ kind, text }) => (
        <div className="diff-line mono prose" data-kind={kind}>
          {text}
          {kind === 'file' && <FileActions path={text} />}
        </div>
      )}
    </VirtualList>
  );
}

export function FramedPatch({ children }: { children: string }): ReactNode {
  return (
    <div className="diff framed">
      <Patch>{children}</Patch>
    </div>
  );
}
