import { type ReactNode, useId } from 'react';
import type { Option } from '../../../../core/run/events';
import { Markdown } from '../../../ui/Markdown';
import './Alternatives.css';

interface AlternativesProps {
  options: Option[];
  /** They are ours and not an agent's: plain text, which may hold the name of a branch or a file. */
  isPlain?: boolean;
  /** The position of the picked one. */
  value?: number;
  onChange: (position: number) => void;
}

/** The ways to go on, side by side where there is room. None is picked for the person. */
export function Alternatives({ options, isPlain, value, onChange }: AlternativesProps): ReactNode {
  const name = useId();
  return (
    <fieldset className="alternatives">
      <legend className="unseen">Alternatives</legend>
      {[...options.entries()].map(([position, { title, text, tradeoffs }]) => (
        <label key={position}>
          <span className="row">
            <input type="radio" name={name} checked={position === value} onChange={() => onChange(position)} />
            <strong className="prose">{title}</strong>
          </span>
          {isPlain ? (
            <span className="soft prose">{text}</span>
          ) : (
            <>
              <Markdown>{text}</Markdown>
              <span className="caption">Trade-offs</span>
              <Markdown>{tradeoffs}</Markdown>
            </>
          )}
        </label>
      ))}
    </fieldset>
  );
}
