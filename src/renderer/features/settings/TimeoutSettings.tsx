import prettyMs from 'pretty-ms';
import type { ReactNode } from 'react';
import { parseDuration } from '../../../core/formats/duration';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

const LONGEST_MS = 24 * 24 * 60 * 60_000;
const TIMEOUTS = [
  { key: 'idleTimeoutMs', label: 'Longest silence', hint: 'How long an agent may print nothing.' },
  { key: 'timeoutMs', label: 'Longest try', hint: 'How long one try of an agent may take.' },
] as const;

function refuse(text: string): string | undefined {
  const ms = parseDuration(text);
  // A bare number would be read as milliseconds, which nobody means here.
  if (ms === undefined || /^\s*\d+\s*$/.test(text)) return 'Write a time with its unit, such as 10 minutes or 1h 30m.';
  return ms > LONGEST_MS ? 'The longest is 24 days.' : undefined;
}

export function TimeoutSettings({ project, save }: SettingsProps): ReactNode {
  return (
    <div className="settings-grid">
      {TIMEOUTS.map(({ key, label, hint }) => (
        <SavedField
          key={key}
          draftKey={`${key}:${project.path}`}
          label={label}
          hint={hint}
          value={prettyMs(project.settings[key], { verbose: true })}
          refuse={refuse}
          onSave={(text) => save({ [key]: parseDuration(text) })}
        />
      ))}
    </div>
  );
}
