import { CHECK_NAMES, type CheckName } from '../../../core/flow/checks';
import type { Folder } from '../../workspace/setup/folder';

export type Commands = Partial<Record<CheckName, string>>;

/** It throws a `Problem` if a file that it depends on is broken. */
export type Detector = (folder: Folder) => Commands;

export function forEachCheck(commandFor: (name: CheckName) => string | undefined): Commands {
  return Object.fromEntries(CHECK_NAMES.map((name) => [name, commandFor(name) || undefined]));
}
