import type { ReactNode } from 'react';
import type { Computer } from '../../../core/computers/types';
import { Failed, Loading } from '../../ui/Placeholder';
import { Tools } from '../home/ReadinessCard';
import { useToolsOn } from '../home/toolsOn';

/** Git, the sandbox and the agents, as that computer's engine finds them. */
export function ComputerTools({ computer }: { computer: Computer }): ReactNode {
  const { data, error, refetch } = useToolsOn(computer);
  if (error) return <Failed title="Its agents could not be checked" message={error.message} onRetry={refetch} />;
  return data ? <Tools tools={data} computer={computer} /> : <Loading>Looking for git and agents…</Loading>;
}
