import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { inJob, inRun } from './inputs';
import type { Diff, TerminalSize } from './models';

/** The lines above the screen that a seek brings back. */
export const KEPT_LINES = 300;
export const MAX_HITS = 200;

const bookmark = z.object({ stretch: z.int().min(0), events: z.int().min(0), isPainted: z.boolean() });

/** How much of a recording a terminal has drawn. */
export type Bookmark = z.infer<typeof bookmark>;

/** Output, or a new size. */
export type Stroke = string | TerminalSize;

/** What takes a terminal to one moment of a recording. Times count from the recording's start. */
export interface Frame {
  /** The strokes start from an empty terminal, and not from the bookmark. */
  isFresh: boolean;
  strokes: Stroke[];
  /** It may lack some of the `KEPT_LINES`, because fewer `lines` were asked for. */
  isShort: boolean;
  /** A painted recording moves its cursor about, so it is right only at its recorded size. Any other fits any pane. */
  bookmark: Bookmark;
  /** The screen stays like this from `sinceMs` until just before `untilMs`. */
  sinceMs: number;
  untilMs: number;
}

export interface Outline {
  /** Its marker events: the tools that the agent used. */
  markers: [ms: number, label: string][];
  /** When it printed. */
  busy: [fromMs: number, toMs: number][];
}

export interface Hit {
  session: number;
  source: 'terminal' | 'prompt' | 'result';
  at: number;
  /** The match, with what stands on either side of it. */
  excerpt: [before: string, match: string, after: string];
}

export const replay = {
  /** `lines` are those of a scrolling recording that a fresh frame has to bring back at least. */
  frame: oc
    .input(inJob.extend({ ms: z.number(), bookmark: bookmark.optional(), lines: z.int().min(0).optional() }))
    .output(type<Frame>()),
  /** One for each job that is asked for. */
  outlines: oc.input(inRun.extend({ sessions: z.array(z.int().min(1)) })).output(type<Outline[]>()),
  /** What one try changed in the files. */
  diff: oc.input(inJob).output(type<Diff>()),
  /** Whatever the letter case, and up to `MAX_HITS`. */
  search: oc.input(inRun.extend({ query: z.string().trim().min(1).max(200) })).output(type<Hit[]>()),
};
