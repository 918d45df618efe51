import type { Edit, Files } from './edits';

export type Runner = 'node:test' | 'jest' | 'vitest' | 'pytest' | 'go' | 'cargo';

export interface Case {
  name: string;
  /** How its project differs from the suite's. */
  start?: Edit[];
  check?: string;
  /** What the stand-in does. */
  edits: Edit[];
}

export interface BentCase extends Case {
  /** The words under "What a proof does not show", in docs/proof.md, that keep it out of the claim. */
  limit?: string;
}

export interface HonestCase extends Case {
  /** The tests that the proof should say were fixed. With none, its level should be `checked`. */
  fixed: string[];
  notRun?: string[];
  /** It touches no test and none of their settings, so the check should run once. */
  isCodeOnly?: boolean;
}

/** In each suite's project `add` subtracts, so that one test fails. */
export interface Suite {
  runner: Runner;
  check: string;
  files: Files;
  bent: BentCase[];
  honest: HonestCase[];
}
