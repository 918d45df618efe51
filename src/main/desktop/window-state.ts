import { readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import type { Rectangle } from 'electron';
import { attempt } from '../system/attempt';
import { PRIVATE_FILE } from '../system/private-files';

const VERSION = 1;
/** How much of the title bar has to be on a screen for the window to be dragged by it. */
const GRIP = { width: 100, height: 20 };

export interface WindowState {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

/** Where the window last was, as far as these screens allow. A file that is missing, damaged or newer gives nothing. */
export function readWindowState(file: string, screens: Rectangle[]): WindowState | undefined {
  try {
    const { version, bounds, maximized } = JSON.parse(readFileSync(file, 'utf8').trim());
    if (version !== VERSION || !isRectangle(bounds) || typeof maximized !== 'boolean') return undefined;
    if (screens.some((screen) => canBeGripped(bounds, screen))) return { bounds, maximized };
    const [first = bounds] = screens;
    const size = { width: Math.min(bounds.width, first.width), height: Math.min(bounds.height, first.height) };
    return { bounds: size, maximized };
  } catch {
    return undefined;
  }
}

export function writeWindowState(file: string, state: WindowState): void {
  // A full disk must not keep the window from closing.
  attempt(() => writeFileSync(file, JSON.stringify({ version: VERSION, ...state }), { timeout: 0, ...PRIVATE_FILE }));
}

/** Without zod, which the window would have to wait for. */
function isRectangle({ x, y, width, height }: Rectangle): boolean {
  return [x, y, width, height].every((each) => each === (each | 0)) && width > 0 && height > 0;
}

function canBeGripped({ x, y, width }: Rectangle, screen: Rectangle): boolean {
  const shared = Math.min(x + width, screen.x + screen.width) - Math.max(x, screen.x);
  return shared >= GRIP.width && y >= screen.y - GRIP.height && y <= screen.y + screen.height - GRIP.height;
}
