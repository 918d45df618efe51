import type { FormEvent, ReactNode } from 'react';
import type { TaskConfig, TaskSetup } from '../../../core/api/models';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { showSettings } from '../../store/navigation';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextArea, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { type ConfigKey, type ConfigTexts, configOf, textsOf } from './configForm';

interface RunSettingsProps {
  project: string;
  config: TaskConfig;
  onSaved: (setup: TaskSetup) => void;
  onClose: () => void;
}

interface Wiring {
  value: string;
  error?: string;
  onChange: (text: string) => void;
}

/** What `.ralph/config.yaml` says about tasks, as a form. Closing it keeps what was typed; Cancel does not. */
export function RunSettings({ project, config: saved, onSaved, onClose }: RunSettingsProps): ReactNode {
  const [typed, setTyped] = useDraft<Partial<ConfigTexts>>(`task-config:${project}`, {});
  const texts = { ...textsOf(saved), ...typed };
  const { config, errors } = configOf(saved, typed);

  const field = (key: ConfigKey): Wiring => ({
    value: texts[key],
    error: errors[key],
    onChange: (text) => setTyped({ ...typed, [key]: text }),
  });
  const leave = (): void => {
    setTyped(undefined);
    onClose();
  };
  const { run: save, refusal } = useFormAction(async (event: FormEvent) => {
    event.preventDefault();
    if (!config) return;
    onSaved(await api.tasks.configure({ project, config }));
    leave();
  });

  return (
    <Dialog wide title="Run settings" onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <div className="abreast">
          <TextField
            autoFocus
            label="Agents at once"
            hint="More is faster, and spends faster."
            {...field('maxParallel')}
          />
          <TextField label="Retries for each task" hint="After a failed check or a crash." {...field('maxRetries')} />
          <TextField label="Wait after a crash" hint="It doubles each time." {...field('retryDelayMs')} />
          <TextField
            label="Longest try"
            placeholder="As in Settings"
            hint="Unless a task states its own."
            {...field('timeoutMs')}
          />
        </div>
        <TextArea
          label="What every agent should know"
          placeholder="For example: we write British English, and never add a dependency without asking."
          {...field('projectContext')}
        />
        <p className="soft">
          How each agent’s copy of the project is set up holds for every kind of run.{' '}
          <button type="button" className="link" onClick={() => showSettings(project, 'copies')}>
            Change it in Settings
          </button>
        </p>
        {refusal && <Notice tone="bad">{refusal}</Notice>}
        <div className="row">
          <span className="faint grow">Kept in .ralph/config.yaml, for every task file of this project.</span>
          <Button onClick={leave}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!config}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
