// A file that the person edits in the window while other programs may change it too.

import { createHash } from 'node:crypto';
import type { FileText, SaveOutcome } from '../../core/api/flows';
import { plainText, withLineEndsOf } from '../../core/formats/line-ends';
import { textInside } from './files';

/** One that does not exist is empty. */
export function readVersioned(folder: string, path: string, maxBytes: number): FileText {
  const content = textInside(folder, path, maxBytes);
  return { path, content, version: createHash('sha256').update(content).digest('hex').slice(0, 16) };
}

/** Saves an edit of the text that had this `version`, with the line ends and the BOM that the file has. */
export function saveVersioned(
  read: () => FileText,
  write: (content: string) => void,
  edited: string,
  version: string,
): SaveOutcome {
  const onDisk = read();
  if (plainText(edited) === plainText(onDisk.content)) return { saved: true, file: onDisk };
  if (version !== onDisk.version) return { saved: false, onDisk };
  write(withLineEndsOf(onDisk.content, edited));
  return { saved: true, file: read() };
}
