import { type ReactNode, useEffect, useRef, useState } from 'react';
import { cloneableAddress } from '../../../core/forge/address';
import type { CloneProgress } from '../../../core/forge/types';
import { folderNameOf } from '../../../core/formats/project-name';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { openProject } from '../../store/projects';
import { useLastReadiness } from '../../store/readiness';
import { attempt, useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Confirm, Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { RepositoryFailure, RepositoryPicker } from '../forge/RepositoryPicker';
import { useRepositoryChoice } from '../forge/useRepositoryChoice';
import { useCloning } from './cloning';
import { PlaceField, usePlace } from './PlaceField';
import { Remedy } from './Remedy';
import './CloneDialog.css';

const STEPS: Record<CloneProgress['step'], string> = {
  download: 'Downloading',
  unpack: 'Unpacking',
  files: 'Writing the files',
};

const close = (): void => useCloning.setState({ isOpen: false });

export function CloneDialog(): ReactNode {
  return useCloning().isOpen && <Clone />;
}

function Clone(): ReactNode {
  const choice = useRepositoryChoice('clone:repository', () => dismiss());
  const { address } = choice;
  // A name belongs to the repository that it was typed for.
  const [renamed, setRenamed] = useDraft<{ address?: string; name?: string }>('clone:name', {});
  const name = renamed.address === address ? renamed.name : cloneableAddress(address)?.parts.at(-1);
  const problem = name === undefined ? undefined : folderNameOf(name).problem;
  const [parent] = usePlace();
  const git = useLastReadiness().find(({ id, status }) => id === 'git' && status === 'missing');
  const [progress, setProgress] = useState<CloneProgress>();
  const [isLeaving, setLeaving] = useState(false);
  const abort = useRef<AbortController>(undefined);
  useEffect(() => () => abort.current?.abort(), []);

  const { run, busy, refusal, dismiss } = useFormAction(async (): Promise<void> => {
    abort.current = new AbortController();
    const { signal } = abort.current;
    setProgress(undefined);
    try {
      for await (const update of await api.forges.clone({ address, name, parent }, { signal })) {
        if ('path' in update) await open(update.path);
        else setProgress(update);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  });
  const open = async (path: string): Promise<void> => {
    await attempt(() => openProject(path));
    choice.forget();
    setRenamed(undefined);
    close();
  };
  const clone = (): unknown => address && !problem && run();
  const rename = (typed: string): void => {
    setRenamed({ address, name: typed });
    dismiss();
  };

  if (busy)
    return (
      <Dialog title="Clone a repository" onClose={() => setLeaving(true)}>
        <p className="soft prose">{address}</p>
        <progress className="clone-progress" aria-label="Cloning" max={100} value={progress?.percent} />
        <p role="status">{progress ? `${STEPS[progress.step]}… ${progress.percent}%` : 'Connecting…'}</p>
        <div className="dialog-actions">
          <Button onClick={() => abort.current?.abort()}>Stop cloning</Button>
        </div>
        {isLeaving && (
          <Confirm title="Stop cloning?" action="Stop" onConfirm={close} onClose={() => setLeaving(false)}>
            What has been downloaded so far is removed.
          </Confirm>
        )}
      </Dialog>
    );
  return (
    <Dialog title="Clone a repository" onClose={close}>
      {git && (
        <>
          <Notice tone="attention">Git is not installed, and cloning needs it.</Notice>
          <Remedy tool={git} />
        </>
      )}
      <RepositoryPicker choice={choice} onEnter={clone} />
      {(address || choice.way === 'address') && (
        <div className="clone-place">
          <TextField
            label="Folder name"
            maxLength={200}
            value={name ?? ''}
            error={problem}
            onChange={rename}
            onKeyDown={({ key }) => key === 'Enter' && clone()}
          />
          <PlaceField onChange={dismiss} />
        </div>
      )}
      {refusal && <RepositoryFailure choice={choice} message={refusal} />}
      <div className="dialog-actions">
        <Button onClick={close}>Cancel</Button>
        <Button variant="primary" disabled={!address || problem !== undefined} onClick={clone}>
          Clone
        </Button>
      </div>
    </Dialog>
  );
}
