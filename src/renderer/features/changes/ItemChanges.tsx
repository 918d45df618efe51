import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChangedFile } from '../../../core/api/models';
import type { Item } from '../../../core/run/state';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { CommentedFile } from './CommentedFile';
import { FileChange } from './FileChange';
import { FileList } from './FileList';
import { StoredPatch } from './StoredPatch';
import { useChangedFiles } from './useChangedFiles';
import './changes.css';

/** Whether the item's work is waiting for the person's yes or no. */
export function awaitsApproval({ question, phase }: Item): boolean {
  return question?.kind === 'approval' && phase === 'approve';
}

/** An item's changed files, and the chosen one in the diff editor. Give it the item's key as its `key`. */
export function ItemChanges({ item }: { item: Item }): ReactNode {
  return useRunContext().isFromElsewhere ? <StoredPatch item={item.key} /> : <ChangedFiles item={item} />;
}

function ChangedFiles({ item }: { item: Item }): ReactNode {
  const { replay, isReadOnly } = useRunContext();
  const { data: files, error, refetch } = useChangedFiles(item);
  const [choice, setChoice] = useState<ChangedFile>();
  // A look at a workspace can fail just as it is handed on, and the last list stands until the next look.
  if (error && !files)
    return <Failed title="The changes could not be read" message={error.message} onRetry={refetch} />;
  if (!files) return <Loading />;
  const namesakes = files.filter(({ path }) => path === choice?.path);
  const file = namesakes.find(({ before }) => before === choice?.before) ?? namesakes[0] ?? files[0];
  if (!file) return <Empty icon={FileDiff} title={item.status === 'running' ? 'No changes yet' : 'No changes'} />;
  return (
    <section className="changes" aria-label="Changes">
      <div>
        <FileList files={files} chosen={file} onChoose={setChoice} />
        <div className="changed-view" key={file.path}>
          {replay && <p className="changed-note faint">As the work stands now, wherever the playhead is.</p>}
          {file.movedFrom && <p className="changed-note faint truncate">Moved from {file.movedFrom}</p>}
          {awaitsApproval(item) && !isReadOnly ? (
            <CommentedFile item={item.key} file={file} />
          ) : (
            <div className="changed-text">
              <FileChange file={file} />
            </div>
          )}
        </div>
      </div>
    </section>
  );
}
