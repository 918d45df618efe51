import { ChevronRight } from 'lucide-react';
import { createContext, type ReactNode, use, useId, useState } from 'react';
import type { Draft, DraftProblem, Edit, Place, Values } from '../../../../core/builder/draft';
import { listOf } from '../../../../core/builder/values';
import { edit, tryEdit, useBuilder } from '../../../store/builder';
import { Checkbox, optionsOf, Select, TextArea, TextField } from '../../../ui/Field';
import { withParts } from '../written';

/** What the inspector's controls read and write. */
export const Subject = createContext<{ place: Place; values: Values; problems: DraftProblem[] }>({
  place: {},
  values: {},
  problems: [],
});

interface Control<Value> {
  /** The key in the file. */
  field: string;
  /** The key inside that, if the control is for one part of it. */
  part?: string;
  /** The part that the key stands for when it is written as a single word. */
  main?: string;
  label: string;
  hint?: string;
  /** Without one, the value is the key's as it is written. */
  value?: Value;
  /** Without these, the key is set. */
  edits?: (value: Value) => Edit[];
}

export function useSet(): (key: string, value?: unknown) => Edit {
  const { place } = use(Subject);
  return (key, value) => ({ kind: 'set', ...place, key, value });
}

function useControl<Value>({ field, part, main, value, edits }: Control<Value>): {
  written: unknown;
  error?: string;
  editsFor: (given: Value, stored: unknown) => Edit[];
} {
  const { values, problems } = use(Subject);
  const set = useSet();
  return {
    written: value ?? (part ? withParts(values[field], {}, main)[part] : values[field]),
    error: part
      ? undefined
      : problems.find((problem) => problem.field === field && problem.severity === 'error' && !problem.promptLine)
          ?.message,
    editsFor: (given, stored) =>
      edits?.(given) ?? [set(field, part ? withParts(values[field], { [part]: stored }, main) : stored)],
  };
}

interface TextProps extends Control<string> {
  placeholder?: string;
  mono?: boolean;
  isLong?: boolean;
  suggestions?: string[];
  /** What is written in the file for this text. Without it, the text itself, or nothing if it is blank. */
  stored?: (text: string) => unknown;
  refuse?: (text: string) => string | undefined;
}

/** Every key that is typed changes the draft. The text stays as typed, though the file may trim or refuse it. */
export function Text(props: TextProps): ReactNode {
  const {
    field,
    label,
    hint,
    placeholder,
    mono,
    isLong,
    suggestions,
    stored = (text) => text.trim() || undefined,
    refuse,
  } = props;
  const { written, error, editsFor } = useControl(props);
  const id = useId();
  const [typed, setTyped] = useState<{ text: string; draft: Draft; refusal?: string }>();
  const current = useBuilder(({ draft }) => (draft === typed?.draft ? typed : undefined));
  const shared = {
    label,
    hint,
    placeholder,
    mono,
    'data-field': field,
    value: current?.text ?? String(written ?? ''),
    error: current?.refusal ?? error,
    onChange: (text: string) => {
      const refusal = refuse?.(text.trim()) ?? tryEdit(editsFor(text, stored(text)), id);
      setTyped({ text, refusal, draft: useBuilder.getState().draft });
    },
    onBlur: () => setTyped(typed?.refusal ? typed : undefined),
  };
  return isLong ? <TextArea {...shared} /> : <TextField {...shared} suggestions={suggestions} />;
}

/** A whole number. Left blank, it is the `usual` one. */
export function Count({
  usual,
  min = 1,
  max = 1000,
  ...control
}: Control<string> & { usual: number | string; min?: number; max?: number }): ReactNode {
  const refuse = (text: string): string | undefined =>
    text === '' || (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max)
      ? undefined
      : `Give a whole number from ${min} to ${max}.`;
  return (
    <Text
      {...control}
      placeholder={String(usual)}
      refuse={refuse}
      stored={(text) => (text.trim() ? Number(text) : undefined)}
    />
  );
}

export function linesOf(text: string): string[] | undefined {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.length > 0 ? lines : undefined;
}

/** A list, written one to a line. */
export function Lines(props: TextProps): ReactNode {
  const { written } = useControl(props);
  return <Text placeholder="One on each line" stored={linesOf} {...props} isLong value={listOf(written).join('\n')} />;
}

interface ToggleProps extends Control<boolean> {
  /** What is written for each state. */
  on?: unknown;
  off?: unknown;
  /** Shown while it is on. */
  children?: ReactNode;
}

export function Toggle(props: ToggleProps): ReactNode {
  const { field, label, hint, off, on = off === undefined || undefined, children } = props;
  const { written, error, editsFor } = useControl(props);
  return (
    <div className="builder-toggle">
      <Checkbox
        label={label}
        hint={hint}
        data-field={field}
        checked={Boolean(written)}
        onChange={(checked) => edit(...editsFor(checked, checked ? on : off))}
      />
      {error && <p className="field-error">{error}</p>}
      {Boolean(written) && children && <div className="stack">{children}</div>}
    </div>
  );
}

export type Options = [value: string, title: string][];

/** The option `''` removes the key. A written value that is not on offer is shown as it is. */
export function Pick(props: Control<string> & { options: Options; onPick?: (value: string) => void }): ReactNode {
  const { field, label, hint, options, onPick } = props;
  const { written, error, editsFor } = useControl(props);
  const chosen = String(written ?? '');
  const all: Options = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return (
    <Select
      label={label}
      hint={hint}
      error={error}
      data-field={field}
      value={chosen}
      onChange={(value) => (onPick ? onPick(value) : edit(...editsFor(value, value || undefined)))}
    >
      {optionsOf(all)}
    </Select>
  );
}

export function Many(
  props: Control<string[]> & { value: string[]; options: Options; onToggle?: (value: string, isOn: boolean) => void },
): ReactNode {
  const { field, label, hint, value: chosen, options, onToggle } = props;
  const { error, editsFor } = useControl(props);
  const toggle = (value: string, isOn: boolean): void => {
    const next = isOn ? [...chosen, value] : chosen.filter((each) => each !== value);
    edit(...editsFor(next, next));
  };
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {options.map(([value, title]) => (
        <Checkbox
          key={value}
          label={title}
          data-field={field}
          checked={chosen.includes(value)}
          onChange={(isTicked) => (onToggle ?? toggle)(value, isTicked)}
        />
      ))}
      {(error ?? hint) && <p className={error ? 'field-error' : 'faint'}>{error ?? hint}</p>}
    </fieldset>
  );
}

/** Settings that most people never need. It starts open if one of the keys in `openFor` is in use. */
export function Group({
  title,
  openFor = [],
  children,
}: {
  title: string;
  openFor?: string[];
  children: ReactNode;
}): ReactNode {
  const { values } = use(Subject);
  const [startsOpen] = useState(openFor.some((key) => values[key]));
  // Each change of selection builds the form anew, and most of its controls are in groups that stay closed.
  const [wasOpened, setOpened] = useState(startsOpen);
  const isFieldWanted = useBuilder(({ wanted }) => wanted?.field !== undefined);
  return (
    <details className="builder-group" open={startsOpen} onToggle={() => setOpened(true)}>
      <summary className="row">
        <ChevronRight className="chevron" />
        {title}
      </summary>
      {(wasOpened || isFieldWanted) && <div className="stack">{children}</div>}
    </details>
  );
}
