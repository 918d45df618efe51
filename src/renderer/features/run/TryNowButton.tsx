import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { useRunContext } from './context';

export function TryNowButton(): ReactNode {
  const { ref, isReadOnly } = useRunContext();
  if (isReadOnly) return null;
  return (
    <Button size="small" icon={Zap} act={() => api.runs.tryNow(ref)}>
      Try now
    </Button>
  );
}
