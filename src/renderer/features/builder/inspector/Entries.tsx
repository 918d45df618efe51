import { Plus, X } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Edit, Values } from '../../../../core/builder/draft';
import { mappingOf } from '../../../../core/builder/values';
import { edit } from '../../../store/builder';
import { Button, IconButton } from '../../../ui/Button';
import { withParts } from '../written';
import { Pick, Subject, Text, useSet } from './controls';

interface EntriesProps {
  field: string;
  part?: string;
  main?: string;
  label: string;
  hint: string;
  /** What one entry is called. */
  noun: string;
  /** The name and the value of a new one. */
  fresh: [string, unknown];
  /** The controls for one entry's value. */
  children: (value: unknown, change: (value: unknown) => Edit[]) => ReactNode;
}

/** Things that the person names, each with settings of its own. */
export function Entries({
  field,
  part,
  main,
  label,
  hint,
  noun,
  fresh: [stem, freshValue],
  children,
}: EntriesProps): ReactNode {
  const { values } = use(Subject);
  const set = useSet();
  const entries = Object.entries(mappingOf(part ? mappingOf(values[field])[part] : values[field]));
  const isTaken = (name: string, except = -1): boolean =>
    entries.some(([other], at) => other === name && at !== except);
  const write = (next: [string, unknown][]): Edit[] => {
    const record: Values | undefined = next.length > 0 ? Object.fromEntries(next) : undefined;
    return [set(field, part ? withParts(values[field], { [part]: record }, main) : record)];
  };
  const add = (): void => {
    let name = stem;
    for (let count = 2; isTaken(name); count += 1) name = `${stem}_${count}`;
    edit(...write([...entries, [name, freshValue]]));
  };
  const refusal = (name: string, at: number): string | undefined => {
    if (!/^\p{L}[\p{L}\d_-]*$/u.test(name)) return 'Use one word that begins with a letter.';
    return isTaken(name, at) ? 'That name is taken.' : undefined;
  };
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <p className="faint">{hint}</p>
      {[...entries.entries()].map(([at, [name, value]]) => (
        <div key={at} className="builder-entry stack framed">
          <Text
            field={field}
            label={`Name of the ${noun}`}
            mono
            value={name}
            refuse={(text) => refusal(text, at)}
            edits={(text) => write(entries.with(at, [text.trim(), value]))}
          />
          {children(value, (next) => write(entries.with(at, [name, next])))}
          <IconButton label={`Remove ${name}`} icon={X} onClick={() => edit(...write(entries.toSpliced(at, 1)))} />
        </div>
      ))}
      <div>
        <Button size="small" icon={Plus} data-field={field} onClick={add}>
          Add {/^[aeiou]/.test(noun) ? 'an' : 'a'} {noun}
        </Button>
      </div>
    </fieldset>
  );
}

/** Values that an agent has to report, for a stage or for each of the tasks that it writes. */
export function Answers(props: Omit<EntriesProps, 'noun' | 'fresh' | 'children'>): ReactNode {
  return (
    <Entries {...props} noun="answer" fresh={['answer', 'what the agent should report']}>
      {(value, change) => {
        const { about, type } = withParts(value, {}, 'about');
        return (
          <>
            <Text
              field={props.field}
              part="about"
              label="What it should hold"
              value={String(about ?? '')}
              refuse={(text) => (text ? undefined : 'Say what it should hold.')}
              edits={(text) =>
                change(typeof value === 'string' ? text.trim() : withParts(value, { about: text.trim() }))
              }
            />
            <Pick
              field={props.field}
              part="type"
              label="Kind"
              value={String(type ?? 'text')}
              options={[
                ['text', 'Text'],
                ['list', 'A list'],
                ['git-range', 'A range of commits'],
              ]}
              edits={(kind) => change(withParts(value, { type: kind }, 'about'))}
            />
          </>
        );
      }}
    </Entries>
  );
}
