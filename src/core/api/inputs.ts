import * as z from 'zod';
import { LIMITS } from '../limits';

export const path = z.string().min(1).max(4096);
export const text = z.string().max(LIMITS.promptBytes);
export const id = z.string().min(1).max(1000);
/** A name that is only ever looked up among those that exist, so any other is simply not found. */
export const known = z.string();
export const runId = z.string().regex(/^[\w-]+$/, 'this project has no run of that name');

/** The computer that a run is for: an added one's name, or what `ssh` takes. Empty for this one. */
export const hostName = z.string().max(300);

export const inProject = z.object({ project: path });

export const inRun = inProject.extend({ run: runId });
export const inTask = inRun.extend({ item: id });
export const inJob = inRun.extend({ session: z.int().min(1) });
