import type { ComponentProps, FormEvent, ReactNode } from 'react';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Field';
import './forge.css';

interface FieldFormProps extends Omit<ComponentProps<typeof TextField>, 'onSubmit'> {
  value: string;
  /** The verb on the button. */
  action: string;
  isMain?: boolean;
  mayBeEmpty?: boolean;
  onSubmit: () => Promise<unknown>;
}

/** One field with its button. A refusal shows under the field. */
export function FieldForm({ action, isMain, mayBeEmpty, onSubmit, onChange, ...field }: FieldFormProps): ReactNode {
  const { run, busy, refusal, dismiss } = useFormAction(onSubmit);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    // React would carry it out of a dialog, to any form that holds the dialog's button.
    event.stopPropagation();
    void run();
  };
  const change = (typed: string): void => {
    onChange?.(typed);
    dismiss();
  };
  const isLacking = !mayBeEmpty && !field.value.trim();
  return (
    <form className="forge-field" onSubmit={submit}>
      <TextField autoComplete="off" maxLength={2000} {...field} error={refusal} onChange={change} />
      <Button type="submit" variant={isMain ? 'primary' : undefined} busy={busy} disabled={isLacking}>
        {action}
      </Button>
    </form>
  );
}
