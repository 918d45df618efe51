import { ChevronRight, CircleAlert, CircleCheck, CircleX, Dot, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Activity } from '../../../../core/run/activity';
import { useVerbose } from '../../../store/composer';
import { Button } from '../../../ui/Button';
import { Output } from '../../../ui/Output';
import { VirtualList } from '../../../ui/VirtualList';
import { clockWords } from '../../../ui/words';
import { MentionedFiles } from '../../files/MentionedFiles';
import { useRunContext } from '../context';
import { AllowButton } from './AllowButton';
import './ActivityFeed.css';

const ICONS = { info: Dot, good: CircleCheck, bad: CircleX, attention: CircleAlert };

export function ActivityFeed({ activity }: { activity: Activity[] }): ReactNode {
  // Kept here, because a line that scrolls out of view is not drawn.
  const [toggled, setToggled] = useState<number[]>([]);
  const [verbose] = useVerbose();
  const toggle = (index: number): void =>
    setToggled(toggled.includes(index) ? toggled.filter((each) => each !== index) : [...toggled, index]);
  return (
    <VirtualList label="Activity" rows={activity} rowHeight={34} follow>
      {(line, index) => (
        <Line
          line={line}
          startsGroup={line.subject !== activity[index - 1]?.subject}
          isExpanded={toggled.includes(index) !== (verbose && Boolean(line.detail))}
          onToggle={() => toggle(index)}
        />
      )}
    </VirtualList>
  );
}

function Line({
  line,
  startsGroup,
  isExpanded,
  onToggle,
}: {
  line: Activity;
  /** Lines that follow one another for one task stand under its name. */
  startsGroup: boolean;
  isExpanded: boolean;
  onToggle: () => void;
}): ReactNode {
  const { openJob } = useRunContext();
  const { tone, text, subject, session, at } = line;
  const detail = [line.particulars, line.detail].filter(Boolean).join('\n');
  const label = subject === undefined ? '' : `${subject} · `;
  const Icon = ICONS[tone];
  return (
    <div className="activity" data-tone={tone === 'info' ? 'neutral' : tone}>
      {startsGroup && (
        <p className="activity-subject truncate" title={subject} aria-hidden>
          {subject}
        </p>
      )}
      <button type="button" className="activity-line with-icon pressable" aria-expanded={isExpanded} onClick={onToggle}>
        <Icon />
        <span className="activity-text grow">
          <span className="unseen">{label}</span>
          {text.slice(label.length)}
        </span>
        {detail && <ChevronRight className="chevron" />}
      </button>
      {line.permit && <AllowButton permit={line.permit} />}
      {isExpanded && (
        <div className="activity-detail stack">
          {detail && <Output label="Details">{detail}</Output>}
          <MentionedFiles text={`${text}\n${detail ?? ''}`} />
          <div className="row">
            <span className="faint grow">At {clockWords(at)}</span>
            {session !== undefined && (
              <Button size="small" icon={SquareTerminal} onClick={() => openJob(session)}>
                Show its terminal
              </Button>
            )}
          </div>
        </div>
      )}
    </div>
  );
}
