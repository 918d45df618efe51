import type { ScheduleView } from '../api/schedules';
import { titleOf } from '../run/run-name';
import type { Entry, SavedRequest } from './schedule';

/** Also the name of a schedule that was given none. */
export function requestWords(request: SavedRequest): string {
  switch (request.kind) {
    case 'task':
      return titleOf(request.task);
    case 'tasks':
      return `The tasks of ${request.file}`;
    case 'flow':
      return request.loop ? `The loop ${request.loop} of ${request.flow}` : `The flow ${request.flow}`;
    case 'workflow':
      return 'Plan, build and review PROMPT.md';
  }
}

/** For a time at which no run began. */
export function entryWords({ outcome, times }: Entry): string {
  return `${outcome === 'failed' ? 'Could not start' : 'Passed over'}${times > 1 ? ` ${times} times` : ''}`;
}

export function placeWords(
  { host, lostAt, start }: NonNullable<ScheduleView['place']>,
  moment: (at: number) => string,
): string {
  const from = start ? ` Its runs start from “${start.subject}” on ${start.branch}, sent ${moment(start.at)}.` : '';
  const lost = lostAt ? ` Out of reach since ${moment(lostAt)}, so this is how it last stood.` : '';
  return `It lives on ${host}.${from}${lost}`;
}
