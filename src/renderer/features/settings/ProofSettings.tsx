import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/Field';
import { SavedField } from './SavedField';
import type { SettingsProps } from './useSettings';

const OUTSIDE = /^([/\\~]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i;

export function ProofSettings({ project, save }: SettingsProps): ReactNode {
  return (
    <>
      <SavedField
        draftKey={`junit:${project.path}`}
        label="JUnit file"
        value={project.settings.junit}
        placeholder="None"
        mono
        hint="A JUnit file that your checks write, for results test by test. Not needed for the tests of Node, Jest, Vitest, Pytest, Go and Cargo."
        refuse={(text) =>
          OUTSIDE.test(text.trim()) ? 'Give its place inside the project, such as reports/junit.xml.' : undefined
        }
        onSave={(junit) => save({ junit })}
      />
      <Checkbox
        label="Get a second opinion"
        hint="Another agent writes tests from the task’s text, without seeing the change, and they are run on it. This costs an extra try for each task. You can choose that agent under Agents."
        checked={project.settings.secondOpinion}
        onChange={(secondOpinion) => save({ secondOpinion })}
      />
    </>
  );
}
