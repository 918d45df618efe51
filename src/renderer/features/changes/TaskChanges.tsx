import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChangedFile } from '../../../core/api/models';
import type { Task } from '../../../core/run/task';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { FileActions } from '../files/FileActions';
import { hasAllTries, TriesSoFar } from '../replay/TriesSoFar';
import { useRunContext } from '../run/context';
import { CommentedFile } from './CommentedFile';
import { FileChange } from './FileChange';
import { FileList } from './FileList';
import { StoredPatch } from './StoredPatch';
import { useChangedFiles } from './useChangedFiles';
import './changes.css';

/** Whether the task's work is waiting for the person's yes or no. */
export function awaitsApproval({ question, phase }: Task): boolean {
  return question?.kind === 'approval' && phase === 'approve';
}

/** A task's changed files, and the chosen one in the diff editor. Give it the task's key as its `key`. */
export function TaskChanges({ task }: { task: Task }): ReactNode {
  const { state, replay, isFromElsewhere } = useRunContext();
  // These two kinds of run hold no snapshots of the work on its way, only what each try changed.
  if ((isFromElsewhere || state.version1) && replay && !hasAllTries(state, replay, task))
    return <TriesSoFar task={task} />;
  return isFromElsewhere ? <StoredPatch taskKey={task.key} /> : <ChangedFiles task={task} />;
}

function ChangedFiles({ task }: { task: Task }): ReactNode {
  const { replay, isReadOnly } = useRunContext();
  const { data: files, error, refetch } = useChangedFiles(task);
  const [choice, setChoice] = useState<ChangedFile>();
  // A look at a workspace can fail just as it is handed on, and the last list stands until the next look.
  if (error && !files)
    return <Failed title="The changes could not be read" message={error.message} onRetry={refetch} />;
  if (!files) return <Loading />;
  const namesakes = files.filter(({ path }) => path === choice?.path);
  const file = namesakes.find(({ before }) => before === choice?.before) ?? namesakes[0] ?? files[0];
  if (!file) return <Empty icon={FileDiff} title={task.status === 'running' ? 'No changes yet' : 'No changes'} />;
  return (
    <section className="changes" aria-label="Changes">
      <div>
        <FileList files={files} chosen={file} onChoose={setChoice} />
        <div className="changed-view column" key={file.path}>
          <div className="file-heading row">
            <code className="grow truncate soft" title={file.path}>
              {file.path}
            </code>
            {file.after && <FileActions path={file.path} task={task.key} isLabelled />}
          </div>
          {replay && task.unsaved && <p className="changed-note faint">As it was when this try began.</p>}
          {file.movedFrom && <p className="changed-note faint truncate">Moved from {file.movedFrom}</p>}
          {awaitsApproval(task) && !isReadOnly ? (
            <CommentedFile taskKey={task.key} file={file} />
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
