import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { SCREENSHOT_NAME, SCREENSHOT_SIZE } from '../formats/screenshots';
import { LIMITS } from '../limits';
import { inProject } from './inputs';

const base64 = z
  .string()
  .max(Math.ceil(LIMITS.screenshotBytes / 3) * 4, `a screenshot can have up to ${SCREENSHOT_SIZE}`);

export const screenshots = {
  /** Keeps an image outside the project, and answers with the name by which a task's text can carry it. */
  add: oc.input(inProject.extend({ base64 })).output(type<string>()),
  /** As a `data:` URL. */
  read: oc.input(inProject.extend({ name: z.string().regex(SCREENSHOT_NAME) })).output(type<string>()),
};
