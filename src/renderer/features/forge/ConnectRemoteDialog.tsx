import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { attempt, useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { toast } from '../../ui/Toasts';
import { RepositoryFailure, RepositoryPicker } from './RepositoryPicker';
import { noteForgesChanged } from './useForge';
import { useRepositoryChoice } from './useRepositoryChoice';

interface ConnectRemoteProps {
  project: string;
  onConnected: () => void;
  onClose: () => void;
}

export function ConnectRemoteDialog({ project, onConnected, onClose }: ConnectRemoteProps): ReactNode {
  const choice = useRepositoryChoice(`forge:remote:${project}`, () => dismiss());
  const { run, busy, refusal, dismiss } = useFormAction(async (): Promise<void> => {
    const input = { project, address: choice.address };
    await api.forges.addRemote(input);
    const undo = (): Promise<boolean> => attempt(() => api.forges.removeRemote(input).then(noteForgesChanged));
    toast('The project is connected.', undefined, { label: 'Undo', act: undo });
    await noteForgesChanged();
    choice.forget();
    onConnected();
  });
  const connect = (): unknown => choice.address && !busy && run();
  return (
    <Dialog title="Connect to a repository" onClose={onClose}>
      <p className="soft">Choose the repository that holds this project. Connecting sends none of your files to it.</p>
      <RepositoryPicker choice={choice} onEnter={connect} />
      {refusal && <RepositoryFailure choice={choice} message={refusal} />}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={busy} disabled={!choice.address} onClick={connect}>
          Connect
        </Button>
      </div>
    </Dialog>
  );
}
