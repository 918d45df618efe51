import type { ReactNode } from 'react';
import { CHECK_NAMES, CHECK_TITLES, type CheckName } from '../../../core/flow/checks';
import { ExtraChecks } from './ExtraChecks';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

export function CheckSettings(props: SettingsProps): ReactNode {
  return (
    <>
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

  const hint = (): ReactNode => {
    if (chosen === undefined) return detected ? 'Found in the project. Clear it to switch it off.' : 'None was found.';
    return (
      <>
        {chosen ? 'Your own command. ' : 'Switched off. '}
        {detected && (
          <button type="button" className="link" onClick={() => set(detected)}>
            Use {detected}
          </button>
        )}
      </>
    );
  };
  return (
    <SavedField
      draftKey={`check:${name}:${project.path}`}
      label={CHECK_TITLES[name]}
      value={chosen ?? detected}
      placeholder="No command"
      mono
      hint={hint()}
      onSave={set}
    />
  );
}
