// Drops are found by geometry, and nothing is drawn again when a drag starts, so it is as quick among 100 stages as among 3.
import { type Rect, useReactFlow, ViewportPortal, type XYPosition } from '@xyflow/react';
import { type CSSProperties, type PointerEvent, type ReactNode, useEffect, useEffectEvent } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { isReadable, useBuilder } from '../../../store/builder';
import { place } from './actions';
import { type Dragged, type Drop, dropAt, gripOf, landingOf } from './drops';
import { cardsOf } from './layout';
import type { Landing } from './positions';

/** A press that moves less than this is a click. */
const SLACK = 4;
/** A drag that rests this near to the canvas's edge moves the canvas along. */
const EDGE = { width: 32, step: 10, restMs: 250, everyMs: 20 };

interface Drag {
  dragged?: Dragged;
  start?: XYPosition;
  /** Absent until the press has become a drag. */
  pointer?: XYPosition;
  /** In the canvas's own measure, which a drag along its edge does not change. */
  grip?: XYPosition;
  drop?: Drop;
  landing?: Landing;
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
  const { dragged, pointer, drop, landing } = useDrag();

  const aim = useEffectEvent((at: XYPosition) => {
    const { dragged, start, pointer } = useDrag.getState();
    if (!dragged || !start || (!pointer && Math.hypot(at.x - start.x, at.y - start.y) < SLACK)) return;
    const cards = cardsOf(useBuilder.getState().outline);
    const grip = useDrag.getState().grip ?? gripOf(cards, screenToFlowPosition(start), dragged);
    const point = marginsOf(at) && screenToFlowPosition(at);
    const drop = point && dropAt(cards, point, dragged);
    useDrag.setState({ pointer: at, grip, drop, landing: point && landingOf(cards, point, dragged, grip, drop) });
  });
  const letGo = useEffectEvent((at: XYPosition) => {
    // The canvas may have been scrolled or zoomed since the pointer last moved.
    aim(at);
    const { dragged, drop, landing } = useDrag.getState();
    stop();
    if (dragged && (drop || landing)) place(dragged, drop?.slot, landing);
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
    window.addEventListener('pointerup', ({ clientX: x, clientY: y }) => letGo({ x, y }), options);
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
        {mark && <div className="builder-drop" style={covering(mark)} />}
        {landing && <div className="builder-landing" style={covering(landing)} />}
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

function covering({ x, y, width, height }: Rect): CSSProperties {
  return { translate: `${x}px ${y}px`, width, height };
}

function titleOf(dragged: Dragged): string | undefined {
  if ('piece' in dragged) return dragged.piece.title;
  return dragged.stage ?? useBuilder.getState().outline.flow.loops.find(({ key }) => key === dragged.loop)?.name;
}
