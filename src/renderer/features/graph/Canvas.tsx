import {
  Background,
  Controls,
  type Edge,
  MarkerType,
  MiniMap,
  type Node,
  ReactFlow,
  type ReactFlowProps,
  ReactFlowProvider,
  type Rect,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { viewportFor, viewportRevealing } from './viewport';
import '@xyflow/react/dist/base.css';
import './Canvas.css';

const EDGE_DEFAULTS = { markerEnd: { type: MarkerType.ArrowClosed, width: 14, height: 14, color: 'var(--line)' } };

interface CanvasProps<N extends Node, E extends Edge> extends ReactFlowProps<N, E> {
  /** What the nodes cover. It is kept in view until the person moves the canvas. */
  bounds: Rect;
  /** The part to show when all of it would be too small to read. */
  focus?: Rect;
  /** Brought into view whenever it changes, even after the person has moved the canvas. Keep its identity stable. */
  reveal?: Rect;
  /** When this changes, `bounds` is kept in view again. */
  refit?: number;
  /** The view stays as it is, as if the person had moved it. */
  isHeld?: boolean;
  miniMapClass: (node: N) => string;
}

/** A pannable graph with its minimap and zoom buttons. It fills its parent. */
export function Canvas<N extends Node, E extends Edge>(props: CanvasProps<N, E>): ReactNode {
  return (
    <ReactFlowProvider>
      <FittedFlow {...props} />
    </ReactFlowProvider>
  );
}

/** `Canvas`, for a caller that needs the provider around more than this. */
export function FittedFlow<N extends Node, E extends Edge>(props: CanvasProps<N, E>): ReactNode {
  const { bounds, focus, reveal, refit = 0, isHeld, miniMapClass, children, ...flow } = props;
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const [isReady, setReady] = useState(false);
  const [movedSince, setMovedSince] = useState<number>();
  const isMoved = isHeld || movedSince === refit;
  const takeOver = useCallback(() => setMovedSince(refit), [refit]);
  const { x, y, zoom } = viewportFor(bounds, focus ?? bounds, { width, height });

  useEffect(() => {
    if (isReady && !isMoved) void setViewport({ x, y, zoom });
  }, [isReady, isMoved, setViewport, x, y, zoom]);

  useEffect(() => {
    const next = isReady && reveal && viewportRevealing(reveal, getViewport(), { width, height });
    if (!next) return;
    takeOver();
    void setViewport(next);
  }, [isReady, reveal, width, height, getViewport, setViewport, takeOver]);

  return (
    <ReactFlow
      className="canvas"
      minZoom={0.2}
      maxZoom={1.6}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomOnDoubleClick={false}
      defaultEdgeOptions={EDGE_DEFAULTS}
      attributionPosition="top-right"
      onInit={() => setReady(true)}
      onMove={(event) => event && takeOver()}
      {...flow}
    >
      {children}
      <Background gap={18} size={1} />
      <Controls
        position="bottom-right"
        showInteractive={false}
        orientation="horizontal"
        onZoomIn={takeOver}
        onZoomOut={takeOver}
        onFitView={takeOver}
      />
      <div className="canvas-minimap" onPointerDownCapture={takeOver}>
        <MiniMap<N>
          ariaLabel="Minimap"
          width={90}
          height={50}
          nodeBorderRadius={10}
          nodeClassName={miniMapClass}
          pannable
        />
      </div>
    </ReactFlow>
  );
}
