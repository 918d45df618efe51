import { type FormEvent, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { folderNameOf } from '../../../core/formats/project-name';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { showProject } from '../../store/navigation';
import { useLastReadiness } from '../../store/readiness';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { PlaceField, usePlace } from './PlaceField';

const useNewProject = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

export function showNewProject(): void {
  useNewProject.setState({ isOpen: true });
}

function close(): void {
  useNewProject.setState({ isOpen: false });
}

export function NewProjectDialog(): ReactNode {
  return useNewProject().isOpen && <NewProject />;
}

function NewProject(): ReactNode {
  const [name, setName] = useDraft('new-project:name', '');
  const [parent] = usePlace();
  const [wasTried, setTried] = useState(false);
  const lacksGit = useLastReadiness().some(({ id, status }) => id === 'git' && status === 'missing');
  const { folder, problem } = folderNameOf(name);

  const { run, busy, refusal, dismiss } = useFormAction(async () => {
    const { path } = await api.projects.create({ name, parent });
    setName(undefined);
    close();
    showProject(path);
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setTried(true);
    if (folder) void run();
  };
  const rename = (typed: string): void => {
    setName(typed);
    dismiss();
  };

  return (
    <Dialog title="New project" onClose={close}>
      <form className="stack" onSubmit={submit}>
        <p className="soft">It gets a folder of its own, which keeps a history of every change.</p>
        <TextField
          label="Name"
          autoFocus
          maxLength={200}
          placeholder="Recipe book"
          value={name}
          hint={folder && folder !== name.trim() ? `Its folder will be called “${folder}”.` : undefined}
          error={name.trim() || wasTried ? problem : undefined}
          onChange={rename}
        />
        <PlaceField onChange={dismiss} />
        {lacksGit && <Notice>Git is not installed. You can begin without it, and add the history later.</Notice>}
        {refusal && <Notice tone="bad">{refusal}</Notice>}
        <div className="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy}>
            Create project
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
