import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Task } from '../../../core/run/task';
import { countWords } from '../../../core/run/words';
import { Button } from '../../ui/Button';
import { ChangesDialog } from './ChangesDialog';
import { useChangedFiles } from './useChangedFiles';

/** On a question's card, unless it is known that no file has changed. */
export function ReviewButton({ task }: { task: Task }): ReactNode {
  const { data: files, error } = useChangedFiles(task);
  const [isOpen, setOpen] = useState(false);
  if (!files?.length && !error) return null;
  return (
    <>
      <Button icon={FileDiff} onClick={() => setOpen(true)}>
        Review the changes{files && ` (${countWords(files.length, 'file')})`}
      </Button>
      {isOpen && <ChangesDialog task={task} onClose={() => setOpen(false)} />}
    </>
  );
}
