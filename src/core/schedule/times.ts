// Cron expressions: their next time, the few that have a plain form, and their words.
import { Cron } from 'croner';
import prettyMs from 'pretty-ms';
import type { Trigger } from './schedule';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'] as const;

/** An hourly one has no use for `hour`, and only a weekly one for `day`, which counts from Sunday. */
export interface Rhythm {
  every: 'hour' | 'day' | 'weekday' | 'week';
  hour: number;
  minute: number;
  day: number;
}

/** "30 2,14 * * *" names times of day just as "30 2 * * *" does, so a change of the clocks neither drops nor doubles one. */
const OPTIONS = { fixedTimeRule: 'no-wildcard' } as const;

/** The first time after `after`, if there is one. Without a zone, it is the computer's. */
export function timeAfter(cron: string, after: number, timezone?: string): number | undefined {
  return new Cron(cron, { ...OPTIONS, timezone }).nextRun(new Date(after))?.getTime();
}

export function cronProblem(cron: string, now: number): string | undefined {
  // Croner would take a date, too.
  const check = cron.includes(':') || !cron.trim() ? undefined : Cron.validate(cron, OPTIONS);
  if (!check?.valid) {
    const where = check?.value ? ` "${check.value}" does not fit its place.` : '';
    return `That is not a cron expression.${where} Give the minute, hour, day, month and weekday, such as "30 9 * * 1-5".`;
  }
  return timeAfter(cron, now) === undefined ? 'That time never comes.' : undefined;
}

export function cronOf({ every, hour, minute, day }: Rhythm): string {
  if (every === 'hour') return `${minute} * * * *`;
  return `${minute} ${hour} * * ${{ day: '*', weekday: '1-5', week: day }[every]}`;
}

export function rhythmOf(cron: string): Rhythm | undefined {
  const [, minute, hour, days] = /^(\d\d?) (\d\d?|\*) \* \* (\*|1-5|[0-6])$/.exec(cron) ?? [];
  if (!minute || (hour === '*' && days !== '*')) return undefined;
  const every = hour === '*' ? 'hour' : days === '*' ? 'day' : days === '1-5' ? 'weekday' : 'week';
  return {
    every,
    minute: Number(minute),
    hour: hour === '*' ? 9 : Number(hour),
    day: every === 'week' ? Number(days) : 1,
  };
}

export function clockOf({ hour, minute }: Pick<Rhythm, 'hour' | 'minute'>): string {
  return [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
}

export function triggerWords(trigger: Trigger): string {
  if (trigger.kind === 'new-issues') {
    const every = prettyMs(trigger.everyMs, { verbose: true }).replace(/^1 (\w+)$/, '$1');
    return `When there are new issues, looking every ${every}`;
  }
  const rhythm = rhythmOf(trigger.cron);
  if (!rhythm)
    return (
      new Cron(trigger.cron, OPTIONS)
        .describe()
        ?.replace(/\.$/, '')
        .replace(/^At every/, 'Every') ?? trigger.cron
    );
  if (rhythm.every === 'hour') return rhythm.minute ? `Every hour at ${rhythm.minute} past` : 'Every hour, on the hour';
  return `Every ${rhythm.every === 'week' ? WEEKDAYS[rhythm.day] : rhythm.every} at ${clockOf(rhythm)}`;
}
