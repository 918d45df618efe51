import type { AgentResult } from '../../../core/run/events';

/** Holds a `Cue` as JSON. With it, the scripted agent plays that in place of the sample. */
export const CUE_VARIABLE = 'RALPH_CUE';

/** One job of a rehearsal: an agent's try, or a check. */
export interface Cue {
  /** Terminal text, with a pause after each part. */
  story: string[];
  beatMs: number;
  /** Written in the folder that it works in. */
  files: Record<string, string>;
  /** As an agent writes it, with the fields at its top level. */
  result?: Pick<AgentResult, 'status' | 'summary'> & Record<string, unknown>;
  exitCode: number;
}
