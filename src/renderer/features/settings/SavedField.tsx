import type { ReactNode } from 'react';
import { useDraft } from '../../store/drafts';
import { TextField } from '../../ui/Field';

interface SavedFieldProps {
  /** Where text that is not saved yet is kept. */
  draftKey: string;
  label: string;
  value: string;
  hint?: ReactNode;
  placeholder?: string;
  suggestions?: string[];
  mono?: boolean;
  /** Why this text cannot be saved, if it cannot. */
  refuse?: (text: string) => string | undefined;
  /** Answers whether it was saved. */
  onSave: (text: string) => Promise<boolean>;
}

/** A text field that saves when the person leaves it or presses Enter. */
export function SavedField({ draftKey, value, refuse, onSave, ...field }: SavedFieldProps): ReactNode {
  const [text, setText] = useDraft(draftKey, value);
  const error = refuse?.(text);
  const save = async (): Promise<void> => {
    if (!error && (text === value || (await onSave(text.trim())))) setText(undefined);
  };
  return (
    <TextField
      {...field}
      value={text}
      error={error}
      onChange={setText}
      onBlur={save}
      onKeyDown={(event) => event.key === 'Enter' && save()}
    />
  );
}

interface CommandFieldProps extends Pick<SavedFieldProps, 'draftKey' | 'label' | 'onSave'> {
  detected: string;
  /** The person's own. An empty one switches the command off. */
  chosen?: string;
  /** Shown while they have none. */
  hint: string;
}

/** A command that is found in the project, and that the person can replace. */
export function CommandField({ detected, chosen, hint, ...field }: CommandFieldProps): ReactNode {
  const note =
    chosen === undefined ? (
      hint
    ) : (
      <>
        {chosen ? 'Your own command. ' : 'Switched off. '}
        {detected && (
          <button type="button" className="link" onClick={() => field.onSave(detected)}>
            Use {detected}
          </button>
        )}
      </>
    );
  return <SavedField {...field} value={chosen ?? detected} placeholder="No command" mono hint={note} />;
}
