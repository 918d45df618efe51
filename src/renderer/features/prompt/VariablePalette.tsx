import { Toolbar } from '@base-ui/react/toolbar';
import type { ReactNode } from 'react';
import { VARIABLES } from '../../../core/flow/variables';

/** One stop for Tab, with the arrow keys inside it. */
export function VariablePalette({ onInsert }: { onInsert: (text: string) => void }): ReactNode {
  return (
    <Toolbar.Root className="variables column" orientation="vertical" aria-label="Variables">
      <p className="caption">Click or drag to insert</p>
      {Object.entries(VARIABLES).map(([name, { about, example }]) => (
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
  );
}
