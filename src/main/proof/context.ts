import type { Check } from '../../core/flow/checks';
import type { CheckRun, Trial } from '../../core/proof/proof';
import type { RunState } from '../../core/run/state';
import type { outputOf } from '../system/program';
import type { Stepping } from '../workspace/places';
import type { WorkContext } from '../workspace/survey';

export interface WantedCheck extends Check {
  junit?: string;
}

/** Runs commands in terminals of the task's: in its clean copy or, for work in place, in the project folder. */
export interface ProofContext extends WorkContext, Stepping {
  check(check: WantedCheck, how: { trial?: Trial; stamp?: string; probesPorts?: boolean }): Promise<CheckRun>;
  /** Throws `SetupFailure`. */
  setUp(command: string): Promise<void>;
  /** For a program of the project's that needs no terminal. */
  outputOf: typeof outputOf;
  /** The run as it is now. */
  latest(): RunState;
  signal: AbortSignal;
  /** On a worker, which does not see the run move: the checks on the task below, and a wait for their results. */
  below?: { coming: string[]; wait(): Promise<void> };
  /** Told of each result that is cached, with the commit that it is about. */
  cached?(commit: string, stamp: string, result: CheckRun): Promise<void>;
}

export class SetupFailure extends Error {
  constructor(
    readonly command: string,
    readonly output: string,
  ) {
    super(`The set-up command "${command}" failed.`);
  }
}
