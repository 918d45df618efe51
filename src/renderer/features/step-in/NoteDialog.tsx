import type { ReactNode } from 'react';
import type { Task } from '../../../core/run/task';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextArea } from '../../ui/Field';
import { useRunContext } from '../run/context';

export function NoteDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const { ref } = useRunContext();
  const [text, setText] = useDraft(`note:${ref.run}:${task.key}`, '');
  const send = async (): Promise<void> => {
    await api.stepIn.note({ ...ref, item: task.key, text });
    setText(undefined);
    onClose();
  };
  return (
    <Dialog title="Send a note" onClose={onClose}>
      <TextArea
        label="Your note"
        hint={`The agent reads it when its next try on "${task.title}" begins. This try goes on undisturbed.`}
        value={text}
        onChange={setText}
      />
      <div className="side-actions wrap">
        <Button variant="primary" disabled={!text.trim()} act={send}>
          Send
        </Button>
      </div>
    </Dialog>
  );
}
