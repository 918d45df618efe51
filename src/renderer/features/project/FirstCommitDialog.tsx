import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { queries } from '../../store/queries';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Failed, Loading } from '../../ui/Placeholder';
import { Scroller } from '../../ui/Scroller';
import { FileNames } from '../files/FileNames';

interface FirstCommitDialogProps {
  project: string;
  title: string;
  onClose: () => void;
}

export function FirstCommitDialog({ project, title, onClose }: FirstCommitDialogProps): ReactNode {
  const { data, error, refetch } = useQuery(queries.repository.preview.queryOptions({ input: { project } }));
  const commit = async (): Promise<unknown> =>
    data && api.repository.start({ project, files: data.files }).then(onClose);
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="soft">
        A first commit saves the files as they are now, so that each finished task can follow it as a commit of its own.
        Nothing leaves this computer.
      </p>
      {error && <Failed title="The files could not be listed" message={error.message} onRetry={refetch} />}
      {!error && !data && <Loading>Listing the files…</Loading>}
      {data && (
        <>
          <strong>To be committed ({data.files.length})</strong>
          <Files label="To be committed" paths={data.files} />
        </>
      )}
      {data && data.leftOut.length > 0 && (
        <>
          <strong>Left out: likely secrets, installed packages and ignored files</strong>
          <Files label="Left out" paths={data.leftOut} />
        </>
      )}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" data-weighty disabled={!data} act={commit}>
          Commit
        </Button>
      </div>
    </Dialog>
  );
}

function Files({ label, paths }: { label: string; paths: string[] }): ReactNode {
  return (
    <Scroller label={label} className="file-list framed">
      {paths.length === 0 && <p className="soft">No files yet</p>}
      <FileNames files={paths.map((path) => ({ path }))} first={50} />
    </Scroller>
  );
}
