// The fields that say when, as they are typed, and the trigger that they mean.
import { SHORTEST_LOOK_MS, type Trigger, USUAL_LOOK_MS } from '../../../core/schedule/schedule';
import { clockOf, cronOf, cronProblem, type Rhythm, rhythmOf } from '../../../core/schedule/times';

const MINUTE_MS = 60_000;
const LONGEST_LOOK_MINUTES = 7 * 24 * 60;

export interface When {
  every: Rhythm['every'] | 'custom' | 'new-issues';
  time: string;
  /** Past each hour. */
  minute: string;
  day: string;
  cron: string;
  /** Between two looks. */
  minutes: string;
}

const USUAL: When = {
  every: 'day',
  time: '09:00',
  minute: '0',
  day: '1',
  cron: '0 9 * * *',
  minutes: String(USUAL_LOOK_MS / MINUTE_MS),
};

export function whenOf(trigger: Trigger | undefined): When {
  if (!trigger) return USUAL;
  if (trigger.kind === 'new-issues')
    return { ...USUAL, every: 'new-issues', minutes: String(Number((trigger.everyMs / MINUTE_MS).toFixed(3))) };
  const { cron } = trigger;
  const rhythm = rhythmOf(cron);
  if (!rhythm) return { ...USUAL, every: 'custom', cron };
  return {
    ...USUAL,
    cron,
    every: rhythm.every,
    time: clockOf(rhythm),
    minute: `${rhythm.minute}`,
    day: `${rhythm.day}`,
  };
}

export function triggerOf(when: When): { trigger?: Trigger; error?: string } {
  const { every } = when;
  const at = (cron: string): { trigger: Trigger } => ({ trigger: { kind: 'times', cron } });
  if (every === 'new-issues') {
    const everyMs = Math.round(Number(when.minutes) * 60) * 1000;
    return everyMs >= SHORTEST_LOOK_MS && everyMs <= LONGEST_LOOK_MINUTES * MINUTE_MS
      ? { trigger: { kind: every, everyMs } }
      : { error: `Write a number above 0, up to ${LONGEST_LOOK_MINUTES}.` };
  }
  if (every === 'custom') {
    const error = cronProblem(when.cron.trim(), Date.now());
    return error ? { error } : at(when.cron.trim());
  }
  if (every === 'hour') {
    return /^[0-5]?\d$/.test(when.minute)
      ? at(cronOf({ every, hour: 0, minute: Number(when.minute), day: 0 }))
      : { error: 'Write a whole number from 0 to 59.' };
  }
  const [, hour, minute] = /^(\d\d):(\d\d)/.exec(when.time) ?? [];
  if (!hour) return { error: 'Choose a time.' };
  return at(cronOf({ every, hour: Number(hour), minute: Number(minute), day: Number(when.day) }));
}
