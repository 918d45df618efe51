import { Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Storage } from '../../../core/api/sharing';
import { LIMITS } from '../../../core/limits';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { Button, QuietButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Few } from '../../ui/Few';
import { agoWords, byteWords } from '../../ui/words';
import { restoreRun } from './deleteRun';

interface DeletedRunsProps {
  project: string;
  storage: Storage;
  onChange: () => void;
}

/** The way back that stays after the offer to undo has passed. */
export function DeletedRuns({ project, storage: { deleted, deletedBytes }, onChange }: DeletedRunsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => {
    setOpen(false);
    onChange();
  };
  if (deleted.length === 0) return null;
  return (
    <div className="row">
      <QuietButton icon={Trash2} onClick={() => setOpen(true)}>
        Trash: {countWords(deleted.length, 'run')}, {byteWords(deletedBytes)}
      </QuietButton>
      {isOpen && (
        <Dialog title="Deleted runs" onClose={close}>
          <p className="soft">
            They are kept for {LIMITS.trashDays} days. Work that landed, or is kept apart, always stays in the project’s
            history.
          </p>
          <Few rows={deleted}>
            {({ id, title, deletedAt }) => (
              <div key={id} className="row">
                <span className="truncate grow">{title}</span>
                <span className="faint">{agoWords(deletedAt)}</span>
                <QuietButton
                  icon={Undo2}
                  aria-label={`Restore ${title}`}
                  onClick={() => restoreRun(project, id, close)}
                >
                  Restore
                </QuietButton>
              </div>
            )}
          </Few>
          <div className="dialog-actions">
            <Button variant="danger" act={() => api.storage.emptyTrash({ project }).then(close)}>
              Delete for good
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
