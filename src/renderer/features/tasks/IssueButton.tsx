import { SquareArrowOutUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IssueLink } from '../../../core/formats/tasks/types';
import { desktop } from '../../store/api';
import { QuietButton } from '../../ui/Button';

export function IssueButton({ issue: { reference, url } }: { issue: IssueLink }): ReactNode {
  return (
    <div className="row">
      <QuietButton icon={SquareArrowOutUpRight} title={url} act={() => desktop.openLink(url)}>
        Open issue {reference}
      </QuietButton>
    </div>
  );
}
