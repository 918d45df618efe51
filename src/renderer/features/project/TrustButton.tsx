import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';

interface TrustButtonProps {
  /** The repository, or a folder in it. */
  folder: string;
  size?: 'small';
  onTrusted: () => unknown;
}

/** Settles git's refusal of a repository that belongs to another user. */
export function TrustButton({ folder, size, onTrusted }: TrustButtonProps): ReactNode {
  return (
    <Button size={size} act={() => api.repository.trust({ project: folder }).then(onTrusted)}>
      Trust this folder
    </Button>
  );
}
