import type { ReactNode } from 'react';
import { timeAfter, triggerWords, WEEKDAYS } from '../../../core/schedule/times';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { momentWords } from '../../ui/words';
import { triggerOf, type When } from './when';

const CHOICES: [When['every'], string][] = [
  ['hour', 'Every hour'],
  ['day', 'Every day'],
  ['weekday', 'Weekdays'],
  ['week', 'Every week'],
  ['new-issues', 'When there are new issues'],
  ['custom', 'Custom'],
];

interface WhenFieldsProps {
  when: When;
  /** The request is for a tracker or a task file. */
  hasIssues: boolean;
  /** The other computer, whose time zone may not be this one's. */
  host?: string;
  onChange: (when: When) => void;
}

export function WhenFields({ when, hasIssues, host, onChange }: WhenFieldsProps): ReactNode {
  const { every } = when;
  const { trigger, error } = triggerOf(when);
  const bound = (name: keyof When): { value: string; onChange: (value: string) => void } => ({
    value: when[name],
    onChange: (value) => onChange({ ...when, [name]: value }),
  });
  const next = trigger?.kind === 'times' && timeAfter(trigger.cron, Date.now());
  return (
    <>
      <div className="schedule-when">
        <Select label="When" {...bound('every')}>
          {optionsOf(CHOICES.filter(([value]) => hasIssues || value !== 'new-issues'))}
        </Select>
        {every === 'week' && (
          <Select label="Day" {...bound('day')}>
            {optionsOf(WEEKDAYS.map((title, day) => [day, title]))}
          </Select>
        )}
        {every === 'hour' && (
          <TextField label="Minutes past the hour" type="number" min={0} max={59} error={error} {...bound('minute')} />
        )}
        {['day', 'weekday', 'week'].includes(every) && (
          <TextField label="Time" type="time" error={error} {...bound('time')} />
        )}
        {every === 'new-issues' && (
          <TextField label="Minutes between looks" inputMode="decimal" error={error} {...bound('minutes')} />
        )}
      </div>
      {every === 'custom' && (
        <TextField label="Cron expression" mono maxLength={200} error={error} {...bound('cron')} />
      )}
      {trigger && (
        <p className="faint">
          {next
            ? `${triggerWords(trigger)}, by ${host ? `the clock of ${host}` : `this computer’s clock. Next: ${momentWords(next)}`}.`
            : 'A run starts for the tasks that are open now, and then whenever there is a new one.'}
        </p>
      )}
    </>
  );
}
