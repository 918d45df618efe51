import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { useAction } from '../../store/useAction';
import { Button } from '../../ui/Button';

interface TrustButtonProps {
  /** The repository, or a folder in it. */
  folder: string;
  size?: 'small';
  onTrusted: () => unknown;
}

/** Settles git's refusal of a repository that belongs to another user. */
export function TrustButton({ folder, size, onTrusted }: TrustButtonProps): ReactNode {
  const trust = useAction(() => api.repository.trust({ project: folder }).then(onTrusted));
  return (
    <Button size={size} busy={trust.busy} onClick={() => trust.run()}>
      Trust this folder
    </Button>
  );
}
