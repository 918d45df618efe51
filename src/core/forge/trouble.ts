import { Problem, type ProblemKind } from '../problem';

export type TroubleKind = 'offline' | 'token' | 'rate-limit' | 'protected' | 'missing' | 'refused';

/** Plain data, fit for a journal or the window. */
export interface Trouble {
  kind: TroubleKind;
  message: string;
  /** When a rate limit ends, in milliseconds since 1970. */
  until?: number;
}

const AS_PROBLEM: Record<TroubleKind, ProblemKind> = {
  offline: 'conflict',
  token: 'bad-input',
  'rate-limit': 'conflict',
  protected: 'conflict',
  missing: 'not-found',
  refused: 'bad-input',
};

/** Any failure of a forge, or of git on the way to one. */
export class ForgeTrouble extends Problem {
  readonly trouble: Trouble;
  /** Of the forge's answer, if there was one. */
  readonly status?: number;

  constructor(kind: TroubleKind, message: string, { until, status }: { until?: number; status?: number } = {}) {
    super(message, AS_PROBLEM[kind]);
    this.trouble = { kind, message, ...(until === undefined ? {} : { until }) };
    this.status = status;
  }
}

/** For `catch`: an answer with one of these statuses gives undefined. A rate limit is never taken for one. */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ForgeTrouble && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };
}

const MOST_QUOTED = 400;

/** What a server said, as one short line without the token or an address's password. */
export function quotable(said: string, token?: string): string {
  const line = (token ? said.replaceAll(token, '[masked]') : said)
    .replace(/:\/\/[^\s/]*@/g, '://')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED)}…` : line;
}
