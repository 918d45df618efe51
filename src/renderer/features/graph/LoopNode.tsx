import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { ChevronRight, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { QuietButton } from '../../ui/Button';

export type LoopFlowNode = Node<{ name: string; note: string; onOpen?: () => void }, 'loop'>;

/** The frame around a loop's stages. */
export function LoopNode({ data: { name, note, onOpen } }: NodeProps<LoopFlowNode>): ReactNode {
  return (
    <div className="loop-node">
      <div className="row">
        <Repeat />
        <strong className="truncate">{name}</strong>
        <span className="faint grow truncate">{note}</span>
        {onOpen && (
          <QuietButton className="nopan" onClick={onOpen}>
            Open tasks
            <ChevronRight />
          </QuietButton>
        )}
      </div>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}
