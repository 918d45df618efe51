import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Permit } from '../run/permits';
import { id, inProject, inRun } from './inputs';
import { permitSchema } from './models';

export const SIDES = ['before', 'after'] as const;
export type SideName = (typeof SIDES)[number];

export const MOST_COMMAND_LENGTH = 4000;
/** Absent means "as detected", and an empty one shows the project's `index.html`. */
export const previewCommand = z
  .string()
  .max(MOST_COMMAND_LENGTH)
  .refine((command) => !command.includes('\0'), 'a command cannot hold that character')
  .optional();

export interface SideState {
  /** It is `idle` until it is first shown. `silent` is still starting, after longer than an app should take. */
  phase: 'idle' | 'copying' | 'setting-up' | 'starting' | 'silent' | 'ready' | 'nothing' | 'failed';
  /** Why it has failed, or has nothing to show. */
  message?: string;
  /** What the person should know about the files that are shown. */
  note?: string;
  /** What starts it. A plain page has none, and `page` is its file. */
  command?: string;
  page?: string;
  /** As the app knows itself. Only the view can open it. */
  url?: string;
  output: string;
  /** What would let through that which the app or its page was kept from. */
  blocked: Permit[];
  /** The last place outside the app that its page tried to open. */
  ledTo?: string;
  /** Why its command runs outside a sandbox, if it does. */
  sandboxLack?: string;
}

export interface PreviewState {
  id: string;
  /** The person's own command for this project. */
  chosen?: string;
  sides: Record<SideName, SideState>;
}

const inPreview = z.object({ preview: id });
const side = z.enum(SIDES);

/** Where the window has left room for a side's view, in the page's own pixels. */
export const placementSchema = inPreview.extend({
  side,
  box: z.object({ x: z.number(), y: z.number(), width: z.number().min(0), height: z.number().min(0) }),
  /** A dialog or a menu lies over that room. */
  isCovered: z.boolean(),
});
export type Placement = z.infer<typeof placementSchema>;

export const viewActionSchema = z.enum(['back', 'reload', 'focus']);
export type ViewAction = z.infer<typeof viewActionSchema>;

export const preview = {
  /** Starts "after", and follows the run's work. Its processes, ports and copies last until the caller aborts. */
  open: oc.input(inRun).output(eventIterator(type<PreviewState>())),
  /** Starts that side, unless it is going. */
  show: oc.input(inPreview.extend({ side })),
  /** Starts again, with the project's settings as they are now. */
  restart: oc.input(inPreview),
  /** Lets that through the project's sandbox from now on, and starts again. */
  allow: oc.input(inProject.extend({ preview: id, permit: permitSchema })),
  /** Keeps the command for the project, and starts again with it. */
  setCommand: oc.input(inPreview.extend({ command: previewCommand })),
};
