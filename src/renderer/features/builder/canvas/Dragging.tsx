// Drops are found by geometry, and nothing is drawn again when a drag starts, so it is as quick among 100 stages as among 3.
import { useReactFlow, ViewportPortal, type XYPosition } from '@xyflow/react';
import { type PointerEvent, type ReactNode, useEffect, useEffectEvent } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { isReadable, useBuilder } from '../../../store/builder';
import { place } from './actions';
import { type Dragged, type Drop, dropAt } from './drops';
import { cardsOf, nudge, useNudges } from './layout';

/** A press that moves less than this is a click. */
const SLACK = 4;
/** A drag that rests this near to the canvas's edge moves the canvas along. */
const EDGE = { width: 32, step: 10, restMs: 250, everyMs: 20 };

interface Drag {
  dragged?: Dragged;
  start?: XYPosition;
  /** Absent until the press has become a drag. */
  pointer?: XYPosition;
  drop?: Drop;
}

const useDrag = create<Drag>()(() => ({}));

function stop(): void {
  useDrag.setState({}, true);
}

export function startDrag({ button, clientX: x, clientY: y }: PointerEvent, dragged: Dragged): void {
  if (button === 0 && isReadable(useBuilder.getState())) useDrag.setState({ dragged, start: { x, y } }, true);
}

/** How far inside the canvas's left, right, top and bottom edges a point is. Undefined if it is outside. */
function marginsOf({ x, y }: XYPosition): number[] | undefined {
  const box = document.querySelector('.builder-canvas')?.getBoundingClientRect();
  const margins = box && [x - box.left, box.right - x, y - box.top, box.bottom - y];
  return margins?.every((margin) => margin >= 0) ? margins : undefined;
}

/** Follows a drag that `startDrag` began, shows what letting go would do, and does it. It goes inside the canvas. */
export function Dragging(): ReactNode {
  const { screenToFlowPosition, getViewport, setViewport } = useReactFlow();
  const { dragged, pointer, drop } = useDrag();

  const aim = useEffectEvent((at: XYPosition) => {
    const { dragged, start, pointer } = useDrag.getState();
    if (!dragged || !start || (!pointer && Math.hypot(at.x - start.x, at.y - start.y) < SLACK)) return;
    const cards = cardsOf(useBuilder.getState().outline, useNudges.getState().nudges);
    useDrag.setState({ pointer: at, drop: marginsOf(at) && dropAt(cards, screenToFlowPosition(at), dragged) });
  });
  const letGo = useEffectEvent(() => {
    const { dragged, start, pointer, drop } = useDrag.getState();
    stop();
    if (!dragged || !start || !pointer || !marginsOf(pointer)) return;
    const { zoom } = getViewport();
    if (drop) place(dragged, drop.slot);
    else if ('loop' in dragged && dragged.stage === undefined)
      nudge(dragged.loop, { x: (pointer.x - start.x) / zoom, y: (pointer.y - start.y) / zoom });
  });
  const pan = useEffectEvent((at: XYPosition) => {
    const [left = 0, right = 0, top = 0, bottom = 0] = (marginsOf(at) ?? []).map((margin) =>
      margin < EDGE.width ? EDGE.step : 0,
    );
    if (left + right + top + bottom === 0) return;
    const { x, y, zoom } = getViewport();
    void setViewport({ x: x + left - right, y: y + top - bottom, zoom });
    aim(at);
  });

  useEffect(() => {
    const abort = new AbortController();
    const options = { capture: true, signal: abort.signal };
    window.addEventListener('pointermove', ({ clientX: x, clientY: y }) => aim({ x, y }), options);
    window.addEventListener('pointerup', () => letGo(), options);
    window.addEventListener('pointercancel', stop, options);
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && stop(), options);
    return () => abort.abort();
  }, []);

  useEffect(() => {
    if (!pointer) return undefined;
    const since = Date.now();
    const timer = setInterval(() => Date.now() - since > EDGE.restMs && pan(pointer), EDGE.everyMs);
    return () => clearInterval(timer);
  }, [pointer]);

  if (!dragged || !pointer) return null;
  const { mark, words } = drop ?? {};
  return (
    <>
      <ViewportPortal>
        {mark && (
          <div
            className="builder-drop"
            style={{ translate: `${mark.x}px ${mark.y}px`, width: mark.width, height: mark.height }}
          />
        )}
      </ViewportPortal>
      {createPortal(
        <div className="builder-ghost column" style={{ translate: `${pointer.x}px ${pointer.y}px` }}>
          <strong className="truncate">{titleOf(dragged)}</strong>
          <span className="truncate">{words}</span>
        </div>,
        document.body,
      )}
    </>
  );
}

function titleOf(dragged: Dragged): string | undefined {
  if ('piece' in dragged) return dragged.piece.title;
  return dragged.stage ?? useBuilder.getState().outline.flow.loops.find(({ key }) => key === dragged.loop)?.name;
}
