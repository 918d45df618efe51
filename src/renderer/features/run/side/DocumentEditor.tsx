import type { ReactNode } from 'react';
import { LIMITS } from '../../../../core/limits';
import type { Document } from '../../../../core/run/events';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { TextArea } from '../../../ui/Field';

interface DocumentEditorProps {
  document: Document;
  /** Undefined while nothing has been changed. */
  draft?: string;
  onChange: (draft: string | undefined) => void;
  onClose: () => void;
}

/** The edit stays a draft until the question about the document is answered. */
export function DocumentEditor({
  document: { title, text },
  draft,
  onChange,
  onClose,
}: DocumentEditorProps): ReactNode {
  return (
    <Dialog title={`Edit: ${title}`} wide onClose={onClose}>
      <TextArea
        label="The text, in Markdown"
        mono
        rows={18}
        maxLength={LIMITS.documentBytes}
        value={draft ?? text}
        onChange={(typed) => onChange(typed === text ? undefined : typed)}
      />
      <div className="side-actions wrap">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
        <Button disabled={draft === undefined} onClick={() => onChange(undefined)}>
          Back to the agent's text
        </Button>
      </div>
    </Dialog>
  );
}
