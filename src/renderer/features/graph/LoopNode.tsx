import { type Dimensions, type Node, type NodeProps, Position } from '@xyflow/react';
import { ChevronRight, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { QuietButton } from '../../ui/Button';
import { type Port, Ports, port } from './Ports';

export type LoopFlowNode = Node<{ name: string; note: string; onOpen?: () => void }, 'loop'>;

export function framePorts({ width, height }: Dimensions): Port[] {
  return [port('in', 'target', Position.Left, 0, height / 2), port('out', 'source', Position.Right, width, height / 2)];
}

/** The frame around a loop's stages. */
export function LoopNode({ data: { name, note, onOpen }, width = 0, height = 0 }: NodeProps<LoopFlowNode>): ReactNode {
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
      <Ports ports={framePorts({ width, height })} />
    </div>
  );
}
