import { quoted } from '../../system/quoting';
import type { Folder } from './folder';

/** A file in the person's folder. The variable keeps the command short. */
export function theirFile(folder: Folder, name: string): string {
  return `"$RALPH_ORIGINAL"/${quoted(folder.child(name).way)}`;
}

export function runIn(from: Folder, folder: Folder, commands: string[]): string {
  const way = from.wayTo(folder).replace(/^-/, './-');
  return way === '.' ? commands.join(' && ') : `(cd ${quoted(way)} && ${commands.join(' && ')})`;
}
