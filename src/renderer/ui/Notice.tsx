import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './Notice.css';

const ICONS = { info: Info, attention: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  /** The next step. */
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'info', action, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="notice with-icon" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon />
      <div className="grow prose">{children}</div>
      {action}
    </div>
  );
}
