import { type ComponentProps, type ElementType, type ReactNode, useId } from 'react';
import './Field.css';

interface Labelled<Value = string> {
  label: string;
  hint?: ReactNode;
  error?: string;
  onChange?: (value: Value) => void;
}

interface Wiring {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid': boolean;
  onChange: (event: { target: { value: string } }) => void;
}

function Field(props: Labelled & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const { label, hint, error, onChange, children } = props;
  const id = useId();
  const note = error ?? hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        'aria-describedby': note ? `${id}-note` : undefined,
        'aria-invalid': error !== undefined,
        onChange: ({ target }) => onChange?.(target.value),
      })}
      {note && (
        <p id={`${id}-note`} className={error ? 'field-error' : 'faint'}>
          {note}
        </p>
      )}
    </div>
  );
}

type Control<Tag extends ElementType, Value = string> = Labelled<Value> & Omit<ComponentProps<Tag>, 'onChange'>;

export function TextField(props: Control<'input'> & { mono?: boolean; suggestions?: string[] }): ReactNode {
  const { label, hint, error, mono, suggestions, onChange, ...rest } = props;
  const id = useId();
  return (
    <Field label={label} hint={hint} error={error} onChange={onChange}>
      {(wiring) => (
        <>
          <input
            className={mono ? 'input mono' : 'input'}
            spellCheck={false}
            list={suggestions && id}
            {...wiring}
            {...rest}
          />
          {suggestions && <datalist id={id}>{optionsOf(suggestions.map((each) => [each, '']))}</datalist>}
        </>
      )}
    </Field>
  );
}

export function TextArea(props: Control<'textarea'> & { mono?: boolean }): ReactNode {
  const { label, hint, error, mono, onChange, ...rest } = props;
  return (
    <Field label={label} hint={hint} error={error} onChange={onChange}>
      {(wiring) => <textarea className={mono ? 'input mono' : 'input'} {...wiring} {...rest} />}
    </Field>
  );
}

export function Select({ label, hint, error, onChange, ...rest }: Control<'select'>): ReactNode {
  return (
    <Field label={label} hint={hint} error={error} onChange={onChange}>
      {(wiring) => <select className="input" {...wiring} {...rest} />}
    </Field>
  );
}

/** Its place says what it is for, so only a screen reader is given its label. */
export function BareSelect(props: Omit<Control<'select'>, 'hint' | 'error'>): ReactNode {
  const { label, className = '', onChange, ...rest } = props;
  const report: Wiring['onChange'] = ({ target }) => onChange?.(target.value);
  return <select className={`input ${className}`} aria-label={label} onChange={report} {...rest} />;
}

export function Checkbox({ label, hint, onChange, ...rest }: Omit<Control<'input', boolean>, 'error'>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={({ target }) => onChange?.(target.checked)} {...rest} />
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
