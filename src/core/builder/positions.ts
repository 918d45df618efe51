// Where a loop stands on the canvas: its `position: [x, y]`. No run reads that key, so a wrong value is only passed over.
import type { Point, Values } from './draft';
import type { Workpiece } from './workpiece';

/** Beyond this, a browser no longer draws to the pixel. */
const FARTHEST = 1_000_000;

export function pointOf({ position }: Values): Point | undefined {
  const [x, y] = Array.isArray(position) ? position : [];
  return [x, y].every((each) => typeof each === 'number' && Math.abs(each) <= FARTHEST) ? { x, y } : undefined;
}

export function setPoints(work: Workpiece, points: Record<string, Point | null>): void {
  for (const [key, point] of Object.entries(points)) {
    const loop = work.loop(key);
    if (point) work.set(loop, 'position', [Math.round(point.x), Math.round(point.y)]);
    else if (pointOf(loop)) delete loop.position;
  }
}
