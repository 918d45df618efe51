export type ProblemKind = 'bad-input' | 'not-found' | 'conflict' | 'forbidden';

/** An error whose message is written for the person: what happened, and what to do next. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly kind: ProblemKind = 'bad-input',
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For lists, in which one broken entry must not hide the others. */
export function orProblem<T extends object>(read: () => T): Partial<T> & { problem?: string } {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { ...({} as Partial<T>), problem: error.message };
  }
}
