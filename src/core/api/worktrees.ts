import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { inProject } from './inputs';

const capBytes = z.int().min(0);

/** `worktrees.json`, for all projects. */
export const worktreeSettingsSchema = z.object({ capBytes: capBytes.default(20e9) });

export interface KeptWorktrees {
  /** This project's. */
  count: number;
  bytes: number;
  /** Those of all projects, which the cap is for. */
  totalBytes: number;
  capBytes: number;
}

/** The copies of a project in which agents work. They are kept, so that the next run need not set them up. */
export const worktrees = {
  read: oc.input(inProject).output(type<KeptWorktrees>()),
  setCap: oc.input(inProject.extend({ capBytes })).output(type<KeptWorktrees>()),
  /** Of all projects in which no run is going. No work is lost. */
  clear: oc.input(inProject).output(type<KeptWorktrees>()),
};
