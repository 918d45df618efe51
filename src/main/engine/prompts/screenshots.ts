// A try's own copies of its task's screenshots.
import { constants, copyFileSync, existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bullets, paragraphs } from '../../../core/formats/markdown';
import { screenshotsOf } from '../../../core/run/screenshots';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { makePrivateFolder } from '../../system/private-files';
import type { TaskContext } from '../../workspace/places';

export function screenshotsFolder(parent: string): string {
  return join(parent, 'screenshots');
}

/** Gives the paths of the copies. Every agent may read its result folder without asking, and no commit takes it. */
export function lendScreenshots({ state, task, runFolder }: TaskContext, resultFolder: string): string[] {
  const [kept, lent] = [screenshotsFolder(join(runFolder, '..', '..')), screenshotsFolder(resultFolder)];
  const names = screenshotsOf(state, task).filter((name) => existsSync(join(kept, name)));
  if (names.length) makePrivateFolder(lent);
  for (const name of names) copyFileSync(join(kept, name), join(lent, name), constants.COPYFILE_FICLONE);
  return names.map((name) => join(lent, name));
}

export function takeBackScreenshots(resultFolder: string): void {
  rmSync(screenshotsFolder(resultFolder), { recursive: true, force: true });
}

export function screenshotsText(state: RunState, task: Task, lent: string[]): string {
  const lost = screenshotsOf(state, task).filter((name) => !lent.some((path) => basename(path) === name));
  return paragraphs([
    lent.length &&
      'The person attached these images. Look at each before you begin: unless it came with this message, open it with your tool for reading files. Copy one into the project only if the task asks for that.',
    bullets(lent.map((path) => `\`${path}\``)),
    lost.length && `These are not on this computer, so ask if you cannot do without them: ${lost.join(', ')}.`,
  ]);
}
