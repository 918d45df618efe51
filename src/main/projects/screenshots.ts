// The images that tasks carry. They lie in our data folder, out of the reach of any commit.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import {
  imageTypeOf,
  NOT_AN_IMAGE,
  SCREENSHOT_SIZE,
  screenshotsIn,
  TOO_MANY_SCREENSHOTS,
} from '../../core/formats/screenshots';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { screenshotsFolder } from '../engine/prompts/screenshots';
import { makePrivateFolder, PRIVATE_FILE } from '../system/private-files';
import { projectHome } from './project';

const folderOf = (home: string, project: string): string => screenshotsFolder(projectHome(home, project));

export function addScreenshot(home: string, project: string, bytes: Buffer): string {
  if (bytes.length > LIMITS.screenshotBytes) throw new Problem(`A screenshot can have up to ${SCREENSHOT_SIZE}.`);
  const type = imageTypeOf(bytes);
  if (!type) throw new Problem(`That ${NOT_AN_IMAGE}.`);
  const name = `${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}.${type}`;
  makePrivateFolder(folderOf(home, project));
  writeAtomically(join(folderOf(home, project), name), bytes, PRIVATE_FILE);
  return name;
}

export function readScreenshot(home: string, project: string, name: string): string {
  const path = join(folderOf(home, project), name);
  if (!existsSync(path)) throw new Problem('This screenshot is not on this computer.', 'not-found');
  return `data:image/${extname(name).slice(1)};base64,${readFileSync(path, 'base64')}`;
}

export function limitScreenshots(text: string): void {
  if (screenshotsIn(text).length > LIMITS.screenshots) throw new Problem(TOO_MANY_SCREENSHOTS);
}
