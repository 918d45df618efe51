// React Flow draws an arrow only between handles that it knows. It takes them from a node whenever that is replaced, and
// from the page a frame after the node is drawn. One list feeds both, so an arrow is never missing and never shifts.
import { Handle, type Node, type NodeHandle, type Position, type Rect } from '@xyflow/react';
import type { ReactNode } from 'react';

/** Where an arrow meets a node. */
export interface Port extends Rect, Pick<NodeHandle, 'type' | 'position'> {
  id: string;
}

/** A square whose middle is `x` and `y` from the node's corner. */
export function port(id: string, type: Port['type'], position: Position, x: number, y: number, size = 6): Port {
  return { id, type, position, x: x - size / 2, y: y - size / 2, width: size, height: size };
}

/** All that React Flow would otherwise have to measure. */
export function boxOf(
  { x, y, width, height }: Rect,
  ports: Port[],
): Pick<Node, 'position' | 'width' | 'height' | 'measured' | 'handles'> {
  return { position: { x, y }, width, height, measured: { width, height }, handles: ports };
}

const UNSHIFTED = { right: 'auto', bottom: 'auto', minWidth: 0, minHeight: 0, transform: 'none', translate: 'none' };

/** `titles` names the ports from which a line can be dragged. Nothing between these and the node may be positioned. */
export function Ports({ ports, titles = {} }: { ports: Port[]; titles?: Record<string, string> }): ReactNode {
  return ports.map(({ x, y, width, height, ...handle }) => (
    <Handle
      key={handle.id}
      {...handle}
      title={titles[handle.id]}
      isConnectable={handle.id in titles}
      style={{ ...UNSHIFTED, left: x, top: y, width, height }}
    />
  ));
}
