import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { desktop } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { queries } from '../../store/queries';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Field';
import './PlaceField.css';

/** The folder in which a project is made, unless it is the usual one. It is kept afterwards, for the next project. */
export function usePlace(): [string | undefined, (parent: string | undefined) => void] {
  return useDraft<string | undefined>('new-project:parent', undefined);
}

export function PlaceField({ onChange }: { onChange: () => void }): ReactNode {
  const [parent, setParent] = usePlace();
  const usual = useQuery(queries.projects.usualPlace.queryOptions());
  const move = async (): Promise<void> => {
    setParent((await desktop.pickFolder()) ?? parent);
    onChange();
  };
  return (
    <div className="new-project-place">
      <TextField label="Place" readOnly value={parent ?? usual.data ?? ''} error={usual.error?.message} />
      <Button act={move}>Change…</Button>
    </div>
  );
}
