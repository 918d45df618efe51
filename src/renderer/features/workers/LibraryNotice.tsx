import { Download, ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type InstallProgress, SDK_MEGABYTES, SDK_VERSION } from '../../../core/fleet/sdk';
import { api, desktop } from '../../store/api';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toasts';
import './workers.css';

/** Says that Temporal's client library is missing, and offers to get it. */
export function LibraryNotice({ lacksNpm, onInstalled }: { lacksNpm: boolean; onInstalled: () => unknown }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const action = lacksNpm ? (
    <Button icon={ExternalLink} act={() => desktop.openLink('https://nodejs.org/en/download')}>
      Get Node.js
    </Button>
  ) : (
    <Button icon={Download} onClick={() => setAsking(true)}>
      Install the library
    </Button>
  );
  return (
    <>
      <Notice tone="attention" action={action}>
        Using workers needs Temporal’s client library, which is not installed.
        {lacksNpm && ' Installing it takes Node.js, so get that first and come back here.'}
      </Notice>
      {isAsking && <InstallDialog onInstalled={onInstalled} onClose={() => setAsking(false)} />}
    </>
  );
}

function InstallDialog({ onInstalled, onClose }: { onInstalled: () => unknown; onClose: () => void }): ReactNode {
  const [progress, setProgress] = useState<InstallProgress>();
  const abort = useRef<AbortController>(undefined);
  useEffect(() => () => abort.current?.abort(), []);
  const { run, busy, refusal } = useFormAction(async (): Promise<void> => {
    abort.current = new AbortController();
    setProgress(undefined);
    for await (const update of await api.workers.install({ isAgreed: true }, { signal: abort.current.signal })) {
      if (update !== 'done') setProgress(update);
      else {
        toast('Temporal’s client library is installed.');
        await onInstalled();
        onClose();
      }
    }
  });
  return (
    <Dialog title="Install Temporal’s client library?" onClose={onClose}>
      <p className="soft prose">
        Version {SDK_VERSION} is downloaded from the npm registry into Ralph Studio’s data folder, where it takes about{' '}
        {SDK_MEGABYTES.client} MB. Nothing else on this computer changes.
      </p>
      {busy && (
        <>
          <progress
            className="workers-progress"
            aria-label="Installing"
            max={progress?.total}
            value={progress?.fetched || undefined}
          />
          <p role="status">
            {progress?.fetched ? `Installing… ${progress.fetched} of ${progress.total} packages` : 'Connecting…'}
          </p>
        </>
      )}
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>{busy ? 'Stop installing' : 'Cancel'}</Button>
        <Button variant="primary" busy={busy} onClick={() => run()}>
          {refusal ? 'Try again' : 'Install'}
        </Button>
      </div>
    </Dialog>
  );
}
