import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskPreview } from '../../../core/api/models';
import { placeWords } from '../../../core/formats/tasks/places';
import { VirtualList } from '../../ui/VirtualList';
import { IssueButton } from './IssueButton';

/** Each line that was not understood, as the file has it, with what was made of it. */
export function WarningList({ warnings }: Pick<TaskPreview, 'warnings'>): ReactNode {
  return (
    <VirtualList
      label={warnings[0]?.issue ? 'Warnings about issues' : 'Lines that were not understood'}
      rows={warnings}
      rowHeight={110}
    >
      {({ line, part, issue, source, message }) => (
        <div className="task-warning">
          <strong className="row">
            <TriangleAlert />
            <span className="prose">{placeWords({ line, part, issue })}</span>
          </strong>
          {source && <code className="code prose">{source}</code>}
          <p className="soft prose">{message}</p>
          {issue && <IssueButton issue={issue} />}
        </div>
      )}
    </VirtualList>
  );
}
