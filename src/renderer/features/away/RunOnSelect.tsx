import type { ReactNode } from 'react';
import type { Computer } from '../../../core/computers/types';
import { useRunOn } from '../../store/useRunOn';
import { optionsOf, Select } from '../../ui/Field';
import './Away.css';

interface ComputerSelectProps {
  computers: Computer[];
  value: string;
  onChange: (name: string) => void;
}

export function ComputerSelect({ computers, ...select }: ComputerSelectProps): ReactNode {
  if (computers.length === 0) return null;
  return (
    <Select label="Run on" {...select}>
      {optionsOf([['', 'This computer'], ...computers.map(({ name }) => [name, name] as const)])}
    </Select>
  );
}

/** Beside a Run button. */
export function RunOnSelect({ project }: { project: string }): ReactNode {
  const { computers, host, choose } = useRunOn(project);
  if (host === undefined) return null;
  return (
    <div className="run-on">
      <ComputerSelect computers={computers} value={host} onChange={choose} />
    </div>
  );
}
