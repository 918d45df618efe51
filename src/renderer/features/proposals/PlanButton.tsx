import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopInput } from '../../../core/api/loop';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { awaitRun } from './awaited';

interface PlanButtonProps {
  disabled: boolean;
  /** Is given the way to start the run. */
  onStart: (begin: (request: LoopInput) => Promise<string>) => Promise<void>;
}

export function PlanButton({ disabled, onStart }: PlanButtonProps): ReactNode {
  return (
    <Button
      icon={Network}
      title="An agent splits this into tasks, which you can edit before any of them runs"
      disabled={disabled}
      act={() => onStart((request) => api.proposals.plan(request).then(awaitRun))}
    >
      Plan it for me
    </Button>
  );
}
