import { join } from 'node:path';
import { appRoot } from '../system/paths';

/** The packages have `icon.png`, which is large enough to slow the window's start. */
export const ICON_PATH: string = join(appRoot, 'resources', 'icon-small.png');
