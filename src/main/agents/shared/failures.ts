// The same trouble reads the same, and is judged the same, whichever agent meets it.
import { parseDuration } from '../../../core/formats/duration';
import type { TryFailure } from '../../../core/run/events';

/** What the person knows an agent as. */
export interface Identity {
  title: string;
}

/** A provider's answer, as far as the CLI passes it on. */
interface Refusal {
  message: string;
  status?: number;
  /** From a header. Providers send one even where waiting will not help. */
  resetsAt?: number;
}

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** Longer than any pause that a CLI picks by itself. The engine waits it out, or goes round it. */
const LONG_WAIT_MS = 45_000;

const STATUS = /(?:^|status:? |error \(|API Error: |\\?"code\\?":\s*)([45]\d\d)\b/;
const BAD_KEY =
  /^(No API key|Missing environment variable)|API key (not valid|expired)|access token could not be refreshed|OAuth .*(failed|expired)/i;
const NO_CREDIT =
  /credit balance|insufficient.(\w+.)?(quota|credits?|balance|funds)|out of credits|credits are depleted|no credits|payment (required|method)|billing.(error|hard|not.active)|billing (is |account .*)?(not enabled|disabled|closed)|enable billing|spend(ing)? cap|upgrade to Plus|limit:\s*0(?![\d.])/i;
/** OpenAI means that the money has run out. Google says the same of a limit for one minute. */
const PLAN_QUOTA = /exceeded your current quota|Quota exceeded\. Check your plan/i;
const LIMIT = /(rate|usage).?limit|too many requests|quota|exhausted your capacity|RESOURCE_EXHAUSTED/i;

export function signedOut({ title }: Identity): TryFailure {
  return {
    kind: 'signed-out',
    message: `${title} is not signed in, or its key was refused. Sign in to it, then try again.`,
  };
}

export function limited({ title }: Identity, resetsAt?: number): TryFailure {
  const until = resetsAt ? ` until ${new Date(resetsAt).toLocaleString()}` : '';
  return { kind: 'limited', message: `${title} has reached its usage limit${until}.`, resetsAt };
}

export function unpaid({ title }: Identity, reason: string): TryFailure {
  return {
    kind: 'unpaid',
    message: `${title} has no credit left, or its billing needs attention. Settle that with its provider, then try again.${reason && ` It said: ${wordsIn(reason)}`}`,
  };
}

export function crashed({ title }: Identity, reason: string): TryFailure {
  return { kind: 'crash', message: `${title} stopped: ${reason}` };
}

export function failureOf(agent: Identity, { message, status = statusIn(message), resetsAt }: Refusal): TryFailure {
  if (status === 402 || NO_CREDIT.test(message)) return unpaid(agent, message);
  if (status === 401 || BAD_KEY.test(message)) return signedOut(agent);
  const stated = resetIn(message);
  if (PLAN_QUOTA.test(message) && !stated && !/google|gemini/i.test(`${agent.title} ${message}`))
    return unpaid(agent, message);
  if (status === 429 || LIMIT.test(message)) return limited(agent, stated ?? resetsAt);
  return crashed(agent, wordsIn(message));
}

/** Whether to end a CLI that has met this for the `attempt`th time in a row, and would go on asking. */
export function isHopeless(failure: TryFailure, attempt: number, most: { limited: number; crash: number }): boolean {
  switch (failure.kind) {
    case 'limited':
      return attempt >= most.limited || (failure.resetsAt ?? 0) - Date.now() > LONG_WAIT_MS;
    case 'crash':
      return attempt >= most.crash;
    case 'signed-out':
      // One refusal may only be a token that is about to be refreshed.
      return attempt >= 2;
    default:
      return true;
  }
}

function statusIn(message: string): number | undefined {
  return Number(STATUS.exec(message)?.[1]) || undefined;
}

/** Most providers answer in JSON. */
function wordsIn(message: string): string {
  const words = /"message":\s*"((?:\\.|[^"\\])*)"/.exec(message)?.[1];
  return words ? [statusIn(message), words].filter(Boolean).join(' ') : message;
}

function resetIn(message: string): number | undefined {
  const wait = /(?:retry|try again|resets?) (?:in|after) ~?((?:[\d.]+ ?(?:ms|[dhms])[a-z]* ?)+)/i.exec(message)?.[1];
  const ms = wait && parseDuration(wait.trim());
  if (ms) return Date.now() + Math.ceil(ms);

  const [, date, clock] = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(message) ?? [];
  if (date) return Date.parse(`${date}T${clock}Z`);

  // "At 6:41 PM" is today. Both forms are in local time, and leave out the seconds.
  const [, day, time] = /try again at (?:(\w+ \d+\w*, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  if (time) return Date.parse(`${day?.replace(/(?<=\d)[a-z]+/, '') ?? new Date().toDateString()} ${time}`) + MINUTE_MS;

  return /exhausted your daily quota/.test(message) ? nextMidnightInCalifornia() : undefined;
}

/** When Google's daily quotas start again. */
function nextMidnightInCalifornia(): number {
  const clock = new Date().toLocaleTimeString('en-GB', { timeZone: 'America/Los_Angeles' });
  return Date.now() + DAY_MS - Date.parse(`1970-01-01T${clock}Z`);
}
