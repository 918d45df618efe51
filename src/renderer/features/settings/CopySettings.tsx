import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { TaskConfig } from '../../../core/api/models';
import { queries } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { showTaskSetup, useTaskSetup } from '../../store/useTaskSetup';
import { Failed, Loading } from '../../ui/Placeholder';
import { CopiedFiles } from './CopiedFiles';
import { CommandField } from './SavedField';

/** How a worktree is set up. A value that is as detected is not stored, so it goes on following the project. */
export function CopySettings({ project, onSaved }: { project: string; onSaved: () => void }): ReactNode {
  const { data: setup, error, refetch } = useTaskSetup(project);
  const { mutateAsync: configure } = useMutation(queries.tasks.configure.mutationOptions());
  if (error) return <Failed title="These settings could not be read" message={error.message} onRetry={refetch} />;
  if (!setup) return <Loading />;

  const { config, detected } = setup;
  const save = async (change: Partial<TaskConfig>): Promise<boolean> => {
    const changed = { ...config, ...change };
    // Shown at once, so that a change made right after this one builds on it.
    showTaskSetup(project, { ...setup, config: changed });
    // Only the latest change has its `onError` called.
    const isSaved = await attempt(() => configure({ project, config: changed }, { onError: () => refetch() }));
    if (isSaved) onSaved();
    return isSaved;
  };
  const setCommand = (command: string): Promise<boolean> =>
    save({ setupCommand: command === detected.setupCommand ? undefined : command });

  const hint = detected.setupCommand
    ? 'Found in the project. It runs once in each copy, and again when the dependencies change.'
    : 'None was found. Give one if the project needs something installed.';
  return (
    <>
      <CommandField
        draftKey={`setupCommand:${project}`}
        label="Set-up command"
        detected={detected.setupCommand}
        chosen={config.setupCommand}
        hint={hint}
        onSave={setCommand}
      />
      <CopiedFiles setup={setup} onChange={(copyFiles) => save({ copyFiles })} />
    </>
  );
}
