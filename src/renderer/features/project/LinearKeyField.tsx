import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { KeyPlace } from '../../../core/api/loop';
import { api } from '../../store/api';
import { overwrite, queries } from '../../store/queries';
import { useAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Field';

const PLACES: Record<KeyPlace, string> = {
  none: 'Make a personal API key in Linear’s security settings.',
  saved: 'A key is saved, encrypted, on this computer.',
  memory: 'This computer has no keychain, so the key is kept only until you quit.',
  environment: 'The key in LINEAR_API_KEY is used.',
};

export function LinearKeyField({ onKept }: { onKept?: () => void }): ReactNode {
  const { data: place = 'none', error } = useQuery(queries.loop.linearKey.queryOptions());
  // Not a draft: those are written to disk as they are.
  const [key, setKey] = useState('');
  const keep = useAction(async (given: string) => {
    overwrite(queries.loop.linearKey.queryKey(), await api.loop.setLinearKey({ key: given }));
    setKey('');
    onKept?.();
  });
  const save = (): unknown => key.trim() && keep.run(key);
  const isKept = place === 'saved' || place === 'memory';
  return (
    <div className="linear-key">
      <TextField
        label="Linear API key"
        type="password"
        autoComplete="off"
        placeholder={isKept ? '••••••••••••' : undefined}
        hint={PLACES[place]}
        error={error?.message}
        value={key}
        onChange={setKey}
        onBlur={save}
        onKeyDown={(event) => event.key === 'Enter' && save()}
      />
      {isKept && (
        <Button busy={keep.busy} onClick={() => keep.run('')}>
          Forget
        </Button>
      )}
    </div>
  );
}
