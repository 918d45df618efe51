import type { ReactNode } from 'react';
import { type ContenderRun, pickOf, standingOf } from '../../../core/best/group';
import { isActive } from '../../../core/run/state';
import { Badge, StatusBadge } from '../../ui/Status';

export function PickBadge(): ReactNode {
  return <StatusBadge status="waiting">Ready to pick</StatusBadge>;
}

/** Where a best of several stands, as a whole. */
export function GroupBadge({ contenders }: { contenders: ContenderRun[] }): ReactNode {
  const standing = standingOf(contenders);
  const picked = pickOf(contenders);
  if (picked?.undone) return <Badge>Undone</Badge>;
  if (picked?.deliver === 'pr')
    return <StatusBadge status={picked.needsYou > 0 ? 'waiting' : 'done'}>Picked</StatusBadge>;
  if (standing === 'added') return <StatusBadge status="done">Picked and added</StatusBadge>;
  if (standing === 'none-picked') return <Badge>None picked</Badge>;
  if (standing === 'awaits-pick') return <PickBadge />;
  if (picked && isActive(picked.status)) return <StatusBadge status="running">Adding</StatusBadge>;
  if (contenders.some((run) => run.needsYou > 0)) return <StatusBadge status="waiting" />;
  if (standing === 'working') return <StatusBadge status="running" />;
  return <StatusBadge status="stopped">{picked ? 'Not added yet' : 'None finished'}</StatusBadge>;
}
