import { expect, test } from 'vitest';
import { holdOf, nextStep, nextTime, withEntry, withRevival, withTimeHandled } from './policy';
import { progressSchema } from './schedule';
import { cronOf, cronProblem, rhythmOf, triggerWords } from './times';

const ZONE = 'Europe/Berlin';
const MINUTE = 60_000;
const fresh = progressSchema.parse({});
const timed = (cron, since) => ({ trigger: { kind: 'times', cron }, since: Date.parse(since), isPaused: false });
const last = (standing, settled = 0) => ({ standing, settled, noticedAt: 0 });

/** The moments, of these, at which it fires. */
function firings(schedule, moments) {
  let progress = fresh;
  return moments.flatMap((now) => {
    if (nextStep(schedule, progress, undefined, now, ZONE) !== 'fire') return [];
    progress = withTimeHandled(progress, schedule, now);
    return new Date(now).toISOString().slice(0, 16);
  });
}
const halfHours = (from, count) => Array.from({ length: count }, (_, at) => Date.parse(from) + at * 30 * MINUTE);

test('the times missed in a sleep run once, and the next comes as usual', () => {
  const moments = ['01T08:30', '04T11:20', '04T11:21', '04T11:59', '04T12:00'].map((at) =>
    Date.parse(`2026-06-${at}Z`),
  );
  expect(firings(timed('0 * * * *', '2026-06-01T08:10Z'), moments)).toEqual(['2026-06-04T11:20', '2026-06-04T12:00']);
});

test('a time of day runs once on the day that lacks it, and on the day that has it twice', () => {
  const through = (cron, day) => firings(timed(cron, `${day}T12:00Z`), halfHours(`${day}T12:00Z`, 90));
  expect(through('30 2 * * *', '2026-03-28')).toEqual(['2026-03-29T01:00', '2026-03-30T00:30']);
  expect(through('30 2 * * *', '2026-10-24')).toEqual(['2026-10-25T00:30', '2026-10-26T01:30']);
  expect(through('30 2,5 * * 0', '2026-10-24')).toEqual(['2026-10-25T00:30', '2026-10-25T04:30']);
});

test('a clock that is set back fires nothing twice', () => {
  const moments = [...halfHours('2026-06-01T09:00Z', 3), ...halfHours('2026-06-01T08:30Z', 6)];
  expect(firings(timed('0 * * * *', '2026-06-01T08:10Z'), moments)).toEqual(
    ['09', '10', '11'].map((hour) => `2026-06-01T${hour}:00`),
  );
});

test('the times of a pause are not made up for', () => {
  const before = timed('0 * * * *', '2026-06-01T08:10Z');
  const progress = withTimeHandled(fresh, before, Date.parse('2026-06-01T09:00Z'));
  const now = Date.parse('2026-06-03T09:10Z');
  expect(nextStep({ ...before, isPaused: true }, progress, last('interrupted'), now, ZONE)).toBeUndefined();
  expect(nextTime({ ...before, since: now }, progress, now, ZONE)).toBe(Date.parse('2026-06-03T10:00Z'));
});

test('an interrupted run is resumed three times for each task that it finishes, unless it was being stopped', () => {
  const schedule = timed('0 0 1 1 *', '2026-06-01T00:00Z');
  let [progress, now] = [fresh, schedule.since];
  const steps = [0, 1, 2, 3].map(() => {
    now += MINUTE;
    const step = nextStep(schedule, progress, last('interrupted'), now, ZONE);
    if (step === 'revive') progress = withRevival(progress, last('interrupted'), now);
    return step;
  });
  expect(steps).toEqual(['revive', 'revive', 'revive', 'give-up']);
  expect(nextStep(schedule, progress, last('interrupted', 1), now, ZONE)).toBe('revive');
  for (const standing of ['cut-short', 'paused', 'over'])
    expect(nextStep(schedule, fresh, last(standing), now, ZONE)).toBeUndefined();
});

test('a question holds up the next time, but not the next issue', () => {
  const held = (kind) =>
    ['going', 'waiting', 'spent', 'paused', 'over'].filter((standing) => holdOf({ kind }, last(standing)));
  expect(held('times')).toEqual(['going', 'waiting', 'spent', 'paused']);
  expect(held('new-issues')).toEqual(['going', 'spent', 'paused']);
});

test('a reason that repeats does not crowd out the runs', () => {
  let progress = withEntry(fresh, { at: 0, outcome: 'started', run: 'a' });
  for (let at = 1; at <= 50; at += 1) progress = withEntry(progress, { at, outcome: 'passed-over', reason: 'Busy' });
  expect(progress.history).toMatchObject([{ at: 50, times: 50 }, { run: 'a' }]);
});

test.each([
  ['15 * * * *', 'Every hour at 15 past'],
  ['0 9 * * *', 'Every day at 09:00'],
  ['30 17 * * 1-5', 'Every weekday at 17:30'],
  ['5 0 * * 0', 'Every Sunday at 00:05'],
])('%s has a plain form', (cron, words) => {
  expect([triggerWords({ kind: 'times', cron }), cronOf(rhythmOf(cron))]).toEqual([words, cron]);
});

test('what is no time is refused', () => {
  const now = Date.parse('2026-06-01');
  for (const cron of ['', 'daily', '61 * * * *', '* * *', '2030-01-01T00:00:00'])
    expect(cronProblem(cron, now), cron).toContain('not a cron expression');
  expect(cronProblem('0 0 30 2 *', now)).toBe('That time never comes.');
  expect(cronProblem('@daily', now)).toBeUndefined();
});
