import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Placement } from '../../../core/api/preview';
import { desktop } from '../../store/api';

/** All that is drawn over the page. */
const OVERLAYS =
  '.dialog-backdrop, .toast, :popover-open, [role="dialog"], [role="alertdialog"], [role="menu"], [role="listbox"], [role="tooltip"]';
/** Nothing tells of an element that has only moved. */
const MEASURE_MS = 50;

function overlap(one: DOMRect, other: DOMRect): boolean {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

/** Keeps room for the app's view, which the desktop lays over it. While something covers that, a picture stands in. */
export function ViewRoom({ preview, side }: Pick<Placement, 'preview' | 'side'>): ReactNode {
  const room = useRef<HTMLDivElement>(null);
  const [picture, setPicture] = useState<string>();

  useEffect(() => {
    let sent = '';
    const measure = (): void => {
      const rect = room.current?.getBoundingClientRect();
      if (!rect) return;
      const isCovered = [...document.querySelectorAll(OVERLAYS)].some(
        (each) => !each.contains(room.current) && overlap(each.getBoundingClientRect(), rect),
      );
      const { x, y, width, height } = rect;
      const placement = { preview, side, box: { x, y, width, height }, isCovered };
      const stamp = JSON.stringify([placement, devicePixelRatio]);
      if (stamp === sent) return;
      sent = stamp;
      void desktop.placePreview(placement).then((taken) => stamp === sent && setPicture(taken));
    };
    measure();
    const timer = setInterval(measure, MEASURE_MS);
    return () => {
      clearInterval(timer);
      void desktop.placePreview(undefined);
    };
  }, [preview, side]);

  return (
    <div className="preview-view column">
      <button type="button" className="preview-enter" onClick={() => desktop.steerPreview('focus')}>
        Go into the app. F6 comes back.
      </button>
      <div ref={room} className="preview-room grow">
        {picture && <img src={picture} alt="The app as it last looked" />}
      </div>
    </div>
  );
}
