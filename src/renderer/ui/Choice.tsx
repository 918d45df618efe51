import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import './Choice.css';

export interface Option<Value> {
  value: Value;
  title: string;
  description: string;
  icon: LucideIcon;
}

interface ChoiceProps<Value> {
  label: string;
  options: Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

/** Radio buttons drawn as cards, for a choice whose options need a sentence each. */
export function Choice<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="choice abreast">
      <legend className="unseen">{label}</legend>
      {options.map((option) => (
        <label key={option.value}>
          <option.icon />
          <strong>{option.title}</strong>
          <span className="faint">{option.description}</span>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
        </label>
      ))}
    </fieldset>
  );
}
