import { type ComponentProps, type ReactNode, useId } from 'react';
import './Field.css';

interface Labelled {
  label: string;
  hint?: ReactNode;
  error?: string;
}

interface Wiring {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid': boolean;
}

function Field({ label, hint, error, children }: Labelled & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': error !== undefined })}
      {note && (
        <p id={`${id}-note`} className={error ? 'field-error' : 'faint'}>
          {note}
        </p>
      )}
    </div>
  );
}

export function TextField(props: Labelled & ComponentProps<'input'> & { mono?: boolean }): ReactNode {
  const { label, hint, error, mono, ...rest } = props;
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <input className={mono ? 'input mono' : 'input'} spellCheck={false} {...wiring} {...rest} />}
    </Field>
  );
}

export function TextArea(props: Labelled & ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  const { label, hint, error, mono, ...rest } = props;
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <textarea className={mono ? 'input mono' : 'input'} {...wiring} {...rest} />}
    </Field>
  );
}

export function Select({ label, hint, error, ...rest }: Labelled & ComponentProps<'select'>): ReactNode {
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <select className="input" {...wiring} {...rest} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...rest }: Omit<Labelled, 'error'> & ComponentProps<'input'>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      <span>
        {label}
        {hint && <span className="faint">{hint}</span>}
      </span>
    </label>
  );
}

/** The options of a `select`: each is its value, then its title. */
export function optionsOf(choices: (readonly [value: string | number, title: string])[]): ReactNode {
  return choices.map(([value, title]) => (
    <option key={value} value={value}>
      {title}
    </option>
  ));
}
