import { type ReactNode, useState } from 'react';
import { QuietButton } from './Button';

const STEP = 50;

interface FewProps<Row> {
  rows: readonly Row[];
  first?: number;
  /** Gives each element a key. */
  children: (row: Row) => ReactNode;
}

/** The start of a list that is usually short but can be very long, with a button for more. */
export function Few<Row>({ rows, first = 6, children }: FewProps<Row>): ReactNode {
  const [shown, setShown] = useState(first);
  return (
    <>
      {rows.slice(0, shown).map(children)}
      {rows.length > shown && (
        <QuietButton onClick={() => setShown(shown + STEP)}>Show more ({rows.length - shown})</QuietButton>
      )}
    </>
  );
}
