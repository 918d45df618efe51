import type { ReactNode } from 'react';
import { CHECK_NAMES, CHECK_TITLES, type CheckName } from '../../../core/flow/checks';
import { Notice } from '../../ui/Notice';
import { SetUpChecksButton } from '../proposals/SetUpChecksButton';
import { ExtraChecks } from './ExtraChecks';
import { CommandField } from './SavedField';
import type { SettingsProps } from './useSettings';

export function CheckSettings(props: SettingsProps): ReactNode {
  return (
    <>
      {props.project.checks.length === 0 && (
        <Notice action={<SetUpChecksButton project={props.project.path} />}>
          An agent can propose checks, if you do not know what to put here.
        </Notice>
      )}
      <div className="settings-grid">
        {CHECK_NAMES.map((name) => (
          <CheckField key={name} name={name} {...props} />
        ))}
      </div>
      <ExtraChecks {...props} />
    </>
  );
}

function CheckField({ project, save, name }: SettingsProps & { name: CheckName }): ReactNode {
  const detected = project.detectedChecks.find((check) => check.name === name)?.command ?? '';
  const { [name]: chosen, ...others } = project.settings.checks;
  // A command that equals the detected one is not stored, so it goes on following the project's files.
  const set = (command: string): Promise<boolean> =>
    save({ checks: command === detected ? others : { ...others, [name]: command } });

  return (
    <CommandField
      draftKey={`check:${name}:${project.path}`}
      label={CHECK_TITLES[name]}
      detected={detected}
      chosen={chosen}
      hint={detected ? 'Found in the project. Clear it to switch it off.' : 'None was found.'}
      onSave={set}
    />
  );
}
