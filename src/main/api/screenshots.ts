import { addScreenshot, readScreenshot } from '../projects/screenshots';
import type { Handlers } from './base';

export const screenshots: Handlers<'screenshots'> = {
  add: ({ home }, { project, base64 }) => addScreenshot(home, project, Buffer.from(base64, 'base64')),
  read: ({ home }, { project, name }) => readScreenshot(home, project, name),
};
