import { Toolbar } from '@base-ui/react/toolbar';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { VARIABLES } from '../../../core/flow/variables';

/** Those that have every word in their name or meaning, and first those with it in the name. Braces do not count. */
function variablesFor(search: string): [name: string, { about: string; example: string }][] {
  const words = search.toLowerCase().match(/[^\s{}]+/g) ?? [];
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const rank = (name: string): number => (name.toLowerCase() === words.join('_') ? 0 : has(name) ? 1 : 2);
  return Object.entries(VARIABLES)
    .filter(([name, { about }]) => has(`${name} ${about}`))
    .sort(([a], [b]) => rank(a) - rank(b));
}

/** The list is one stop for Tab, with the arrow keys inside it. Enter in the search inserts the first that was found. */
export function VariablePalette({ onInsert }: { onInsert: (text: string) => void }): ReactNode {
  const [search, setSearch] = useState('');
  const found = variablesFor(search);
  const insertFirst = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !search.trim() || !found[0]) return;
    // The focus moves to the editor, which must not get this key.
    event.preventDefault();
    onInsert(`{{${found[0][0]}}}`);
  };
  return (
    <div className="variable-palette headed">
      <input
        type="search"
        className="input"
        aria-label="Search variables"
        placeholder="Search variables"
        spellCheck={false}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={insertFirst}
      />
      <Toolbar.Root key={search} className="variables column" orientation="vertical" aria-label="Variables">
        <p className="caption">{found.length ? 'Click or drag to insert' : 'No variable matches'}</p>
        {found.map(([name, { about, example }]) => (
          <Toolbar.Button
            key={name}
            className="variable pressable"
            aria-label={`Insert ${name}`}
            aria-description={`${about}. For example: ${example}`}
            draggable
            onDragStart={({ dataTransfer }) => dataTransfer.setData('text/plain', `{{${name}}}`)}
            onClick={() => onInsert(`{{${name}}}`)}
          >
            <code>{name}</code>
            <span className="variable-example truncate" title={example}>
              e.g. {example}
            </span>
            <span className="soft">{about}</span>
          </Toolbar.Button>
        ))}
      </Toolbar.Root>
    </div>
  );
}
