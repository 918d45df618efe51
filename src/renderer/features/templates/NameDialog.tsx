import { type FormEvent, type ReactNode, useState } from 'react';
import { nameProblem } from '../../../core/flow/names';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';

interface NameDialogProps {
  title: string;
  lead: string;
  /** The verb on the button. */
  action: string;
  suggestion: string;
  taken: string[];
  /** The names of the built-in templates, where those are not allowed. */
  reserved?: string[];
  onSubmit: (name: string) => Promise<void>;
  onClose: () => void;
  /** Shown below the name. */
  options?: ReactNode;
  /** Shown above the name. */
  children?: ReactNode;
}

/** Asks for the name of a new flow or template. */
export function NameDialog(props: NameDialogProps): ReactNode {
  const { title, lead, action, suggestion, taken, reserved, onSubmit, onClose, options, children } = props;
  const isTaken = (name: string): boolean => taken.some((each) => each.toLowerCase() === name.toLowerCase());
  const [typed, setTyped] = useState(() => {
    let free = suggestion;
    for (let count = 2; isTaken(free); count += 1) free = `${suggestion}-${count}`;
    return free;
  });
  const { run, busy, refusal, dismiss } = useFormAction(() => onSubmit(name).then(onClose));
  const name = typed.trim().replace(/\s+/g, '-');
  const problem = nameProblem(name, reserved) ?? (isTaken(name) ? `"${name}" is taken. Pick another name.` : undefined);

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void run();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <p className="soft">{lead}</p>
        {children}
        <TextField
          label="Name"
          autoFocus
          value={typed}
          hint={
            name === typed.trim() ? 'Up to 50 letters, digits, hyphens and underscores.' : `It will be called ${name}.`
          }
          error={problem ?? refusal}
          onFocus={(event) => event.target.select()}
          onChange={(text) => {
            setTyped(text);
            dismiss();
          }}
        />
        {options}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={problem !== undefined}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
